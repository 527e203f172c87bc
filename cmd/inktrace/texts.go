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

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/output"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/internal/ordered"
	"github.com/inktrace/inktrace/internal/wire"
)

type formatFlags struct {
	Format    string `enum:"auto,text,markdown,html,pdf,docx,jsonl,csv" default:"auto" help:"How to read the input: text, markdown, html, pdf, docx, jsonl or csv. By default each file's extension decides."`
	TextField string `default:"text" help:"The column of CSV or JSON Lines that holds the texts."`
	IDField   string `name:"id-field" default:"id" help:"The column that names them."`
}

func (f formatFlags) source(paths []string) input.Source {
	if f.Format == "auto" {
		f.Format = ""
	}
	return input.Source{Paths: paths, Options: formats.Options{Format: f.Format, TextField: f.TextField, IDField: f.IDField}}
}

// textFlags are those of the commands that answer for each text.
type textFlags struct {
	Paths []string `arg:"" optional:"" name:"path" predictor:"file" help:"Files, folders, or - for standard input, which is the default."`
	Text  *string  `help:"A text to read, before any paths."`
	formatFlags
	Shard shard `placeholder:"I/N" help:"Takes only every Nth text, from the Ith, counting from 0."`
	JSON  bool  `help:"Print one line of JSON for each text."`
	serverFlags
}

// Validate is called by the parser.
func (f *textFlags) Validate() error {
	if f.Text == nil && len(f.Paths) == 0 {
		if terminal.IsTerminal(os.Stdin) {
			return errors.New("name files or folders, give --text, or pipe a text in")
		}
		f.Paths = []string{input.Stdin}
	}
	return nil
}

// records yields this shard's texts, without their fields, which may be far larger.
func (f *textFlags) records(ctx context.Context, source input.Source, withRewrites bool) iter.Seq[formats.Record] {
	return func(yield func(formats.Record) bool) {
		position := 0
		source.Skip = func() bool { return !f.Shard.has(position) }
		take := func(r formats.Record) bool {
			if position++; !f.Shard.has(position - 1) {
				return true
			}
			if withRewrites {
				r.ReadRewrites()
			}
			r.Fields = nil
			return yield(r)
		}
		if f.Text == nil || take(formats.Text("text", *f.Text)) {
			source.Read(ctx)(take)
		}
	}
}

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
	switch {
	case r.Err != nil && !f.JSON:
		complain(errors.New(failureOf(r).Error))
		return nil
	case r.Err != nil:
		return json.NewEncoder(os.Stdout).Encode(failureOf(r))
	}
	_, err = os.Stdout.Write(out)
	return err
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
