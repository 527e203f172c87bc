package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/services/detector/lab"
)

type evalCommand struct {
	labFlags
	weightsFlag
	By          []string `placeholder:"FIELD" help:"Also measure each value of these fields, such as source, generator, length or source+language."`
	Experiments bool     `help:"Also repeat the experiments of Dk and VaryBalance on these texts."`
	JSON        bool     `help:"Print JSON, with every text's scores, in place of the table."`
	Output      string   `placeholder:"FILE" help:"Write that JSON to a file."`
	Report      string   `placeholder:"FILE" help:"Write a web page with ROC curves and score histograms."`
}

func (c *evalCommand) Run(ctx context.Context) error {
	for _, path := range []string{c.Output, c.Report} {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
	}
	s := stack{client: c.client()}
	defer s.close()
	j, err := c.start(ctx, &s, "")
	if err != nil {
		return err
	}
	e, err := lab.Evaluate(ctx, j.Config, j.examples, c.Weights, c.By)
	if err != nil {
		return err
	}
	var unfit error // the other results are still worth having
	if c.Experiments {
		unfit = e.Experiment()
	}
	late := e.Failures
	e.Failures = slices.Concat([]lab.Failure{}, j.failures, late)

	writeJSON := func(w io.Writer) error { return json.NewEncoder(w).Encode(e) }
	if c.JSON {
		err = writeJSON(os.Stdout)
	} else {
		fmt.Printf("%d texts measured and %d failed, with %s at --fpr %g.\n", len(e.Rows), len(e.Failures), terminal.Safe(e.Model), e.Rate)
		err = terminal.Table(os.Stdout, lab.Table(e.Slices))
		for _, experiment := range e.Experiments {
			fmt.Printf("\n%s\n", experiment.Title)
			err = cmp.Or(err, terminal.Table(os.Stdout, experiment.Rows))
		}
	}
	if err == nil {
		err = writeFile(c.Output, writeJSON)
	}
	if err == nil {
		err = writeFile(c.Report, e.WriteReport)
	}
	if err != nil {
		return err
	}
	return cmp.Or(j.finish(late), unfit)
}

// writeFile replaces the file whole or not at all. An empty path does nothing.
func writeFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomic.WriteFile(path, &content)
}
