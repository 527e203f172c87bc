package queue

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"testing/synctest"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// gated records the lengths in each batch, and finishes none until it is opened.
type gated struct {
	open    chan struct{}
	batches [][]int
}

func (*gated) Info() backend.Info { return backend.Info{BatchTokens: 10} }
func (*gated) Close() error       { return nil }

func (g *gated) Run(batch backend.Batch) (results []backend.Result, err error) {
	<-g.open
	var lengths []int
	for _, s := range batch.Sequences {
		lengths, results = append(lengths, len(s.Tokens)), append(results, backend.Result{Ranks: s.Tokens})
	}
	g.batches = append(g.batches, lengths)
	return results, nil
}

func TestWaitingCallersSharePassesUpToTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gated{open: make(chan struct{})}
		q := New(g)
		submit := func(ctx context.Context, tokens, stopLayer int, want error) {
			go func() {
				result, err := q.Run(ctx, backend.Sequence{Tokens: make([]uint32, tokens)}, backend.Depth{StopLayer: stopLayer})
				if !errors.Is(err, want) || err == nil && len(result.Ranks) != tokens {
					t.Errorf("the caller with %d tokens got %d and %v", tokens, len(result.Ranks), err)
				}
			}()
			synctest.Wait()
		}
		impatient, leave := context.WithCancel(t.Context())
		submit(t.Context(), 1, 0, nil) // alone, so it runs at once
		submit(t.Context(), 4, 0, nil)
		submit(impatient, 2, 0, context.Canceled)
		submit(t.Context(), 6, 0, nil)
		submit(t.Context(), 3, 0, nil) // past the budget
		submit(t.Context(), 5, 2, nil) // another depth
		leave()
		synctest.Wait()
		close(g.open)
		synctest.Wait()

		if err := q.Close(); err != nil || !reflect.DeepEqual(g.batches, [][]int{{1}, {4, 6}, {3}, {5}}) {
			t.Errorf("got batches %v and %v", g.batches, err)
		}
		submit(t.Context(), 1, 0, ErrClosed)
	})
}
