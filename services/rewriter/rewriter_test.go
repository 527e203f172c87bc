package rewriter

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

func TestEachProviderGetsItsOwnRequest(t *testing.T) {
	const noThinking = `"chat_template_kwargs":{"enable_thinking":false},`
	for _, test := range []struct {
		config     Config
		path, body string
	}{
		{Config{}, "/v1/chat/completions", `"max_tokens":440`},
		{Config{URL: "/api/v3/chat/completions/"}, "/api/v3/chat/completions", `"max_tokens":440`},
		{Config{Provider: "OpenAI"}, "/v1/chat/completions", `"max_completion_tokens":4536`},
		{Config{Provider: "anthropic"}, "/v1/messages", `"max_tokens":4536`},
		{Config{Provider: "anthropic", URL: "/v1"}, "/v1/messages", `"max_tokens":4536`},
		{Config{Provider: "deepseek"}, "/chat/completions", `"max_tokens":440,"thinking":{"type":"disabled"}`},
		{Config{Provider: "gemini", URL: "/v1beta/openai/"}, "/v1beta/openai/chat/completions", `"max_tokens":4536`},
		{Config{Provider: "dashscope"}, "/compatible-mode/v1/chat/completions", `"enable_thinking":false,"max_tokens":440`},
		{Config{Provider: "ollama"}, "/v1/chat/completions", `"max_tokens":440,"reasoning_effort":"none"`},
		{Config{Provider: "vllm"}, "/v1/chat/completions", noThinking + `"max_tokens":440`},
		{Config{Provider: "llama-server", URL: "/v1"}, "/v1/chat/completions", noThinking + `"max_tokens":440`},
		{Config{Provider: "ollama", Body: map[string]any{"reasoning_effort": nil, "max_tokens": 9, "temperature": 0.5}}, "/v1/chat/completions", `"max_tokens":9,"temperature":0.5`},
	} {
		// No reply comes until all three requests have.
		var together sync.WaitGroup
		together.Add(3)
		c := start(t, test.config, func(c call) {
			together.Done()
			together.Wait()
			revise(c)
		})
		got := fixture.Must(c.ask(t.Context(), text, 0))
		if len(slices.Compact(slices.Sorted(slices.Values(got.Rewrites)))) != 3 || got.Usage.InputTokens != 30 || got.Usage.OutputTokens != 60 || got.Model != "chatty" {
			t.Errorf("%v gave %v", test.config, got)
		}
		sent := c.Calls()[0]
		delete(sent.Fields, "messages")
		model := sent.Fields["model"]
		delete(sent.Fields, "model")
		if body := string(fixture.Must(json.Marshal(sent.Fields))); body != "{"+test.body+"}" || sent.URL.Path != test.path || model != "chatty" || sent.Prompt != "Revise this text.\n\n"+text {
			t.Errorf("%v sent %s to %s", test.config, body, sent.URL.Path)
		}
	}
}

func TestAKeyGoesOnlyWhereItBelongs(t *testing.T) {
	for name := range strings.FieldsSeq("OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN DEEPSEEK_API_KEY OLLAMA_API_KEY") {
		t.Setenv(name, "stray")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Token: stray")
	t.Setenv("VLLM_API_KEY", "own")
	for _, test := range []struct{ provider, file, want string }{
		{"", "", ""}, {"openai", "", ""}, {"anthropic", "", ""}, {"deepseek", "", ""}, {"ollama", "", ""}, {"llama-server", "", ""},
		{"vllm", "", "Bearer own"}, {"", keyFile(t), "Bearer " + key}, {"anthropic", keyFile(t), "Bearer " + key},
	} {
		c := start(t, Config{Provider: test.provider, KeyFile: test.file}, revise)
		fixture.Must(c.ask(t.Context(), text, 1))
		header := c.Calls()[0].Request.Header
		if header.Get("Authorization")+header.Get("X-Api-Key") != test.want || strings.Contains(fmt.Sprint(header), "stray") {
			t.Errorf("%q sent %v", test.provider, header)
		}
	}
}

func TestMistakesInTheConfigurationAreFoundAtTheStart(t *testing.T) {
	t.Setenv("DEEPSEEK_API_KEY", "")
	t.Setenv("OPENAI_API_KEY", "two "+key)
	for says, config := range map[string]Config{
		"--rewriter-url or":    {},
		"choose from":          {Provider: "oracle"},
		"set DEEPSEEK_API_KEY": {URL: "https://api.deepseek.com/v1"},
		"nothing else":         {Provider: "openai"},
		"no password":          {URL: "http://me:" + key + "@127.0.0.1"},
		"must be like":         {URL: "127.0.0.1:8000?key=" + key},
		"cannot read":          {Provider: "vllm", KeyFile: key},
		`cannot set "seed"`:    {Provider: "vllm", Body: map[string]any{"seed": 1}},
		"negative":             {Provider: "vllm", Concurrency: -1},
	} {
		config.Model = "chatty"
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), key) {
			t.Errorf("got %v, want it to say %q", err, says)
		}
	}
}

