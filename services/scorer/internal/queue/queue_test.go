package queue

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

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

// staged takes a millisecond a token for each of ten stages, and panics on a sequence of 13 tokens.
type staged struct{ stages int }

func (*staged) Info() backend.Info { return backend.Info{BatchTokens: 2048} }
func (*staged) Close() error       { return nil }

func (s *staged) Run(batch backend.Batch) ([]backend.Result, error) {
	if slices.ContainsFunc(batch.Sequences, func(s backend.Sequence) bool { return len(s.Tokens) == 13 }) {
		panic("unlucky")
	}
	for range 10 {
		time.Sleep(time.Duration(len(batch.Sequences[0].Tokens)) * time.Millisecond)
		if s.stages++; batch.Wanted() {
			if err := batch.Interrupt(); err != nil {
				return nil, err
			}
		}
	}
	return make([]backend.Result, len(batch.Sequences)), nil
}

func timed(ctx context.Context, q *Queue, tokens int) (time.Duration, error) {
	start := time.Now()
	_, err := q.Run(ctx, backend.Sequence{Tokens: make([]uint32, tokens)}, backend.Depth{})
	return time.Since(start), err
}

func TestShortJobsInterruptALongPassButCannotStarveIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, longDone := New(&staged{}), make(chan time.Duration, 1)
		defer q.Close()
		go func() {
			took, _ := timed(t.Context(), q, 1000)
			longDone <- took
		}()
		synctest.Wait()
		for len(longDone) == 0 {
			if took, err := timed(t.Context(), q, 200); err != nil || took > 4*time.Second {
				t.Fatalf("a job of 2 seconds took %v, and gave %v", took, err)
			}
			synctest.Wait()
		}
		if took := <-longDone; took < 20*time.Second || took > 31*time.Second {
			t.Errorf("a job of 10 seconds took %v", took)
		}
	})
}

func TestAPassEndsWhenItsCallersHaveGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &staged{}
		q := New(model)
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		if _, err := timed(ctx, q, 1000); !errors.Is(err, context.DeadlineExceeded) || q.Close() != nil || model.stages != 3 {
			t.Errorf("got %v after %d stages", err, model.stages)
		}
	})
}

func TestAPanicFailsOneJobOfABatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(&staged{})
		defer q.Close()
		var callers sync.WaitGroup
		for _, tokens := range []int{5, 12, 13, 14} {
			callers.Go(func() {
				if _, err := timed(t.Context(), q, tokens); (err != nil) != (tokens == 13) {
					t.Errorf("%d tokens gave %v", tokens, err)
				}
			})
			synctest.Wait()
		}
		callers.Wait()
	})
}
