package main

import (
	"context"
	"errors"
	"iter"
	"os"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	"github.com/inktrace/inktrace/internal/formats"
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
