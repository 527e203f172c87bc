// Package formats gets the texts out of users' files.
package formats

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/internal/wire"
)

// MaxDocumentBytes bounds a file that holds one text, and what is unpacked from it.
const MaxDocumentBytes = 128 << 20

// Options say how files are read. The zero value lets each one's extension decide.
type Options struct {
	// Format is one of Names.
	Format string
	// TextField and IDField name the columns of CSV and JSON Lines. Empty means "text" and "id".
	TextField, IDField string
	// KeepMarkup reads Markdown and HTML as plain text.
	KeepMarkup bool
	// MaxBytes bounds what is read of a file, once it is unpacked. 0 is no limit.
	MaxBytes int64
}

// file is one that is being read.
type file struct {
	Options
	ctx     context.Context
	name    string
	content io.Reader
	// yield returns false if no more records are wanted.
	yield func(Record) bool
}

// readers return an error only if the rest of the file cannot be read.
var readers = map[string]func(file) error{
	"text": readText, "markdown": document(markdownText), "html": document(pageText), "pdf": document(pdfText), "docx": document(wordText),
	"jsonl": readLines, "csv": readTable,
}

var extensions = map[string]string{
	".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".xhtml": "html", ".pdf": "pdf", ".docx": "docx",
	".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv",
}

// unread are the extensions of documents that would otherwise pass for binary data, or even for text.
var unread = []string{".doc", ".rtf", ".odt", ".pages", ".xls", ".xlsx", ".ods", ".pptx", ".epub", ".zip"}

// IsDocument reports whether a file of that name has just one record, whatever it holds.
func (o Options) IsDocument(name string) bool {
	format := o.formatOf(name)
	return format != "jsonl" && format != "csv"
}

func extensionOf(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

func (o Options) formatOf(name string) string {
	format := cmp.Or(o.Format, extensions[extensionOf(name)], "text")
	if o.KeepMarkup && (format == "markdown" || format == "html") {
		return "text"
	}
	return format
}

// Names lists the formats.
func Names() []string { return slices.Sorted(maps.Keys(readers)) }

// Read yields the records of one file, until yield returns false. If the rest of the file cannot be read, the last has that error.
func (o Options) Read(ctx context.Context, name string, content io.Reader, yield func(Record) bool) {
	o.TextField, o.IDField = fieldName(cmp.Or(o.TextField, "text")), fieldName(cmp.Or(o.IDField, "id"))
	found, wanted := false, true
	f := file{o, ctx, name, content, func(r Record) bool {
		found, wanted = true, yield(r)
		return wanted
	}}
	err := f.read()
	if err == nil && !found {
		err = ErrNoTexts
	}
	if err != nil && wanted {
		yield(Failed(name, err))
	}
}

func (f file) read() (err error) {
	if strings.EqualFold(path.Ext(f.name), ".gz") {
		if f.content, err = gzip.NewReader(f.content); err != nil {
			return err
		}
	}
	if f.MaxBytes > 0 {
		f.content = &limited{f.content, f.MaxBytes, f.MaxBytes}
	}
	if f.Format == "" && slices.Contains(unread, extensionOf(f.name)) {
		return fmt.Errorf("%s files are not read; save it as DOCX, PDF, CSV or plain text", extensionOf(f.name))
	}
	format := f.formatOf(f.name)
	if readers[format] == nil {
		return wire.Errorf(wire.InvalidField, "the format must be one of %s", strings.Join(Names(), ", "))
	}
	return readers[format](f)
}

// limited fails, where io.LimitReader would only end.
type limited struct {
	io.Reader
	left, limit int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, tooLarge(l.limit)
	}
	return n, err
}

func tooLarge(limit int64) error {
	return wire.Errorf(wire.TextTooLong, "it is, or unpacks to, more than %d MiB", limit>>20)
}

// decoded is UTF-8, unless it opens with a byte-order mark that says otherwise.
func decoded(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

func readText(f file) error {
	text, err := io.ReadAll(io.LimitReader(decoded(f.content), wire.MaxTextBytes+1))
	if err == nil {
		f.yield(Text(f.name, string(text)))
	}
	return err
}

// document makes a reader for a format that holds one text.
func document(extract func(ctx context.Context, content []byte) (string, error)) func(file) error {
	return func(f file) error {
		content, err := io.ReadAll(&limited{f.content, MaxDocumentBytes, MaxDocumentBytes})
		if err != nil {
			return err
		}
		if len(content) == 0 {
			return ErrNoTexts
		}
		var text string
		// A parser that panics on one file must not lose the rest of a folder.
		err = safe.Do(f.ctx, func() (err error) {
			text, err = extract(f.ctx, content)
			return err
		})
		if err == nil {
			f.yield(Text(f.name, strings.TrimSpace(text)))
		}
		return err
	}
}

var (
	// ErrNoTexts is for a file or a folder with nothing in it.
	ErrNoTexts   = wire.Errorf(wire.EmptyText, "it holds no texts")
	errEncrypted = errors.New("it is encrypted; save a copy without a password")
)
