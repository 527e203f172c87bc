package rewriter

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

// fail answers with an error that quotes the key and the text, as providers' do.
func fail(status int, code string) func(call) {
	return func(c call) {
		c.Send(status, fmt.Sprintf(`{"error": {"type": %q, "param": %q, "message": "%[2]s: %s"}}`, code, key, c.Text))
	}
}

func forEver(chunk string, pause time.Duration) func(call) {
	return func(c call) {
		for c.Context().Err() == nil {
			fmt.Fprint(c.ResponseWriter, chunk)
			_ = http.NewResponseController(c.ResponseWriter).Flush()
			time.Sleep(pause)
		}
	}
}

func after(seconds string) func(call) {
	return func(c call) {
		c.ResponseWriter.Header().Set("Retry-After", seconds)
		fail(http.StatusTooManyRequests, "rate_limit_error")(c)
	}
}

func TestEveryFaultEndsInARewriteOrATypedError(t *testing.T) {
	body := func(body string) func(call) { return func(c call) { c.Send(http.StatusOK, body) } }
	reply := func(text string) func(call) { return func(c call) { c.Reply(text) } }
	faults := map[string]struct {
		fault  func(call)
		reason wire.Reason
		says   string
		// calls is how many are made if the fault stays. With more than one, a fault that passes does no harm.
		calls int
	}{
		"rate limit":     {after("0"), wire.RewriterUnavailable, "status 429, rate_limit_error", 4},
		"long wait":      {after("3600"), wire.RewriterUnavailable, "status 429", 1},
		"overload":       {fail(529, "overloaded_error"), wire.RewriterUnavailable, "status 529", 4},
		"dropped":        {func(call) { panic(http.ErrAbortHandler) }, wire.RewriterUnavailable, "chat API", 4},
		"quota":          {fail(429, "insufficient_quota"), wire.RewriterDenied, "quota", 1},
		"balance":        {fail(402, "unknown_error"), wire.RewriterDenied, "quota", 1},
		"key":            {fail(401, "authentication_error"), wire.RewriterDenied, "does not accept the key", 1},
		"listed error":   {func(c call) { c.Send(400, `[{"error": {"code": 400, "status": "INVALID_ARGUMENT"}}]`) }, wire.RewriterDenied, "INVALID_ARGUMENT", 1},
		"redirect":       {func(c call) { http.Redirect(c.ResponseWriter, c.Request, "/other", http.StatusTemporaryRedirect) }, wire.RewriterDenied, "status 307", 1},
		"filtered input": {fail(400, "data_inspection_failed"), wire.TooFewRewrites, "refused the text", 1},
		"blank lines":    {forEver("\n", 10*time.Millisecond), wire.RewriterUnavailable, "no whole answer within 2s", 1},
		"endless body":   {forEver(strings.Repeat(" ", 1<<16), 0), wire.RewriterUnavailable, "longer than 2 MiB", 1},
		"no choices":     {body(`{"choices": [], "content": []}`), wire.RewriterUnavailable, "no reply", 2},
		"null":           {body(`null`), wire.RewriterUnavailable, "no reply", 2},
		"malformed":      {body(`{"choices": [{]` + text), wire.RewriterUnavailable, "not a chat API's JSON", 2},
		"no content":     {body(`{"choices": [{"finish_reason": "stop"}], "stop_reason": "end_turn"}`), wire.TooFewRewrites, "no rewrite", 2},
		"refusal field":  {body(`{"choices": [{"finish_reason": "stop", "message": {"content": "` + text + `", "refusal": "No."}}], "stop_reason": "refusal"}`), wire.TooFewRewrites, "refused", 2},
		"filtered reply": {func(c call) { c.Stop(text, "content_filter", "refusal") }, wire.TooFewRewrites, "refused", 2},
		"cut off":        {func(c call) { c.Stop(text, "length", "max_tokens") }, wire.TooFewRewrites, "limit on tokens", 2},
		"tool call":      {func(c call) { c.Stop(text, "tool_calls", "tool_use") }, wire.TooFewRewrites, "normal stop", 2},
		"nothing":        {reply(""), wire.TooFewRewrites, "no rewrite", 2},
		"only a thought": {reply("<think>" + text), wire.TooFewRewrites, "no rewrite", 2},
		"obeyed":         {reply("OK"), wire.TooFewRewrites, "characters", 2},
	}
	var tests sync.WaitGroup // they only wait, so all can run at once
	for _, provider := range []string{"openai", "anthropic"} {
		for name, test := range faults {
			config := Config{Provider: provider, KeyFile: keyFile(t), Timeout: 2 * time.Second}
			lasting := start(t, config, test.fault)
			tests.Go(func() {
				_, err := lasting.ask(t.Context(), text, 1)
				message := fmt.Sprint(err)
				if wire.ReasonOf(err) != test.reason || !strings.Contains(message, test.says) || len(lasting.Calls()) != test.calls ||
					strings.Contains(message, key) || strings.Contains(message, "ferry") {
					t.Errorf("%s at %s: got %v after %d calls", name, provider, err, len(lasting.Calls()))
				}
			})
			passing := start(t, config, func(c call) {
				if c.Number == 0 {
					test.fault(c)
				} else {
					c.Reply("<think>Hmm.</think>Here is the revised text:\n\n" + text + "\n\nLet me know if you need more.")
				}
			})
			tests.Go(func() {
				got, err := passing.ask(t.Context(), text, 1)
				if test.calls > 1 && (err != nil || got.Rewrites[0] != text || len(got.Failures) != 1) {
					t.Errorf("a passing %s at %s: got %v and %v", name, provider, got, err)
				}
			})
		}
	}
	tests.Wait()
}

