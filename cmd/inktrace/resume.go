package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/output"
	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/internal/wire"
)

// toFile writes the verdicts to --output, after those that an earlier run has left there.
func (c *detectCommand) toFile(ctx context.Context, records iter.Seq[formats.Record], judge judgeFunc) error {
	// The answer for any text names the model and the calibrations that are in force. One with a rewrite costs nothing.
	probe, err := judge(ctx, formats.Record{Text: "a", Rewrites: []*detectorv1.Rewrite{{Text: "a"}}})
	if err != nil {
		return err
	}
	var settings strings.Builder
	fmt.Fprint(&settings, probe.GetModel(), probe.GetBackend(), c.RewriterModel, c.Rewrites, c.FPR)
	for _, r := range append(probe.GetExtraResults(), probe) {
		settings.WriteString(r.GetMethod() + r.GetCalibration())
	}
	journal, err := output.OpenJournal(c.Output)
	if err != nil {
		return err
	}
	defer journal.Close()

	// Every line is recalled before the first new one is added, so the two never overlap.
	rest := func(yield func(formats.Record) bool) {
		recalling := true
		for r := range records {
			if recalling {
				var earlier output.Line
				if earlier, recalling = journal.Recall(keyOf(settings.String(), r)); recalling {
					c.count(earlier.Response)
					continue
				}
			}
			if !yield(r) {
				return
			}
		}
	}
	err = answerEach(ctx, rest, judge, func(j judged) (err error) {
		var line []byte
		if c.count(j.answer); j.answer != nil {
			line, err = appendJSON(nil, j.answer)
		} else {
			complain(errors.New(failureOf(j.Record).Error))
			line, err = failureJSON(j.Record)
		}
		if err != nil {
			return err
		}
		return journal.Add(keyOf(settings.String(), j.Record), line)
	})
	if err == nil {
		err = journal.Finish()
	}
	if err == nil {
		fmt.Fprintf(os.Stderr, "Wrote %s: %d texts, of which %d are flagged.\n", c.Output, c.tally.total, c.tally.flagged)
	}
	return err
}

func keyOf(settings string, r formats.Record) output.Key {
	return output.Key(wire.Digest(r.Rewrites, settings, r.ID, r.Text))
}
