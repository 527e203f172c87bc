// Package race is for benchmarks. It times a scorer against the bare library behind it, in turns.
package race

import (
	"fmt"
	"sync"
	"testing"
	"time"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/scorer"
)

// Run reports the tokens a second of TokenLogprobs over gRPC, and their ratio to bare's.
func Run(b *testing.B, model string, bare func(tokens []uint32)) {
	service := fixture.Must(scorer.New(b.Context(), scorer.Config{Model: model, Library: fixture.Libraries(b)}))
	defer service.Close()
	server := serving.Config{}.Start(service)
	defer server.Stop(0)
	client := scorerv1.NewScorerServiceClient(fixture.Must(server.Dial()))

	const total = 1000
	for _, length := range []int{100, 500} {
		texts := make([][]uint32, total/length)
		score := func() {
			var callers sync.WaitGroup
			for i := range texts {
				callers.Go(func() {
					request := &scorerv1.TokenLogprobsRequest{Text: fixture.Opticks(100_000+i*4000, 6*length), MaxTokens: uint32(length)}
					fixture.Check(wire.Receive(fixture.Must(client.TokenLogprobs(b.Context(), request)), func(part *scorerv1.TokenLogprobsResponse) error {
						texts[i] = part.GetTokenIds()
						return nil
					}))
				})
			}
			callers.Wait()
		}
		score()
		bare(texts[0])
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				score()
				ours, start = ours+time.Since(start), time.Now()
				for _, tokens := range texts {
					bare(tokens)
				}
				theirs += time.Since(start)
			}
			b.ReportMetric(total*float64(b.N)/ours.Seconds(), "tokens/s")
			b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-bare")
		})
	}
}
