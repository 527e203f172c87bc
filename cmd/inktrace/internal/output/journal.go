// Package output writes verdicts to files.
package output

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Key identifies a text, with the settings that it is judged by.
type Key = [sha256.Size]byte

// Journal is a file with a line for each text, which a run that was killed can go on with.
//
// Until it is finished, a second file beside it has each line's key. A later run keeps the lines
// for as long as its own texts have the same keys, so it keeps none from other texts or settings.
type Journal struct {
	lines, keys *os.File
	lock        *flock.Flock

	// These read the earlier run's files, and are nil once it has no more to give.
	oldLines, oldKeys   *bufio.Reader
	lineBytes, keyBytes int64
}

// Files returns the paths that a journal at path writes to.
func Files(path string) []string { return []string{path, path + ".resume", path + ".lock"} }

// OpenJournal opens or creates the file.
func OpenJournal(path string) (j *Journal, err error) {
	files := Files(path)
	j = &Journal{lock: flock.New(files[2])}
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

// Recall returns the earlier run's next line, if that was for this key. Once it has returned nil, it must not be called again.
func (j *Journal) Recall(key Key) []byte {
	var old Key
	_, keyErr := io.ReadFull(j.oldKeys, old[:])
	line, lineErr := j.oldLines.ReadBytes('\n')
	// A machine that lost power may have left zeros.
	if keyErr != nil || lineErr != nil || old != key || bytes.IndexByte(line, 0) >= 0 {
		return nil
	}
	j.lineBytes, j.keyBytes = j.lineBytes+int64(len(line)), j.keyBytes+int64(len(key))
	return line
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
	return cmp.Or(j.dropRest(), j.lines.Sync(), j.lines.Close(), j.keys.Close(), os.Remove(j.keys.Name()))
}

// Close leaves the files for a later run, unless they were finished.
func (j *Journal) Close() {
	_ = errors.Join(j.lines.Close(), j.keys.Close(), j.lock.Close(), os.Remove(j.lock.Path())) // every write has been checked
}
