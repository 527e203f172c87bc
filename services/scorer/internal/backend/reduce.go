package backend

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/internal/safe"
)

// reduceChunk is how many logits of a row are reduced at a time, which keeps them in the first-level cache.
const reduceChunk = 2048

// Prediction is a row of logits that a library has computed, and the reported token that it predicts.
type Prediction struct {
	Logits []float32
	Token  uint32
	Result *Result
	Index  int
}

// Reduce sets each prediction's statistics, on several threads.
func Reduce(predictions []Prediction, threads int) error {
	var group errgroup.Group
	for thread := range min(threads, len(predictions)) {
		group.Go(safe.Func(context.Background(), func() error {
			var last [reduceChunk]float32 // Add pads a chunk, and a row is not ours to write past
			for i := thread; i < len(predictions); i += threads {
				p := predictions[i]
				logits, rest := kernel.NewLogits(p.Logits[p.Token]), p.Logits
				for ; len(rest) > reduceChunk; rest = rest[reduceChunk:] {
					logits.Add(rest, reduceChunk)
				}
				logits.Add(last[:], copy(last[:], rest))
				p.Result.Set(p.Index, &logits)
			}
			return nil
		}))
	}
	return group.Wait()
}
