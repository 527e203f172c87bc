package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/output"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/internal/ordered"
	"github.com/inktrace/inktrace/internal/wire"
)

// answered is a text with its output, or else with an error.
type answered[T any] struct {
	formats.Record
	answer T
}

// answerEach calls emit with each text's answer, in order. A text that fails gets
// an error in its place; a failure that would befall every text ends the run.
func answerEach[T any](ctx context.Context, records iter.Seq[formats.Record], answer func(context.Context, formats.Record) (T, error), emit func(answered[T]) error) error {
	type outcome struct {
		answered[T]
		fatal error
	}
	outcomes := ordered.Map(ctx, records, func(r formats.Record) int { return len(r.Text) },
		func(ctx context.Context, r formats.Record) (o outcome) {
			if o.Record = r; o.Err == nil {
				if o.answer, o.Err = answer(ctx, r); o.Err != nil && !wire.IsAboutText(o.Err) {
					o.fatal = o.Err
				}
			}
			return o
		})

	counter := terminal.StartCounter()
	defer counter.Stop()
	for o := range outcomes {
		if o.fatal != nil || ctx.Err() != nil {
			return errors.Join(o.fatal, ctx.Err())
		}
		if err := counter.Add(func() error { return emit(o.answered) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// tally counts a run's texts.
type tally struct{ total, failed, flagged int }

func (t *tally) err() error {
	if t.failed > 0 {
		return fmt.Errorf("%d of %d texts failed", t.failed, t.total)
	}
	return nil
}

// print writes a text's output, or its failure.
func (f *textFlags) print(r formats.Record, out []byte) (err error) {
	if r.Err != nil && !f.JSON {
		complain(errors.New(failureOf(r).Error))
		return nil
	}
	if r.Err != nil {
		out, err = failureJSON(r)
	}
	if err == nil {
		_, err = os.Stdout.Write(out)
	}
	return err
}

func failureJSON(r formats.Record) ([]byte, error) {
	line, err := json.Marshal(failureOf(r))
	return append(line, '\n'), err
}

func failureOf(r formats.Record) output.Failure {
	return output.Failure{ID: r.ID, Error: r.Place + ": " + wire.Message(r.Err), Reason: wire.ReasonOf(r.Err).String()}
}

// appendJSON adds message to dst as one line.
func appendJSON(dst []byte, message proto.Message) ([]byte, error) {
	data, err := wire.JSON.Marshal(message)
	if err != nil {
		return nil, err
	}
	line := bytes.NewBuffer(slices.Grow(dst, len(data)+1))
	err = json.Compact(line, data) // protojson varies its spacing from build to build
	return append(line.Bytes(), '\n'), err
}
