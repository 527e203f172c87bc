// Package profile stores a method's trained weights with their calibration, and
// binds them to the model that they were made with.
package profile

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/method"
)

const (
	format = "inktrace-weights"
	// version must rise, with a migration, whenever stored weights or scores
	// would mean something else: a change to normalising, features or spans.
	version   = 1
	extension = ".json.gz"
	// maxBytes is far more than the weights for any model take.
	maxBytes = 128 << 20
)

// File is a weights file: JSON inside gzip, whose checksum shows any damage.
type File struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Method  string `json:"method"`
	// Model is for messages. Window and Fingerprint decide which model the file fits.
	Model       string    `json:"model"`
	Window      uint32    `json:"window"`
	Fingerprint []float32 `json:"fingerprint"`
	// SiblingFingerprint decides too, for a method that uses the sibling model.
	SiblingFingerprint []float32               `json:"sibling_fingerprint,omitempty"`
	Calibration        calibration.Calibration `json:"calibration"`
	// ByRewriter takes the place of Calibration for a method that uses rewrites.
	ByRewriter map[string]calibration.Calibration `json:"by_rewriter,omitempty"`
	Weights    json.RawMessage                    `json:"weights"`

	path, id string
}

func parse(path string, stored io.Reader) (*File, error) {
	f := &File{path: path}
	unzipped, err := gzip.NewReader(stored)
	if err != nil {
		return nil, f.damaged(err)
	}
	data, err := io.ReadAll(io.LimitReader(unzipped, maxBytes))
	if err != nil {
		return nil, f.damaged(err)
	}
	err = json.Unmarshal(data, f)
	switch {
	case f.Format == format && f.Version > version:
		return nil, fmt.Errorf("the weights file %s has version %d, and needs a newer inktrace", path, f.Version)
	case err != nil:
		return nil, f.damaged(err)
	case f.Format != format || f.Version < 1 || !f.valid():
		return nil, f.damaged(errIncomplete)
	}
	hash := sha256.Sum256(data)
	f.id = fmt.Sprintf("%s-%x", f.Method, hash[:6])
	return f, nil
}

func (f *File) valid() bool {
	kinds, err := method.Find(f.Method)
	if err != nil {
		return false
	}
	for _, c := range f.ByRewriter {
		if !c.Valid() {
			return false
		}
	}
	return kinds[0].Rewrites > 0 || f.Calibration.Valid()
}

var errIncomplete = errors.New("parts of it are missing or wrong")

func (f *File) damaged(cause error) error {
	return fmt.Errorf("%s is damaged or is not a weights file (%w); copy it again, or make it with `inktrace train`", f.path, cause)
}

// Save writes the profile into dir and returns its path. The file is replaced whole or not at all.
func (p *Profile) Save(dir string) (path string, err error) {
	f := File{
		Format: format, Version: version, Method: p.Name,
		Model: p.Reader.Model.GetName(), Window: p.Reader.Model.GetWindow(), Fingerprint: p.Reader.Fingerprint,
	}
	if p.Sibling {
		f.SiblingFingerprint = p.Reader.SiblingFingerprint
	}
	if p.Rewrites > 0 {
		f.ByRewriter = p.Calibrations
	} else {
		f.Calibration = p.Calibrations[""]
	}
	if f.Weights, err = json.Marshal(p.Method); err != nil {
		return "", err
	}
	var stored bytes.Buffer
	zipped := gzip.NewWriter(&stored)
	if err := errors.Join(json.NewEncoder(zipped).Encode(f), zipped.Close(), os.MkdirAll(dir, 0o750)); err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(f.Model)+"."+f.Method+extension)
	// A server that runs as another user must be able to read it.
	return path, cmp.Or(atomic.WriteFile(path, &stored), os.Chmod(path, 0o644))
}
