// Package rewrites gets a document's rewrites, from the rewriter or the caller, and has them scored.
package rewrites

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/rewrite"
	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

// openingBytes is how much of a document goes to the rewriter, in whole
// passages. In English that is about 512 tokens. Calibrations depend on it.
const openingBytes = 2400

// Source says where rewrites come from.
type Source struct {
	// Own are the caller's, of the whole text. If there are none, Rewriter is asked.
	Own      []*detectorv1.Rewrite
	Rewriter rewriterv1.RewriterServiceClient
	// Count is how many are wanted. 0 means all of Own, or else the default.
	Count int
}

// Set is the rewrites of one document.
type Set struct {
	// Original is the start of the document's clean text that they cover.
	Original string
	// Scored and Account are set by Fetch.
	Scored  []Scored
	Account *detectorv1.Rewriting

	source   Source
	raw      string
	shortage error // the rewriter's, if it had no rewrite to give
}

// Scored is a rewrite, normalised, with the statistics of at least one token.
type Scored struct {
	Text string
	reading.Tokens
}

// Plan returns the set that Fetch will fill.
func Plan(d *document.Document, source Source) (*Set, error) {
	if err := cmp.Or(rewrite.CheckCount(source.Count), rewrite.CheckCount(len(source.Own))); err != nil {
		return nil, err
	}
	wanted := cmp.Or(source.Count, len(source.Own), rewrite.DefaultCount)
	s := &Set{Original: d.Clean, Account: &detectorv1.Rewriting{Wanted: uint32(wanted)}, source: source, raw: d.Raw}
	if len(source.Own) > 0 {
		return s, nil
	}
	if source.Rewriter == nil {
		return nil, wire.Errorf(wire.NotConfigured,
			"this method needs rewrites; send some with the text, or set up a chat API with --rewriter-url and --rewriter-model")
	}
	if beyond := slices.IndexFunc(d.Passages, func(p document.Passage) bool { return p.End > openingBytes }); beyond > 0 {
		s.Original = d.Clean[:d.Passages[beyond].Start]
	}
	return s, nil
}

// Fetch gets the rewrites and scores them together. Having too few is for Enough to report.
func (s *Set) Fetch(ctx context.Context, read reading.Read) error {
	var texts []string
	var err error
	if len(s.source.Own) > 0 {
		texts = s.own()
	} else if texts, err = s.ask(ctx); err != nil {
		return err
	}

	s.Scored = make([]Scored, len(texts))
	group, ctx := errgroup.WithContext(admission.Patient(ctx)) // they have been paid for
	for i, text := range texts {
		group.Go(safe.Func(ctx, func() error {
			d, err := document.New(text)
			if err != nil {
				return nil // nothing is left of it but markup
			}
			s.Scored[i].Text = d.Clean
			_, err = read(ctx, d, reading.Needs{}, func(p reading.Passage) { s.Scored[i].Append(p.Tokens, p.Count) })
			return err
		}))
	}
	err = group.Wait()
	s.Scored = slices.DeleteFunc(s.Scored, func(r Scored) bool { return r.Count == 0 })
	s.Account.Used = uint32(len(s.Scored))
	return err
}

// own returns the first of the caller's rewrites that pass the rewriter's checks.
func (s *Set) own() (texts []string) {
	var models []string
	for _, reply := range s.source.Own {
		if len(texts) == int(s.Account.GetWanted()) {
			break
		}
		models = append(models, reply.GetModel())
		if text, failure := rewrite.Extract(s.raw, reply.GetText()); failure == nil {
			texts = append(texts, text)
		} else {
			s.Account.Failures = append(s.Account.Failures, failure)
		}
	}
	slices.Sort(models)
	s.Account.Model = strings.Join(slices.Compact(models), "+")
	return texts
}

func (s *Set) ask(ctx context.Context) ([]string, error) {
	var response *rewriterv1.RewriteResponse
	err := admission.Retry(ctx, func() (err error) {
		response, err = s.source.Rewriter.Rewrite(ctx, &rewriterv1.RewriteRequest{Text: s.Original, Count: s.Account.GetWanted()})
		return err
	})
	if wire.ReasonOf(err) == wire.TooFewRewrites {
		s.shortage, err = err, nil
	}
	s.Account.Model, s.Account.Failures, s.Account.Usage = response.GetModel(), response.GetFailures(), response.GetUsage()
	return response.GetRewrites(), wire.Unreachable(err, wire.RewriterUnavailable, "rewriter")
}

// Enough returns an error if fewer rewrites were scored than a method needs.
func (s *Set) Enough(least int) error {
	if len(s.Scored) >= least {
		return nil
	}
	cause := cmp.Or(rewrite.Summary(s.Account.GetFailures()), "ask for more, or send more")
	return cmp.Or(s.shortage, wire.Errorf(wire.TooFewRewrites, "there are %d usable rewrites, and it takes %d: %s", len(s.Scored), least, cause))
}
