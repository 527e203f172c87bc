package profile

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/calibration"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

//go:embed shipped
var shipped embed.FS

// Profile is a trained and calibrated method, with a scorer that it fits.
type Profile struct {
	method.Kind
	Method method.Method
	// Calibrations are by Setting. A formula that has no weights file has none.
	Calibrations map[string]calibration.Calibration
	Reader       *reading.Reader
	// ID identifies the weights and the calibration.
	ID string
}

// Setting names what else a calibration is bound to: the rewriter and the
// number of rewrites, or nothing for a method that uses none.
func (p *Profile) Setting(r *detectorv1.Rewriting) string {
	if p.Rewrites == 0 {
		return ""
	}
	return fmt.Sprintf("%d by %s", r.GetWanted(), cmp.Or(r.GetModel(), "an unnamed model"))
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

// Kinds lists the methods to use when none is named: the main ones, or those that the user has weights for.
func (l *Library) Kinds() []method.Kind {
	if l.files == nil {
		return method.Kinds[:method.MainKinds]
	}
	return slices.DeleteFunc(slices.Clone(method.Kinds), func(kind method.Kind) bool {
		return !slices.ContainsFunc(l.files, func(f *File) bool { return f.Method == kind.Name })
	})
}

// Bind returns the method's profile for the reader's model.
func (l *Library) Bind(kind method.Kind, reader *reading.Reader) (*Profile, error) {
	if kind.Sibling && reader.Model.GetSibling() == "" {
		return nil, wire.Errorf(wire.NotConfigured, "%s needs a second model; start the scorer with --sibling-model", kind.Name)
	}
	name := kind.Name
	p := &Profile{Kind: kind, Method: kind.New(reader.Model), Calibrations: map[string]calibration.Calibration{}, Reader: reader}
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
		if p.ID = f.id; kind.Rewrites == 0 {
			p.Calibrations[""] = f.Calibration
		}
		maps.Copy(p.Calibrations, f.ByRewriter)
		if json.Unmarshal(f.Weights, p.Method) != nil || !p.Method.Whole() {
			return nil, wire.Errorf(wire.ModelMismatch, "%v", f.damaged(errIncomplete))
		}
		return p, nil
	}
	// A formula still gives its score, unless the user has passed a calibration that is for another model.
	if p.Method.Whole() && (l.files == nil || len(others) == 0) {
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

// siblingTolerance is that for cross-entropies, which vary less.
const siblingTolerance = 0.15

func (f *File) fits(reader *reading.Reader) bool {
	return f.Window == reader.Model.GetWindow() && alike(f.Fingerprint, reader.Fingerprint, tolerance) &&
		(f.SiblingFingerprint == nil || alike(f.SiblingFingerprint, reader.SiblingFingerprint, siblingTolerance))
}

func alike(a, b []float32, tolerance float64) bool {
	if len(a) != len(b) {
		return false
	}
	var difference float64
	for i := range a {
		difference += math.Abs(float64(a[i] - b[i]))
	}
	return difference < tolerance*float64(len(a))
}
