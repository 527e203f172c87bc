package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/services/detector/lab"
)

type trainCommand struct {
	labFlags
	Output string `default:"weights" help:"The folder for the weights files, one for each method."`
}

func (c *trainCommand) Run(ctx context.Context) error {
	return c.run(ctx, "", func(j *job) (*lab.Training, error) { return lab.Train(ctx, j.Config, j.examples, c.Output) })
}

type calibrateCommand struct {
	trainCommand
	weightsFlag
}

func (c *calibrateCommand) Run(ctx context.Context) error {
	return c.run(ctx, "human", func(j *job) (*lab.Training, error) {
		return lab.Calibrate(ctx, j.Config, j.examples, c.Weights, c.Output)
	})
}

// run does work that writes weights files, and reports on them.
func (c *trainCommand) run(ctx context.Context, missingLabel string, work func(*job) (*lab.Training, error)) error {
	s := stack{client: c.client()}
	defer s.close()
	j, err := c.start(ctx, &s, missingLabel)
	if err != nil {
		return err
	}
	training, err := work(j)
	if err != nil {
		return err
	}

	if training.Validation != nil {
		fmt.Println("On texts that were held out:")
		if err := terminal.Table(os.Stdout, lab.Table(training.Validation)); err != nil {
			return err
		}
		fmt.Println()
	}
	bands := [][]string{{"language", "from tokens", "human texts", "lowest --fpr", ""}}
	for _, file := range training.Files {
		for _, b := range file.Bands {
			row := []string{b.Language, strconv.Itoa(b.MinTokens), strconv.Itoa(b.HumanTexts), fmt.Sprintf("%.2g", b.LowestRate), b.Rewrites}
			if b.Rewrites != "" {
				bands[0][len(row)-1] = "rewrites"
			}
			if !slices.ContainsFunc(bands, func(other []string) bool { return slices.Equal(other, row) }) {
				bands = append(bands, row)
			}
		}
	}
	if err := terminal.Table(os.Stdout, bands); err != nil {
		return err
	}
	fmt.Printf("\nLeft out as too short or not prose: %d texts.\n", training.Skipped)
	for _, file := range training.Files {
		fmt.Println("Wrote", file.Path)
	}
	fmt.Println("To use the result, pass --weights", c.Output)
	return j.finish(training.Failures)
}
