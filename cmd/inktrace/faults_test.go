package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

const queued, scored = "inktrace_scorer_queued_tokens", "inktrace_scorer_tokens_total"

// book takes the tiny model some seconds.
func book() string { return fixture.Opticks(20_000, 60_000) }

func TestOverloadIsRefusedWithAHintAndPassesAway(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	c := u.startCluster("--max-queued-tokens", "256")
	ctx, leave := context.WithCancel(t.Context())
	client := c.detector.detector()
	go func() { _, _ = client.Detect(ctx, &request{Text: fixture.Opticks(0, 500_000)}) }()
	eventually(t, "the scorer is full", func() bool { return c.scorer.metric(queued) == 256 })

	_, err := client.Detect(t.Context(), &request{Text: newton(1)})
	if _, hinted := wire.RetryAfter(err); wire.ReasonOf(err) != wire.Overloaded || !hinted {
		t.Errorf("got %v", err)
	}
	if got := c.detector.post(textBody(newton(1))); got.StatusCode != http.StatusTooManyRequests || got.Header.Get("Retry-After") != "1" {
		t.Errorf("got %d and %v", got.StatusCode, got.Header)
	}

	// The long text's caller goes, and its work with it.
	leave()
	eventually(t, "the scorer is empty", func() bool { return c.scorer.metric(queued) == 0 })
	if fixture.Must(client.Detect(t.Context(), &request{Text: newton(1)})); c.scorer.metric(scored) > 400_000 {
		t.Error("the text was scored to its end for no one")
	}
}

func TestSIGTERMLosesNoAcceptedRequest(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	for _, victim := range []string{"detector", "scorer", "rewriter", "all"} {
		t.Run(victim, func(t *testing.T) {
			u.t = t
			// The chat API holds its replies until the signal has been sent.
			release := make(chan struct{})
			chat := fixture.StartChat(t, func(c fixture.ChatCall) {
				<-release
				c.Reply(fixture.Revise(c.Text, c.Number))
			})
			chatFlags := []string{"--rewriter-url", chat.URL, "--rewriter-model", "m", "--rewriter-concurrency", "99", "--rewriter-rate", "99999"}
			servers := map[string]server{}
			if victim == "all" {
				all := u.serve("all", chatFlags...)
				servers = map[string]server{"all": all, "scorer": all, "detector": all}
			} else {
				servers["scorer"], servers["rewriter"] = u.serve("scorer"), u.serve("rewriter", chatFlags...)
				servers["detector"] = u.serve("detector", "--scorer", servers["scorer"].grpc, "--rewriter", servers["rewriter"].grpc).ready()
			}

			const each = 3
			client, method, requests := servers["detector"].detector(), "varybalance", 2*each*3
			if victim == "scorer" {
				method, requests = "fusion", 0 // rewrites would come to it later, as new calls
			}
			var callers sync.WaitGroup
			for i := range each {
				text := func(n int) string { return fixture.Opticks(20_000+n*3000, 12_000) }
				callers.Go(func() {
					if _, err := client.Detect(t.Context(), &request{Text: text(i), Method: "entropy", ExtraMethods: []string{method, "fusion"}}); err != nil {
						t.Error(err)
					}
				})
				callers.Go(func() {
					body := jsonLines([]map[string]any{{"text": text(each + i), "method": "fusion", "extra_methods": []string{method}}})
					if got := servers["detector"].post(body); got.StatusCode != http.StatusOK {
						t.Error(got.body)
					}
				})
			}
			eventually(t, "all have been accepted", func() bool {
				return len(chat.Calls()) == requests && (requests > 0 || servers["scorer"].metric(queued) == 2*each*256)
			})
			// An idle stream must not keep the server from stopping.
			fixture.Must(client.DetectStream(t.Context()))
			fixture.Check(servers[victim].Process.Signal(syscall.SIGTERM))
			eventually(t, "it is stopping", func() bool { return strings.Contains(servers[victim].log(), "stopping") })
			close(release)
			if callers.Wait(); servers[victim].wait() != nil {
				t.Error(servers[victim].log())
			}
		})
	}
}

