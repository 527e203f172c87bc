// Package lab trains, calibrates and measures detection methods on labelled texts.
package lab

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/ordered"
	"github.com/inktrace/inktrace/internal/rewrite"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/rewrites"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

// Config is what Train, Calibrate and Evaluate share.
type Config struct {
	// Scorer is required.
	Scorer scorerv1.ScorerServiceClient
	// Rewriter serves the examples that have no recorded rewrites, and RewriterModel names its model.
	Rewriter      rewriterv1.RewriterServiceClient
	RewriterModel string
	// Rewrites is how many each text gets. It must be the same for all, or it could give the label away. 0 means the default.
	Rewrites int
	// Methods are worked on together, from one pass over each text. Empty means the main ones, or those in the user's weights.
	Methods []string
	// Rate is the false-positive rate to support or to apply. It is required.
	Rate float64
	// Cache is a folder that keeps the scorer's answers for later runs. Empty
	// keeps only what resuming needs, and only until the run succeeds.
	Cache string
	// Progress is told how far each stage has come. Nil reports nothing.
	Progress func(stage string, done, total int64)
}

// Failure is an example that could not be used.
type Failure struct {
	Name  string `json:"name"`
	Error string `json:"error"`
}

func (c Config) check() error {
	if _, err := method.Find(c.Methods...); err != nil {
		return err
	}
	if c.Cache != "" {
		if err := os.MkdirAll(c.Cache, 0o700); err != nil {
			return err
		}
	}
	return cmp.Or(verdict.CheckRate(c.Rate), rewrite.CheckCount(c.Rewrites))
}

// kinds returns the methods that were asked for, once each, or else the usual ones.
func (c Config) kinds(usual []method.Kind) []method.Kind {
	if len(c.Methods) == 0 {
		return usual
	}
	return slices.DeleteFunc(slices.Clone(method.Kinds), func(k method.Kind) bool { return !slices.Contains(c.Methods, k.Name) })
}

// checkRewrites fails a text that has fewer rewrites than the others.
func checkRewrites(s method.Subject) error {
	if s.Rewrites == nil {
		return nil
	}
	return s.Rewrites.Enough(int(s.Rewrites.Account.GetWanted()))
}

func (c Config) report(stage string, done, total int) {
	if c.Progress != nil {
		c.Progress(stage, int64(done), int64(total))
	}
}

// workDir returns the folder in which a job keeps what it needs to resume. The
// same job on the same examples gets the same folder.
func workDir(job string, examples []Example) (string, error) {
	hash := sha256.New()
	fmt.Fprint(hash, job)
	for _, e := range examples {
		fmt.Fprint(hash, len(e.Text), e.Text)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "inktrace", "work", fmt.Sprintf("%.12x", hash.Sum(nil)))
	return dir, os.MkdirAll(dir, 0o700)
}

// scored is an example with what was made of it.
type scored[T any] struct {
	*Example
	result T
}

// scoreAll prepares each example and calls score on it, many at a time. A fault
// in one text fails that text alone.
func scoreAll[T any](ctx context.Context, c Config, stage string, kinds []method.Kind, examples []Example, score func(context.Context, *Example, method.Subject) (T, error)) ([]scored[T], []Failure, error) {
	type outcome struct {
		result T
		err    error
	}
	recorded := slices.ContainsFunc(examples, func(e Example) bool { return len(e.Rewrites) > 0 })
	outcomes := ordered.Map(admission.Patient(ctx), slices.Values(examples), func(e Example) int { return len(e.Text) },
		func(ctx context.Context, e Example) (o outcome) {
			source := rewrites.Source{Own: e.Rewrites, Rewriter: c.Rewriter, Count: cmp.Or(c.Rewrites, rewrite.DefaultCount)}
			var s method.Subject
			if s, o.err = method.Prepare(e.Text, kinds, source); o.err == nil {
				o.result, o.err = score(ctx, &e, s)
			} else if recorded && wire.ReasonOf(o.err) == wire.NotConfigured {
				o.err = wire.Errorf(wire.TooFewRewrites, "it has no rewrites, and there is no rewriter")
			}
			return o
		})

	var all []scored[T]
	var failures []Failure
	for o := range outcomes {
		e := &examples[len(all)+len(failures)]
		switch {
		case o.err == nil:
			all = append(all, scored[T]{e, o.result})
		case wire.IsAboutText(o.err):
			failures = append(failures, Failure{e.Name, wire.Message(o.err)})
		default:
			return nil, nil, o.err
		}
		c.report(stage, len(all)+len(failures), len(examples))
	}
	return all, failures, ctx.Err()
}
