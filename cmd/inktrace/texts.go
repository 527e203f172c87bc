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
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/internal/ordered"
	"github.com/inktrace/inktrace/internal/wire"
)

type formatFlag struct {
	Format string `enum:"auto,text,jsonl,csv" default:"auto" help:"How to read the input: text, jsonl or csv. By default each file's extension decides."`
}

// textFlags are those of the commands that answer for each text.
type textFlags struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Files, folders, or - for standard input, which is the default."`
	Text  *string  `help:"A text to read, before any paths."`
	formatFlag
	JSON bool `help:"Print one line of JSON for each text."`
	serverFlags

	keepRewrites bool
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

func (f *textFlags) records() iter.Seq[input.Record] {
	return func(yield func(input.Record) bool) {
		if f.Text != nil && !yield(input.Text("text", *f.Text)) {
			return
		}
		for r := range input.Read(f.Paths, f.Format) {
			if f.keepRewrites {
				r.ReadRewrites()
			}
			if r.Fields = nil; !yield(r) { // they may be far larger than the text
				return
			}
		}
	}
}

// answerEach prints answer's output for each text, in order. A text that fails
// gets an error in its place; a failure that would befall every text ends the run.
func (f *textFlags) answerEach(ctx context.Context, answer func(context.Context, input.Record) ([]byte, error)) error {
	type outcome struct {
		input.Record
		output []byte
		fatal  error
	}
	outcomes := ordered.Map(ctx, f.records(), func(r input.Record) int { return len(r.Text) },
		func(ctx context.Context, r input.Record) outcome {
			o := outcome{Record: r}
			if o.Err == nil {
				if o.output, o.Err = answer(ctx, r); o.Err != nil && !wire.IsAboutText(o.Err) {
					o.fatal = o.Err
				}
			}
			return o
		})

	counter := terminal.StartCounter()
	defer counter.Stop()
	var total, failures int
	for o := range outcomes {
		if o.fatal != nil {
			return o.fatal
		}
		total++
		err := counter.Add(func() error {
			if o.Err != nil {
				failures++
				return f.printFailure(o.Record)
			}
			_, err := os.Stdout.Write(o.output)
			return err
		})
		if err != nil {
			return err
		}
	}
	if failures > 0 && ctx.Err() == nil {
		return fmt.Errorf("%d of %d texts failed", failures, total)
	}
	return ctx.Err()
}

func (f *textFlags) printFailure(r input.Record) error {
	err := fmt.Errorf("%s: %s", r.Place, wire.Message(r.Err))
	if !f.JSON {
		complain(err)
		return nil
	}
	line := struct {
		ID     string `json:"id"`
		Error  string `json:"error"`
		Reason string `json:"error_reason"`
	}{r.ID, err.Error(), wire.ReasonOf(r.Err).String()}
	return json.NewEncoder(os.Stdout).Encode(line)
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
