// Package lab trains, calibrates and measures detection methods on labelled texts.
package lab

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/ordered"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

// Config is what Train, Calibrate and Evaluate share.
type Config struct {
	// Scorer is required.
	Scorer scorerv1.ScorerServiceClient
	// Methods are worked on together, from one pass over each text. Empty means all.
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
	for _, name := range c.Methods {
		if err := method.CheckName(name); err != nil {
			return err
		}
	}
	if c.Cache != "" {
		if err := os.MkdirAll(c.Cache, 0o700); err != nil {
			return err
		}
	}
	return verdict.CheckRate(c.Rate)
}

// methods returns those that were asked for, once each, or else all that are available.
func (c Config) methods(available []string) []string {
	if len(c.Methods) == 0 {
		return available
	}
	return slices.DeleteFunc(slices.Clone(method.Names), func(name string) bool { return !slices.Contains(c.Methods, name) })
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
func scoreAll[T any](ctx context.Context, c Config, stage string, examples []Example, score func(context.Context, *document.Document) (T, error)) ([]scored[T], []Failure, error) {
	type outcome struct {
		result T
		err    error
	}
	outcomes := ordered.Map(ctx, slices.Values(examples), func(e Example) int { return len(e.Text) },
		func(ctx context.Context, e Example) (o outcome) {
			var d *document.Document
			if d, o.err = document.New(e.Text); o.err == nil {
				o.result, o.err = score(ctx, d)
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
