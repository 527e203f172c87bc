package serving

import (
	"bytes"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/inktrace/inktrace/internal/wire"
)

// watched is a value that is made from files, and made again when they change.
type watched[T any] struct {
	paths []string
	parse func(contents [][]byte) (T, error)

	mu       sync.Mutex // guards the rest
	value    T
	contents [][]byte
	checked  time.Time
}

func watchFiles[T any](parse func([][]byte) (T, error), paths ...string) (*watched[T], error) {
	w := &watched[T]{paths: paths, parse: parse}
	return w, w.refresh()
}

// get looks at the files at most once a second. While they are unusable, as in
// the middle of being replaced, it keeps the last good value.
func (w *watched[T]) get() T {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.checked) > time.Second {
		if err := w.refresh(); err != nil {
			slog.Warn("changed files cannot be used, so their earlier content stays in force", "files", w.paths, "cause", err)
		}
	}
	return w.value
}

func (w *watched[T]) refresh() error {
	w.checked = time.Now()
	contents := make([][]byte, len(w.paths))
	for i, path := range w.paths {
		var err error
		if contents[i], err = os.ReadFile(path); path != "" && err != nil {
			return wire.WithoutPath(err) // a key may have been given in place of the path
		}
	}
	if slices.EqualFunc(contents, w.contents, bytes.Equal) {
		return nil
	}
	w.contents = contents
	value, err := w.parse(contents)
	if err == nil {
		w.value = value
	}
	return err
}
