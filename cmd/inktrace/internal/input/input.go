// Package input reads users' texts from files, folders and standard input, as a stream.
package input

import (
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/wire"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Record is one text, or the failure to read one.
type Record struct {
	// ID is the user's, or else Place.
	ID string
	// Place is the path, with the line if the file holds many texts.
	Place string
	Text  string
	// Fields are the other columns of its row, by their names in lower case.
	Fields map[string]any
	// Rewrites are set by ReadRewrites.
	Rewrites []*detectorv1.Rewrite
	Err      error
}

// reader yields the records of one file, and stops early if yield returns false.
// It returns an error only if the rest of the file cannot be read.
type reader func(path string, content io.Reader, yield func(Record) bool) error

var readers = map[string]reader{
	"text": readText, "jsonl": readLines, "ndjson": readLines, "json": readLines, "csv": readTable, "tsv": readTable,
}

// Read yields the texts at paths, in order. Folders are searched in depth,
// without their hidden files. The format is text, jsonl or csv; any other value
// lets each file's extension decide.
func Read(paths []string, format string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		w := walker{format: format, yield: yield}
		for _, path := range paths {
			found := w.found
			if w.visit(path); w.found == found {
				w.fail(path, errors.New("it holds no texts"))
			}
		}
	}
}

type walker struct {
	format  string
	yield   func(Record) bool
	found   int
	stopped bool
}

func (w *walker) emit(r Record) bool {
	w.found++
	w.stopped = w.stopped || !w.yield(r)
	return !w.stopped
}

func (w *walker) fail(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		w.emit(Record{ID: path, Place: path, Err: err})
	}
}

func (w *walker) visit(path string) {
	if w.stopped {
		return
	}
	if path == Stdin {
		w.fail(path, w.read(path, os.Stdin))
		return
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		w.fail(path, w.open(path))
		return
	}
	entries, err := os.ReadDir(path)
	w.fail(path, err)
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		// Links to folders could loop, and pipes could block.
		if info, err := os.Stat(inner); !strings.HasPrefix(entry.Name(), ".") && (entry.IsDir() || err != nil || info.Mode().IsRegular()) {
			w.visit(inner)
		}
	}
}

func (w *walker) open(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.read(path, file)
}

func (w *walker) read(path string, content io.Reader) (err error) {
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	if zipped {
		if content, err = gzip.NewReader(content); err != nil {
			return err
		}
	}
	read := readers[w.format]
	if read == nil {
		read = readers[strings.TrimPrefix(filepath.Ext(name), ".")]
	}
	if read == nil {
		read = readText
	}
	return read(path, transform.NewReader(content, unicode.BOMOverride(transform.Nop)), w.emit)
}

func readText(path string, content io.Reader, yield func(Record) bool) error {
	text, err := io.ReadAll(io.LimitReader(content, wire.MaxTextBytes+1))
	if err == nil {
		yield(Text(path, string(text)))
	}
	return err
}

// Text returns the record of a text that has no fields.
func Text(place, text string) Record {
	place = strings.ToValidUTF8(place, "\ufffd") // a file's name may be any bytes
	return Record{ID: place, Place: place, Text: text, Err: wire.CheckText(text)}
}