func TestOneOfTwoScorersIsKilledAndComesBack(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	a, b := u.serve("scorer"), u.serve("scorer")
	client := u.serve("detector", "--scorer", a.grpc+","+b.grpc).ready().detector()

	// A long text goes on at the other scorer from where it was.
	want := fixture.Must(client.Detect(t.Context(), &request{Text: book()}))
	before := map[*server]float64{&a: a.metric(scored), &b: b.metric(scored)}
	var callers sync.WaitGroup
	callers.Go(func() {
		if got, err := client.Detect(t.Context(), &request{Text: book()}); !proto.Equal(got, want) {
			t.Errorf("the long text's verdict changed, or failed with %v", err)
		}
	})
	var victim server
	eventually(t, "it is under way", func() bool {
		for s, tokens := range before {
			if s.metric(scored) > tokens+10_000 {
				victim = *s
			}
		}
		return victim.process != nil
	})

	var done atomic.Bool
	for i := range 4 {
		callers.Go(func() {
			for !done.Load() {
				if _, err := client.Detect(t.Context(), &request{Text: newton(i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	_ = victim.end(os.Kill)
	back := u.serve("scorer", "--grpc", victim.grpc)
	eventually(t, "it takes traffic again", func() bool { return back.metric(scored) > 1000 })
	done.Store(true)
	callers.Wait()
}

func TestAServiceThatIsDownGivesATypedErrorAndRecovers(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	c := u.startCluster()
	client := c.detector.detector()
	ask := func(method string) error {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		_, err := client.Detect(ctx, &request{Text: newton(1), Method: method})
		return err
	}

	_ = c.rewriter.end(os.Kill)
	if with, without := ask("varybalance"), ask("fusion"); wire.ReasonOf(with) != wire.RewriterUnavailable || without != nil {
		t.Errorf("without the rewriter: %v, and %v", with, without)
	}
	_ = c.scorer.end(os.Kill)
	if err := ask("fusion"); wire.ReasonOf(err) != wire.ScorerUnavailable || c.detector.post(textBody("a")).StatusCode != http.StatusServiceUnavailable {
		t.Errorf("without the scorer: %v", err)
	}
	late := u.serve("detector", "--scorer", c.scorer.grpc)
	if live, ready := u.send("GET", "http://"+late.admin+"/livez", ""), u.send("GET", "http://"+late.admin+"/readyz", ""); live.StatusCode != http.StatusOK || ready.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("a detector that has never had a scorer gave %d and %d", live.StatusCode, ready.StatusCode)
	}

	u.serve("scorer", "--grpc", c.scorer.grpc)
	c.rewriter.serve("rewriter", "--grpc", c.rewriter.grpc)
	late.ready()
	eventually(t, "both are found again", func() bool { return ask("varybalance") == nil })
}

func TestADeadlineReachesTheChatAPI(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	left := make(chan bool, 3)
	chat := fixture.StartChat(t, func(c fixture.ChatCall) {
		<-c.Context().Done()
		left <- true
	})
	s := u.serve("all", "--rewriter-url", chat.URL, "--rewriter-model", "m")
	got := s.post(jsonLines([]map[string]string{{"text": newton(1), "method": "varybalance"}}), "Grpc-Timeout", "3S")
	if !strings.Contains(got.body, wire.RewriterUnavailable.String()) || !<-left {
		t.Errorf("got %d and %s", got.StatusCode, got.body)
	}
}

func TestABulkRunSurvivesItsDetector(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	scorer := u.serve("scorer")
	texts := make([]string, 600)
	for i := range texts {
		texts[i] = newton(i)
	}
	want := fmt.Sprint(u.detect(texts))
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Kill} {
		a, b := u.serve("detector", "--scorer", scorer.grpc).ready(), u.serve("detector", "--scorer", scorer.grpc).ready()
		got := make(chan []*response)
		go func() {
			defer close(got)
			got <- u.with("INKTRACE_WEIGHTS=").detect(texts, "--server", a.grpc+","+b.grpc)
		}()
		eventually(t, "one of them is at work", func() bool {
			a, b = b, a
			return a.metric("inktrace_verdicts_total") > 0
		})
		if _ = a.end(signal); fmt.Sprint(<-got) != want || b.metric("inktrace_verdicts_total") == 0 {
			t.Errorf("after %v, the verdicts differ", signal)
		}
	}
}
