// Package queue shares a backend between callers, by running their sequences in batches.
package queue

import (
	"context"
	"errors"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// ErrClosed is returned for work that comes after Close.
var ErrClosed = errors.New("the scorer is stopping")

// Queue owns a backend. It has no timer: a lone request runs at once, and those
// that arrive during a pass share the next.
type Queue struct {
	backend       backend.Backend
	jobs          chan *job // unbuffered, so callers wait in line and may leave it
	closing, done chan struct{}
}

type job struct {
	sequence backend.Sequence
	depth    backend.Depth

	done   chan struct{} // closed once result and err are set
	result backend.Result
	err    error
}

// New starts a queue on b.
func New(b backend.Backend) *Queue {
	q := &Queue{backend: b, jobs: make(chan *job), closing: make(chan struct{}), done: make(chan struct{})}
	go q.serve()
	return q
}

// Run waits for sequence to be run.
func (q *Queue) Run(ctx context.Context, sequence backend.Sequence, depth backend.Depth) (backend.Result, error) {
	if err := ctx.Err(); err != nil {
		return backend.Result{}, err
	}
	j := &job{sequence: sequence, depth: depth, done: make(chan struct{})}
	select {
	case q.jobs <- j:
	case <-q.closing:
		return backend.Result{}, ErrClosed
	case <-ctx.Done():
		return backend.Result{}, ctx.Err()
	}
	select {
	case <-j.done:
		return j.result, j.err
	case <-ctx.Done():
		return backend.Result{}, ctx.Err()
	}
}

// Close finishes the work that has been taken, and closes the backend.
func (q *Queue) Close() error {
	close(q.closing)
	<-q.done
	return q.backend.Close()
}

func (q *Queue) serve() {
	defer close(q.done)
	var next *job
	for {
		if next == nil {
			select {
			case next = <-q.jobs:
			case <-q.closing:
				return
			}
		}
		var jobs []*job
		jobs, next = q.fill(next)
		q.run(jobs)
	}
}

// fill takes waiting jobs until one cannot share a pass with first.
func (q *Queue) fill(first *job) (jobs []*job, next *job) {
	jobs = []*job{first}
	room := q.backend.Info().BatchTokens - len(first.sequence.Tokens)
	for {
		select {
		case next = <-q.jobs:
		default:
			return jobs, nil
		}
		if room -= len(next.sequence.Tokens); room < 0 || next.depth != first.depth {
			return jobs, next
		}
		jobs = append(jobs, next)
	}
}

func (q *Queue) run(jobs []*job) {
	batch := backend.Batch{Depth: jobs[0].depth}
	for _, j := range jobs {
		batch.Sequences = append(batch.Sequences, j.sequence)
	}
	results, err := q.backend.Run(batch)
	for i, j := range jobs {
		if j.err = err; err == nil {
			j.result = results[i]
		}
		close(j.done)
	}
}
