// Package ordered works on a stream concurrently and keeps its order.
package ordered

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// Map yields work(item) for each item, in order. It keeps enough items under way
// to fill the scorer's batches, and bounds their total size in bytes, so that
// memory does not depend on the length of the stream. Stopping early cancels the rest.
func Map[In, Out any](ctx context.Context, items iter.Seq[In], size func(In) int, work func(context.Context, In) Out) iter.Seq[Out] {
	budget := int64(max(32<<10, runtime.GOMAXPROCS(0)<<11))
	const leastWeight, leastItems = 256, 2 // a second item is prepared while a huge one is scored
	type task struct {
		weight int64
		result chan Out
	}
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		room, tasks := semaphore.NewWeighted(budget), make(chan task, budget/leastWeight)
		go func() {
			defer close(tasks)
			for item := range items {
				t := task{min(max(int64(size(item)), leastWeight), budget/leastItems), make(chan Out, 1)}
				if room.Acquire(ctx, t.weight) != nil {
					return
				}
				tasks <- t
				go func() { t.result <- work(ctx, item) }()
			}
		}()
		for {
			select {
			case <-ctx.Done(): // items may be blocked on a terminal
				return
			case t, more := <-tasks:
				if !more || !yield(<-t.result) {
					return
				}
				room.Release(t.weight)
			}
		}
	}
}
