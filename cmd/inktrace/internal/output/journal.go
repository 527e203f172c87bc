// Package output writes verdicts to files.
package output

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Key identifies a text, with the settings that it is judged by.
type Key = [sha256.Size]byte

// Journal is a file with a line for each text, which a run that was killed can go on with.
//
// Until it is finished, a second file beside it has each line's key. A later run keeps the lines
// for as long as its own texts have the same keys, so it keeps none from other texts or settings.
type Journal struct {
	path        string
	lines, keys *os.File
	lock        *flock.Flock

	// These read the earlier run's files, and are nil once it has no more to give.
	oldLines, oldKeys   *bufio.Reader
	lineBytes, keyBytes int64
}

// renderers make the other kinds of output from the finished lines, by extension.
var renderers = map[string]func(io.Writer, iter.Seq[Line]) error{".csv": writeCSV, ".html": writeReport, ".htm": writeReport}

func rendererOf(path string) func(io.Writer, iter.Seq[Line]) error {
	return renderers[strings.ToLower(filepath.Ext(path))]
}

// Files returns the paths that the output at path takes: its lines, their keys, a lock, and itself.
func Files(path string) []string {
	lines := path
	if rendererOf(path) != nil {
		lines += ".partial"
	}
	return []string{lines, path + ".resume", path + ".lock", path}
}

// OpenJournal opens or creates the output at path.
func OpenJournal(path string) (j *Journal, err error) {
	files := Files(path)
	j = &Journal{path: path, lock: flock.New(files[2])}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, err
	}
	if locked, err := j.lock.TryLock(); !locked {
		return nil, cmp.Or(err, fmt.Errorf("another run is writing %s; give each shard a file of its own", path))
	}
	if j.lines, err = os.OpenFile(files[0], os.O_RDWR|os.O_CREATE, 0o666); err == nil {
		j.keys, err = os.OpenFile(files[1], os.O_RDWR|os.O_CREATE, 0o666)
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	j.oldLines, j.oldKeys = bufio.NewReader(j.lines), bufio.NewReader(j.keys)
	return j, nil
}

// Recall returns the earlier run's next line, if that was for this key. Once it has found none, it must not be called again.
func (j *Journal) Recall(key Key) (_ Line, found bool) {
	var old Key
	_, keyErr := io.ReadFull(j.oldKeys, old[:])
	data, readErr := j.oldLines.ReadBytes('\n')
	line, err := parseLine(data)
	if cmp.Or(keyErr, readErr, err) != nil || old != key {
		return Line{}, false
	}
	j.lineBytes, j.keyBytes = j.lineBytes+int64(len(data)), j.keyBytes+int64(len(key))
	return line, true
}

// Add writes a line after those that were recalled.
func (j *Journal) Add(key Key, line []byte) error {
	if err := j.dropRest(); err != nil {
		return err
	}
	_, keyErr := j.keys.WriteAt(key[:], j.keyBytes)
	_, lineErr := j.lines.WriteAt(line, j.lineBytes)
	j.lineBytes, j.keyBytes = j.lineBytes+int64(len(line)), j.keyBytes+int64(len(key))
	return cmp.Or(keyErr, lineErr)
}

// dropRest waits for the first new line, so that a run that cannot start loses nothing.
func (j *Journal) dropRest() error {
	if j.oldLines == nil {
		return nil
	}
	j.oldLines, j.oldKeys = nil, nil
	return cmp.Or(j.lines.Truncate(j.lineBytes), j.keys.Truncate(j.keyBytes))
}

// Finish says that every text has its line.
func (j *Journal) Finish() error {
	if err := cmp.Or(j.dropRest(), j.lines.Sync()); err != nil {
		return err
	}
	if render := rendererOf(j.path); render != nil {
		if err := j.render(render); err != nil {
			return err
		}
		defer os.Remove(j.lines.Name())
	}
	return cmp.Or(j.lines.Close(), j.keys.Close(), os.Remove(j.keys.Name()))
}

func (j *Journal) render(render func(io.Writer, iter.Seq[Line]) error) error {
	file, err := os.Create(j.path)
	if err != nil {
		return err
	}
	var readErr error
	lines, out := bufio.NewReader(io.NewSectionReader(j.lines, 0, j.lineBytes)), bufio.NewWriter(file)
	err = render(out, func(yield func(Line) bool) {
		for {
			data, err := lines.ReadBytes('\n')
			if errors.Is(err, io.EOF) {
				return
			}
			line, parseErr := parseLine(data)
			if readErr = cmp.Or(err, parseErr); readErr != nil || !yield(line) {
				return
			}
		}
	})
	return cmp.Or(err, readErr, out.Flush(), file.Close())
}

// Close leaves the files for a later run, unless they were finished.
func (j *Journal) Close() {
	_ = errors.Join(j.lines.Close(), j.keys.Close(), j.lock.Close(), os.Remove(j.lock.Path())) // every write has been checked
}