func TestBadRequestsCostNothing(t *testing.T) {
	c := start(t, Config{}, revise)
	for reason, request := range map[wire.Reason]*rewriterv1.RewriteRequest{
		wire.EmptyText: {Text: " "}, wire.TextTooLong: {Text: strings.Repeat(text, 200)}, wire.InvalidField: {Text: text, Count: 17},
	} {
		if _, err := c.Rewrite(t.Context(), request); wire.ReasonOf(err) != reason || len(c.Calls()) > 0 {
			t.Errorf("got %v, want %v", err, reason)
		}
	}
}

func TestATextIsPaidForOnceUntilItIsForgotten(t *testing.T) {
	c := start(t, Config{CacheSize: 4}, revise)
	var callers sync.WaitGroup
	for range 10 {
		callers.Go(func() { fixture.Must(c.ask(t.Context(), text, 3)) })
	}
	callers.Wait()
	if more := fixture.Must(c.ask(t.Context(), text, 4)); len(c.Calls()) != 4 || more.Cached != 3 || more.Usage.InputTokens != 10 || len(more.Rewrites) != 4 {
		t.Errorf("got %v after %d requests", more, len(c.Calls()))
	}
	fixture.Must(c.ask(t.Context(), text+" Again.", 4))
	if again := fixture.Must(c.ask(t.Context(), text, 3)); again.Cached > 0 {
		t.Error("the cache has grown past its size")
	}
}

func TestWithoutACacheEveryRewriteIsFresh(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	c := start(t, Config{CacheSize: -1}, revise)
	for range 2 {
		if got, err := c.ask(ctx, text, 3); err != nil || len(got.Rewrites) != 3 || got.Cached != 0 {
			t.Fatalf("got %v and %v", got, err)
		}
	}
}

func TestRequestsKeepToTheOperatorsLimits(t *testing.T) {
	var running atomic.Int32
	c := start(t, Config{Concurrency: 2}, func(c call) {
		if running.Add(1) > 2 {
			t.Error("three requests ran at once")
		}
		time.Sleep(20 * time.Millisecond)
		running.Add(-1)
		revise(c)
	})
	fixture.Must(c.ask(t.Context(), text, 10))

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	slow := start(t, Config{PerMinute: 3}, revise)
	if got := fixture.Must(slow.ask(ctx, text, 5)); len(slow.Calls()) != 3 || !strings.Contains(got.Failures[0].Message, "--rewriter-rate") {
		t.Errorf("got %v after %d requests", got, len(slow.Calls()))
	}
}

func TestARealServer(t *testing.T) {
	url := fixture.Need(t, "INKTRACE_TEST_CHAT_URL", "llama-server with SmolLM2-135M-Instruct")
	// So small a model rambles, unless a grammar holds it to one sentence.
	c := client{RewriterServiceClient: serve(t, Config{Provider: "llama-server", URL: url, Model: "smol", Body: map[string]any{"grammar": `root ::= "The ferry " [a-z ,]{30,80} "."`}})}
	got, err := c.ask(t.Context(), text, 2)
	if err != nil || len(got.Rewrites) != 2 || !strings.Contains(got.Rewrites[0], "ferry") || got.Usage.InputTokens < 40 || got.Usage.OutputTokens < 10 {
		t.Errorf("got %v and %v", got, err)
	}
}
