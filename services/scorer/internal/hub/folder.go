package hub

import (
	"crypto/sha1" // git, and so the hub, names small files by SHA-1
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/inktrace/inktrace/internal/wire"
)

// Folder holds a model's files.
type Folder struct {
	Dir string
	// Name is the model's on the hub, or else the folder's.
	Name string
	// Revision is the hub's commit. It is empty for a local folder.
	Revision string

	origin *repository
}

// Path returns where a file of the model is.
func (f Folder) Path(file string) string { return filepath.Join(f.Dir, file) }

// Has reports whether a file of the model is on disk.
func (f Folder) Has(file string) bool { return exists(f.Path(file)) }

// Blame wraps err with the file that caused it and what to do next.
func (f Folder) Blame(file string, err error) error {
	err = wire.WithoutPath(err)
	next := "copy the file again, or choose another model with --model"
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		next = "choose another model with --model"
	case f.Revision != "":
		next = "run `inktrace pull` with this --model to check and mend it"
	}
	return fmt.Errorf("cannot use %s: %w; %s", f.Path(file), err, next)
}

var (
	hashPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	errDamaged  = errors.New("it is damaged: its contents do not match their hash")
)

// Verify checks a file against its hash. The cache links each file to a blob
// that is named by that hash; for any other file none is known.
func (f Folder) Verify(file string) error {
	blob, err := filepath.EvalSymlinks(f.Path(file))
	if err != nil || !hashPattern.MatchString(filepath.Base(blob)) {
		return err
	}
	return verify(blob, filepath.Base(blob))
}

// Version tells one set of weights from another: it is the revision, or for a
// local folder a hash of samples from all over the given files.
func (f Folder) Version(files []string) (string, error) {
	if f.Revision != "" {
		return f.Revision, nil
	}
	hash := sha256.New()
	for _, file := range files {
		if err := sample(hash, f.Path(file)); err != nil {
			return "", f.Blame(file, err)
		}
	}
	return fmt.Sprintf("local-%.6x", hash.Sum(nil)), nil
}

func sample(to io.Writer, path string) error {
	weights, err := os.Open(path)
	if err != nil {
		return err
	}
	defer weights.Close()
	size, err := weights.Seek(0, io.SeekEnd)
	const samples, sampleBytes = 512, 512
	for i := int64(0); i < samples && err == nil; i++ {
		_, err = io.Copy(to, io.NewSectionReader(weights, size*i/samples, sampleBytes))
	}
	return err
}

// verify checks a file against a SHA-256, or against a git blob's SHA-1.
func verify(path, want string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if len(want) == hex.EncodedLen(sha1.Size) {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", info.Size())
	}
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != want {
		return errDamaged
	}
	return nil
}
