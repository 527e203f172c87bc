package main

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
)

// These benchmarks run each service in a process of its own, on loopback.

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1)+0.5)]
}

// short returns the ith of some texts of about 100 tokens.
func short(i int) string {
	return strings.Join(strings.Fields(fixture.Opticks(30_000+i%400*450, 450)), " ")
}

// together makes calls from several goroutines, each taking the next as it is free.
func together(callers, calls int, call func(i int)) {
	var group sync.WaitGroup
	var next atomic.Int64
	for range callers {
		group.Go(func() {
			for i := int(next.Add(1)); i <= calls; i = int(next.Add(1)) {
				call(i - 1)
			}
		})
	}
	group.Wait()
}

func BenchmarkSixteenCallers(b *testing.B) {
	u := withRealModel(b)
	s := u.startCluster().detector
	client, texts := s.detector(), make([]string, 64)
	for i := range texts {
		texts[i] = short(i)
	}
	var bulk, overGRPC, overJSON float64
	for b.Loop() {
		bulk += seconds(func() { u.detect(texts) })
		overGRPC += seconds(func() {
			together(16, len(texts), func(i int) { fixture.Must(client.Detect(b.Context(), &request{Text: texts[i]})) })
		})
		overJSON += seconds(func() { together(16, len(texts), func(i int) { parse(s.post(textBody(texts[i])).body) }) })
	}
	b.ReportMetric(bulk/overGRPC, "gRPC/bulk")
	b.ReportMetric(bulk/overJSON, "JSON/bulk")
}

func BenchmarkFiveTimesTheLoad(b *testing.B) {
	c := withRealModel(b).startCluster("--max-queued-tokens", "4096") // so that it fills in seconds
	client := c.detector.detector()
	call := func(i int) error {
		_, err := client.Detect(b.Context(), &request{Text: short(i)})
		return err
	}
	for b.Loop() {
		const calls = 100
		alone := seconds(func() { together(1, 10, func(i int) { fixture.Check(call(i)) }) }) / 10
		best := calls / seconds(func() { together(16, calls, func(i int) { fixture.Check(call(i)) }) })

		var mu sync.Mutex // guards refusals
		var refusals []float64
		var callers sync.WaitGroup
		const offered = 10 * calls
		var memory float64
		took := seconds(func() {
			tick := time.Tick(time.Duration(float64(time.Second) / (5 * best)))
			for i := range offered {
				<-tick
				callers.Go(func() {
					var err error
					if took := seconds(func() { err = call(i) }); wire.ReasonOf(err) == wire.Overloaded {
						mu.Lock()
						defer mu.Unlock()
						refusals = append(refusals, took)
						return
					}
					fixture.Check(err)
				})
			}
			memory = c.scorer.metric(resident) + c.detector.metric(resident)
			callers.Wait()
		})
		b.ReportMetric(float64(offered-len(refusals))/took/best, "x-best")
		b.ReportMetric(quantile(refusals, 0.5)/alone, "refusal-p50/text")
		b.ReportMetric(quantile(refusals, 0.99)/alone, "refusal-p99/text")
		b.ReportMetric(memory/1e6, "MB")
	}
}

func BenchmarkShortTextsBesideALongOne(b *testing.B) {
	c := withRealModel(b).startCluster()
	client := c.detector.detector()
	latencies := func(count int) (all []float64) {
		for i := range count {
			time.Sleep(rand.N(100 * time.Millisecond))
			all = append(all, seconds(func() { fixture.Must(client.Detect(b.Context(), &request{Text: short(i)})) }))
		}
		return all
	}
	for b.Loop() {
		idle := quantile(latencies(20), 0.5)
		ctx, cancel := context.WithCancel(b.Context())
		go func() { _, _ = client.Detect(ctx, &request{Text: fixture.Opticks(100_000, 210_000)}) }()
		beside := latencies(100)
		if c.scorer.metric(queued) == 0 {
			b.Fatal("the long text was done too soon")
		}
		cancel()
		b.ReportMetric(idle, "s-idle")
		b.ReportMetric(quantile(beside, 0.99)/idle, "p99/idle")
	}
}

// BenchmarkVaryBalance compares a verdict's time with that of a chat API of one second, plus that of scoring its rewrites.
func BenchmarkVaryBalance(b *testing.B) {
	chat := fixture.StartChat(b, func(c fixture.ChatCall) {
		time.Sleep(time.Second)
		c.Reply(fixture.Revise(c.Text, c.Number))
	})
	s := withRealModel(b).serve("all", "--rewriter-url", chat.URL, "--rewriter-model", "m", "--rewriter-cache", "0")
	client, scorer := s.detector(), scorerv1.NewScorerServiceClient(s.dial(serving.Client{}))
	for name, text := range map[string]string{"100 tokens": short(1), "450 tokens": strings.Join([]string{short(1), short(2), short(3), short(4)}, " ")} {
		b.Run(name, func(b *testing.B) {
			var verdict, least float64
			for b.Loop() {
				first := len(chat.Calls())
				verdict += seconds(func() { fixture.Must(client.Detect(b.Context(), &request{Text: text, Method: "varybalance"})) })
				least += 1 + seconds(func() {
					together(3, 3, func(i int) {
						stream := fixture.Must(scorer.TokenLogprobs(b.Context(), &scorerv1.TokenLogprobsRequest{Text: fixture.Revise(text, first+i)}))
						fixture.Check(wire.Receive(stream, func(*scorerv1.TokenLogprobsResponse) error { return nil }))
					})
				})
			}
			b.ReportMetric(verdict/least, "x-least")
		})
	}
}

const resident = "process_resident_memory_bytes"

// BenchmarkSoak is for -benchtime 30m. It logs each service's memory and goroutines as mixed calls come and a third are cancelled.
// The tiny model lets the services make far more calls than the real one would.
func BenchmarkSoak(b *testing.B) {
	u, _ := trained(b, "--method", "fusion,dk")
	c := u.startCluster("--rewriter-cache", "256")
	client := c.detector.detector()
	calls, logged := 0, time.Time{}
	for b.Loop() {
		together(8, 8, func(i int) {
			ctx, cancel := context.WithTimeout(b.Context(), []time.Duration{time.Minute, time.Minute, rand.N(40 * time.Millisecond)}[rand.N(3)])
			defer cancel()
			r := &request{Text: fixture.Opticks(rand.N(400_000), []int{100, 300, 600, 3000}[rand.N(4)]), Method: []string{"fusion", "dk", "varybalance"}[rand.N(3)]}
			switch i % 3 {
			case 0:
				_, _ = client.Detect(ctx, r)
			case 1:
				sendWith(ctx, http.DefaultClient, "POST", "http://"+c.detector.http+"/v1/detect", jsonLines([]*request{r}))
			default:
				_, _ = (&pipe{ctx: ctx, client: client}).detect(r)
			}
		})
		time.Sleep(time.Second)
		if calls += 8; time.Since(logged) > 5*time.Minute {
			logged = time.Now()
			var figures []any
			for _, s := range []server{c.detector, c.scorer, c.rewriter} {
				figures = append(figures, s.metric(resident)/1e6, s.metric("go_goroutines"))
			}
			b.Logf("%5d calls: detector %.0f MB, %.0f goroutines; scorer %.0f MB, %.0f; rewriter %.0f MB, %.0f", append([]any{calls}, figures...)...)
		}
	}
}
