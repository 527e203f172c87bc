package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/lab"
)

// labFlags are those of the commands that work on labelled texts.
type labFlags struct {
	Paths []string `arg:"" name:"path" help:"JSON Lines or CSV files with text and label (human or llm), or folders of them."`
	formatFlag
	Method    []string `placeholder:"NAME" help:"Any of fusion, fast and dk. The default is all."`
	PerSource int      `placeholder:"N" help:"Use at most this many texts of each source and label."`
	rateFlag
	Cache  string `placeholder:"DIR" help:"Keep the model's output here, so that later runs on the same texts skip scoring."`
	Server string `placeholder:"HOST:PORT" help:"The gRPC address of a running scorer, to use in place of a model of one's own."`
	modelFlags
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
	j := &job{Config: lab.Config{Methods: f.Method, Rate: f.FPR, Cache: f.Cache, Progress: new(terminal.Progress).Update}}
	ids := map[string]bool{}
	for r := range input.Read(f.Paths, f.Format) {
		if r.Err != nil {
			j.failures = append(j.failures, lab.Failure{Name: r.Place, Error: wire.Message(r.Err)})
			continue
		}
		// A wrong label is likely to be wrong throughout, so it ends the run.
		example, err := r.Example(missing)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Place, err)
		}
		j.examples, ids[r.ID] = append(j.examples, example), true
	}
	j.examples = slices.DeleteFunc(j.examples, func(e lab.Example) bool { return ids[e.Fields["dup_of"]] })
	// Told now, since they may be the reason for whatever goes wrong next.
	printFailures(j.failures)
	if j.examples = lab.Sample(j.examples, f.PerSource); len(j.examples) == 0 {
		return nil, errors.New("there are no texts to use")
	}
	var err error
	j.Scorer, err = s.scorer(ctx, f.Server, f.modelFlags)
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
