package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/lab"
)

// labFlags are those of the commands that work on labelled texts.
type labFlags struct {
	Paths []string `arg:"" name:"path" predictor:"file" help:"JSON Lines or CSV files with text and label (human or llm), or folders of them."`
	formatFlags
	methodFlags
	PerSource int    `placeholder:"N" help:"Use at most this many texts of each source and label."`
	Cache     string `placeholder:"DIR" help:"Keep the model's output here, so that later runs on the same texts skip scoring."`
	serverFlags
	modelFlags
	rewriterFlags
}

// job is what those commands start from.
type job struct {
	lab.Config
	examples []lab.Example
	failures []lab.Failure
}

// start reads the examples and reaches a scorer. missing is the label of a text that has none.
func (f *labFlags) start(ctx context.Context, s *stack, missing string) (*job, error) {
	if f.PerSource < 0 {
		return nil, errors.New("--per-source cannot be negative")
	}
	j := &job{Config: lab.Config{Rate: f.FPR, Rewrites: int(f.Rewrites), RewriterModel: f.RewriterModel, Cache: f.Cache, Progress: new(terminal.Progress).Update}}
	for r := range f.source(f.Paths).Read(ctx) {
		if f.needRewrites() {
			r.ReadRewrites()
		}
		if r.Err != nil {
			j.failures = append(j.failures, lab.Failure{Name: r.Place, Error: wire.Message(r.Err)})
			continue
		}
		// A wrong label is likely to be wrong throughout, so it ends the run.
		example, err := input.Example(r, missing)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Place, err)
		}
		j.examples = append(j.examples, example)
	}
	// Told now, since they may be the reason for whatever goes wrong next.
	printFailures(j.failures)
	if j.examples = lab.Sample(lab.Distinct(j.examples), f.PerSource); len(j.examples) == 0 {
		return nil, errors.New("there are no texts to use")
	}
	var err error
	if f.needRewrites() {
		if j.Rewriter, err = s.rewriter("", f.rewriterFlags); err != nil {
			return nil, err
		}
	}
	if j.Scorer, err = s.scorer(ctx, f.Server, f.forMethods(f.methodFlags)); err != nil {
		return nil, err
	}
	info, err := j.Scorer.GetInfo(ctx, &scorerv1.GetInfoRequest{})
	recorded := !slices.ContainsFunc(j.examples, func(e lab.Example) bool { return len(e.Rewrites) == 0 })
	j.Methods = f.names(recorded || f.hasRewriter(), info.GetModel().GetSibling() != "")
	err = wire.Unreachable(err, wire.ScorerUnavailable, "scorer")
	return j, err
}

// finish reports the texts that failed after they were read, and returns an error if any failed at all.
func (j *job) finish(late []lab.Failure) error {
	printFailures(late)
	if count := len(j.failures) + len(late); count > 0 {
		return fmt.Errorf("%d of %d texts failed; the results are from the rest", count, len(j.failures)+len(j.examples))
	}
	return nil
}

func printFailures(failures []lab.Failure) {
	const most = 20
	for _, f := range failures[:min(len(failures), most)] {
		complain(fmt.Errorf("%s: %s", f.Name, f.Error))
	}
	if len(failures) > most {
		fmt.Fprintf(os.Stderr, "inktrace: and %d more\n", len(failures)-most)
	}
}