func TestRetryAfterIsHonoured(t *testing.T) {
	var times [2]time.Time
	c := start(t, Config{}, func(c call) {
		if times[c.Number] = time.Now(); c.Number == 0 {
			after("1")(c)
		} else {
			revise(c)
		}
	})
	fixture.Must(c.ask(t.Context(), text, 1))
	if len(c.Calls()) != 2 || times[1].Sub(times[0]) < time.Second {
		t.Errorf("it waited %v", times[1].Sub(times[0]))
	}
}

func TestTheCallersDeadlineGivesATypedErrorOrWhatCame(t *testing.T) {
	c := start(t, Config{}, func(c call) {
		if c.Number == 1 {
			revise(c)
		} else {
			forEver("\n", 10*time.Millisecond)(c)
		}
	})
	for count, want := range []int{0, 1} {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		got, err := c.ask(ctx, text, uint32(count+1))
		cancel()
		if len(got.GetRewrites()) != want || want == 0 && wire.ReasonOf(err) != wire.RewriterUnavailable || want > 0 && len(got.Failures) != 1 {
			t.Errorf("got %v and %v", got, err)
		}
	}
}

func TestACancelledCallStopsSpending(t *testing.T) {
	arrived, left := make(chan bool, 16), make(chan bool, 16)
	c := start(t, Config{Concurrency: 2}, func(c call) {
		if c.Text == "Another text." {
			revise(c)
			return
		}
		arrived <- true
		<-c.Context().Done()
		left <- true
	})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-arrived
		<-arrived
		cancel()
	}()
	if _, err := c.ask(ctx, text, 10); status.Code(err) != codes.Canceled {
		t.Fatal(err)
	}
	<-left
	<-left
	// Requests wait in line, so any of the other eight would come before this one.
	if fixture.Must(c.ask(t.Context(), "Another text.", 1)); len(c.Calls()) != 3 {
		t.Errorf("%d requests were made", len(c.Calls()))
	}
}

func TestADenialStopsTheOtherRequests(t *testing.T) {
	c := start(t, Config{}, func(c call) {
		if c.Number < 2 {
			<-c.Context().Done()
		}
		fail(401, "")(c)
	})
	if _, err := c.ask(t.Context(), text, 3); wire.ReasonOf(err) != wire.RewriterDenied || !strings.Contains(err.Error(), "--rewriter-key-file") {
		t.Error(err)
	}
}
