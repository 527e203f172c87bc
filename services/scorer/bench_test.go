package scorer

import (
	"fmt"
	"sync"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func BenchmarkTokenLogprobs(b *testing.B) {
	c, text := startReal(b), fixture.Opticks(100_000, 20_000)
	for _, tokens := range []int{100, 500, 2000} {
		b.Run(fmt.Sprint(tokens), func(b *testing.B) {
			const total = 4000
			for b.Loop() {
				var callers sync.WaitGroup
				for range total / tokens {
					callers.Go(func() { c.ask(&request{Text: text, MaxTokens: uint32(tokens)}) })
				}
				callers.Wait()
			}
			b.ReportMetric(total*float64(b.N)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
