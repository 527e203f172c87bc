// Package queue shares a backend between callers, by running their sequences in batches.
package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/metric"

	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/internal/telemetry"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// ErrClosed is returned for work that comes after Close.
var ErrClosed = errors.New("the scorer is stopping")

// shortTokens is the length up to which a sequence may interrupt a pass of longer ones.
const shortTokens = 512

var (
	scoredTokens = telemetry.Must(telemetry.Meter.Int64Counter("inktrace.scorer.tokens", metric.WithDescription("Tokens that have been through the model.")))
	batchTokens  = telemetry.Must(telemetry.Meter.Int64Histogram("inktrace.scorer.batch.tokens", metric.WithDescription("The tokens in each pass."),
		metric.WithExplicitBucketBoundaries(32, 64, 128, 256, 512, 1024, 2048, 4096, 8192)))
)

// Queue owns a backend. It has no timer: a lone request runs at once, and those
// that arrive during a pass share the next.
type Queue struct {
	backend backend.Backend
	done    chan struct{}

	mu      sync.Mutex // guards waiting and closed
	arrived sync.Cond
	waiting []*job // oldest first
	closed  bool
}

type job struct {
	ctx      context.Context
	sequence backend.Sequence
	depth    backend.Depth

	started chan struct{} // closed when a pass takes it
	done    chan struct{} // closed once result and err are set
	result  backend.Result
	err     error
}

func (j *job) isShort() bool { return len(j.sequence.Tokens) <= shortTokens }
func (j *job) isGone() bool  { return j.ctx.Err() != nil }

// New starts a queue on b.
func New(b backend.Backend) *Queue {
	q := &Queue{backend: b, done: make(chan struct{})}
	q.arrived.L = &q.mu
	go q.serve()
	return q
}

// Run waits for sequence to be run.
func (q *Queue) Run(ctx context.Context, sequence backend.Sequence, depth backend.Depth) (backend.Result, error) {
	j := &job{ctx: ctx, sequence: sequence, depth: depth, started: make(chan struct{}), done: make(chan struct{})}
	if err := q.add(j); err != nil {
		return backend.Result{}, err
	}
	for _, stage := range []struct {
		name string
		over chan struct{}
	}{{"queue", j.started}, {"model", j.done}} {
		_, end := telemetry.Stage(ctx, stage.name)
		select {
		case <-stage.over:
		case <-ctx.Done():
		}
		if end(); j.isGone() {
			return backend.Result{}, ctx.Err()
		}
	}
	return j.result, j.err
}

func (q *Queue) add(j *job) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return ErrClosed
	}
	q.waiting = append(slices.DeleteFunc(q.waiting, (*job).isGone), j)
	q.arrived.Signal()
	return nil
}

// Close finishes the work that has been taken, and closes the backend.
func (q *Queue) Close() error {
	q.mu.Lock()
	q.closed = true
	q.arrived.Signal()
	q.mu.Unlock()
	<-q.done
	return q.backend.Close()
}

func (q *Queue) serve() {
	defer close(q.done)
	for q.wait() {
		q.run(q.take(func(*job) bool { return true }))
	}
}

// wait reports whether there is work, once there is some or will be none.
func (q *Queue) wait() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) == 0 && !q.closed {
		q.arrived.Wait()
	}
	return len(q.waiting) > 0
}

// take removes the oldest job that is wanted, and those that can share its pass within the budget.
func (q *Queue) take(wanted func(*job) bool) (jobs []*job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	room := q.backend.Info().BatchTokens
	q.waiting = slices.DeleteFunc(q.waiting, func(j *job) bool {
		if j.isGone() {
			return true
		}
		if !wanted(j) || len(jobs) > 0 && (len(j.sequence.Tokens) > room || j.depth != jobs[0].depth || j.isShort() != jobs[0].isShort()) {
			return false
		}
		jobs, room = append(jobs, j), room-len(j.sequence.Tokens)
		close(j.started)
		return true
	})
	return jobs
}

func (q *Queue) run(jobs []*job) {
	if len(jobs) == 0 {
		return
	}
	batch, tokens := backend.Batch{Depth: jobs[0].depth, Interrupter: &turn{queue: q, jobs: jobs}}, 0
	for _, j := range jobs {
		batch.Sequences, tokens = append(batch.Sequences, j.sequence), tokens+len(j.sequence.Tokens)
	}
	var results []backend.Result
	err := safe.Do(jobs[0].ctx, func() (err error) {
		results, err = q.backend.Run(batch)
		return err
	})
	if err == nil {
		scoredTokens.Add(context.Background(), int64(tokens))
		batchTokens.Record(context.Background(), int64(tokens))
	}
	for i, j := range jobs {
		if err != nil && len(jobs) > 1 && !j.isGone() {
			q.run(jobs[i : i+1]) // the fault may be another's, or the batch's size
			continue
		}
		if j.err = err; err == nil {
			j.result = results[i]
		}
		close(j.done)
	}
}

// turn is a pass in progress. It implements backend.Interrupter.
type turn struct {
	queue *Queue
	jobs  []*job
	// undisturbed is until when it runs on, so that it has a third of the time however many short jobs come.
	undisturbed time.Time
}

func (t *turn) isAbandoned() bool {
	return !slices.ContainsFunc(t.jobs, func(j *job) bool { return !j.isGone() })
}

func (t *turn) Wanted() bool {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	return t.isAbandoned() || !t.jobs[0].isShort() && !time.Now().Before(t.undisturbed) && slices.ContainsFunc(t.queue.waiting, (*job).isShort)
}

func (t *turn) Interrupt() error {
	if t.isAbandoned() {
		return context.Canceled
	}
	start := time.Now()
	t.queue.run(t.queue.take((*job).isShort))
	t.undisturbed = time.Now().Add(time.Since(start) / 2)
	return nil
}
