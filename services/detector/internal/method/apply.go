package method

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// Apply gives each method's result from one pass over a subject and one set of rewrites, and its number of tokens.
func Apply(ctx context.Context, read reading.Read, s Subject, methods ...Method) (results []Result, tokens int, err error) {
	var needs []reading.Needs
	var tallies []Tally
	for _, m := range methods {
		needs, tallies = append(needs, m.Needs(s)), append(tallies, m.Start(s))
	}
	err = Alongside(ctx, read, s, func(ctx context.Context) (err error) {
		tokens, err = read(ctx, s.Document, reading.Union(needs...), func(p reading.Passage) {
			for _, tally := range tallies {
				tally.Add(p)
			}
		})
		return err
	})
	for i := 0; i < len(tallies) && err == nil; i++ {
		results = append(results, tallies[i].Result())
		err = lookAgain(admission.Patient(ctx), read, s, methods[i], &results[i])
	}
	return results, tokens, err
}

// Alongside does work while the subject's rewrites, if it has any, are made and scored.
func Alongside(ctx context.Context, read reading.Read, s Subject, work func(context.Context) error) error {
	if s.Rewrites == nil {
		return work(ctx)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(safe.Func(ctx, func() error { return s.Rewrites.Fetch(ctx, read) }))
	group.Go(safe.Func(ctx, func() error { return work(ctx) }))
	return group.Wait()
}

// lookAgain reads the most suspect part of a long text by itself, and averages
// the two readings. Pages of human context mute an LLM's paragraph, so that one
// gains. A human's was picked for its luck in the first reading, and loses.
func lookAgain(ctx context.Context, read reading.Read, s Subject, m Method, r *Result) error {
	w, suspect := spans.Suspect(r.Evidence)
	if !suspect {
		return nil
	}
	excerpt := Subject{Document: s.Excerpt(w.From, w.To)}
	alone := m.Start(excerpt)
	if _, err := read(ctx, excerpt.Document, m.Needs(excerpt), alone.Add); err != nil {
		return err
	}
	for i, second := range alone.Result().Evidence {
		if first := &r.Evidence[w.From+i]; second.Tokens > 0 {
			first.Sum = (first.Sum + second.Mean()*float64(first.Tokens)) / 2
		}
	}
	r.Score = spans.Strongest(r.Evidence).Score
	return nil
}
