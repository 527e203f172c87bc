// Package input finds users' files, and streams the texts in them.
package input

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/internal/formats"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Source is the files to read.
type Source struct {
	formats.Options
	// Paths are files, or folders, which are searched in depth without their hidden files.
	Paths []string
	// Own are files that this run writes, which a folder's search passes over.
	Own []string
	// Skip, if it is set, is asked before a file that holds one text is read. If it says so, the file's record is left empty.
	Skip func() bool
}

// Read yields the texts in order.
func (s Source) Read(ctx context.Context) iter.Seq[formats.Record] {
	return func(yield func(formats.Record) bool) {
		w := walker{Source: s, ctx: ctx, yield: yield}
		for _, path := range s.Paths {
			found := w.found
			if w.visit(path); w.found == found {
				w.emit(formats.Failed(path, formats.ErrNoTexts))
			}
		}
	}
}

type walker struct {
	Source
	ctx     context.Context
	yield   func(formats.Record) bool
	found   int
	stopped bool
}

func (w *walker) emit(r formats.Record) bool {
	w.found++
	w.stopped = w.stopped || !w.yield(r)
	return !w.stopped
}

func (w *walker) visit(path string) {
	if w.stopped {
		return
	}
	if path == Stdin {
		w.Options.Read(w.ctx, path, os.Stdin, w.emit)
		return
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		w.open(path)
		return
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		w.emit(formats.Failed(path, err))
	}
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		// Links to folders could loop, and pipes could block. Word keeps a ~$ file beside each that is open.
		info, err := os.Stat(inner)
		hidden := strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$") || err == nil && isAmong(info, w.Own)
		if !hidden && (entry.IsDir() || err != nil || info.Mode().IsRegular()) {
			w.visit(inner)
		}
	}
}

func (w *walker) open(path string) {
	if w.Skip != nil && w.IsDocument(path) && w.Skip() {
		w.emit(formats.Record{})
		return
	}
	file, err := os.Open(path)
	if err != nil {
		w.emit(formats.Failed(path, err))
		return
	}
	defer file.Close()
	w.Options.Read(w.ctx, path, file, w.emit)
}

// IsAmong reports whether the file at path is one of those at others, by whatever name.
func IsAmong(path string, others []string) bool {
	info, err := os.Stat(path)
	return err == nil && isAmong(info, others)
}

func isAmong(info os.FileInfo, others []string) bool {
	return slices.ContainsFunc(others, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(info, other)
	})
}
