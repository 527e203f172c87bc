package profile

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

//go:embed shipped
var shipped embed.FS

// Profile is a trained and calibrated method, with a scorer that it fits.
type Profile struct {
	Name        string
	Method      method.Method
	Calibration calibration.Calibration
	Reader      *reading.Reader
	// ID identifies the weights and the calibration.
	ID string
}

// Library is the weights files that a detector may use.
type Library struct {
	files []*File // the user's, or nil for the shipped ones
}

// Open reads a weights file, or a folder of them. An empty path gives the shipped weights.
func Open(path string) (*Library, error) {
	if path == "" {
		return &Library{}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the weights: %w", err)
	}
	dir, names := filepath.Dir(path), []string{filepath.Base(path)}
	if info.IsDir() {
		dir = path
		if names, _ = fs.Glob(os.DirFS(dir), "*"+extension); len(names) == 0 {
			return nil, fmt.Errorf("%s holds no weights files (*%s); make them with `inktrace train`", dir, extension)
		}
	}
	files, err := parseAll(os.DirFS(dir), dir, names)
	return &Library{files}, err
}

func parseAll(system fs.FS, dir string, names []string) (files []*File, err error) {
	for _, name := range names {
		stored, err := system.Open(name)
		if err != nil {
			return nil, err
		}
		file, err := parse(filepath.Join(dir, name), stored)
		stored.Close()
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Methods lists those that the library has weights for, the most accurate first.
func (l *Library) Methods() []string {
	return slices.DeleteFunc(slices.Clone(method.Names), func(name string) bool {
		return l.files != nil && !slices.ContainsFunc(l.files, func(f *File) bool { return f.Method == name })
	})
}

// Bind returns the method's profile for the reader's model.
func (l *Library) Bind(name string, reader *reading.Reader) (*Profile, error) {
	if err := method.CheckName(name); err != nil {
		return nil, err
	}
	files := l.files
	if files == nil {
		// Only now, and only this method's, since unpacking them all would slow every start.
		names, err := fs.Glob(shipped, "shipped/*."+name+extension)
		if err == nil {
			files, err = parseAll(shipped, "", names)
		}
		if err != nil {
			return nil, err
		}
	}

	var others []string
	for _, f := range files {
		if f.Method != name {
			continue
		}
		if !f.fits(reader) {
			others = append(others, f.Model)
			continue
		}
		p := &Profile{Name: name, Method: method.New(name, reader.Model), Calibration: f.Calibration, Reader: reader, ID: f.id}
		if json.Unmarshal(f.Weights, p.Method) != nil || !p.Method.Whole() {
			return nil, wire.Errorf(wire.ModelMismatch, "%v", f.damaged(errIncomplete))
		}
		return p, nil
	}
	problem := fmt.Sprintf("there are no weights for %s", name)
	if len(others) > 0 {
		problem = fmt.Sprintf("the weights and calibration for %s were made with %s, and the scorer's model %s behaves differently",
			name, strings.Join(others, " and "), reader.Model.GetName())
	}
	return nil, wire.Errorf(wire.ModelMismatch, "%s; make some with `inktrace train --method %s` and this --model, and pass them with --weights", problem, name)
}

// tolerance is the mean difference in logprobs that still counts as the same
// model. 8-bit arithmetic differs by up to 0.15 between processors, and
// SmolLM2-135M differs from its Instruct twin by 0.63.
const tolerance = 0.3

func (f *File) fits(reader *reading.Reader) bool {
	if f.Window != reader.Model.GetWindow() || len(f.Fingerprint) != len(reader.Fingerprint) {
		return false
	}
	var difference float64
	for i, logprob := range reader.Fingerprint {
		difference += math.Abs(float64(logprob - f.Fingerprint[i]))
	}
	return difference < tolerance*float64(len(f.Fingerprint))
}
