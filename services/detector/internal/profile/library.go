package profile

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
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
	return l.bind(kind, reader, false)
}

// Borrow is Bind for calibrating. If no file fits, it takes the weights of the model that behaves
// most alike, such as the same one in another precision, and none of their calibration.
func (l *Library) Borrow(kind method.Kind, reader *reading.Reader) (*Profile, error) {
	return l.bind(kind, reader, true)
}

func (l *Library) bind(kind method.Kind, reader *reading.Reader, borrow bool) (*Profile, error) {
	if err := kind.Check(reader.Model); err != nil {
		return nil, err
	}
	files, err := l.filesFor(kind.Name)
	if err != nil {
		return nil, err
	}
	p := &Profile{Kind: kind, Method: kind.New(reader.Model), Calibrations: map[string]calibration.Calibration{}, Reader: reader}
	isFormula := p.Method.Whole()
	slices.SortStableFunc(files, func(a, b *File) int {
		return cmp.Compare(distance(a.Fingerprint, reader.Fingerprint), distance(b.Fingerprint, reader.Fingerprint))
	})

	var others []string
	for _, f := range files {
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
	switch {
	case isFormula && (borrow || l.files == nil || len(files) == 0):
		return p, nil // it still gives its score, unless the user has passed another model's calibration
	case len(files) == 0:
		return nil, wire.Errorf(wire.ModelMismatch, "there are no weights for %s; %s", kind.Name, advice("train", kind))
	}
	command := "train"
	if isFormula || distance(files[0].Fingerprint, reader.Fingerprint) < borrowTolerance && json.Unmarshal(files[0].Weights, p.Method) == nil && p.Method.Whole() {
		if p.ID, command = files[0].id+"-borrowed", "calibrate"; borrow {
			return p, nil
		}
	}
	return nil, wire.Errorf(wire.ModelMismatch, "the weights and calibration for %s were made with %s, and the scorer's model %s behaves differently; %s",
		kind.Name, strings.Join(others, " and "), reader.Model.GetName(), advice(command, kind))
}

func advice(command string, kind method.Kind) string {
	return fmt.Sprintf("run `inktrace %s --method %s` with this --model, and pass the result as --weights", command, kind.Name)
}

// filesFor returns a method's. Shipped ones are unpacked only now, since unpacking them all would slow every start.
func (l *Library) filesFor(name string) ([]*File, error) {
	if l.files != nil {
		return slices.DeleteFunc(slices.Clone(l.files), func(f *File) bool { return f.Method != name }), nil
	}
	names, err := fs.Glob(shipped, "shipped/*."+name+extension)
	if err != nil {
		return nil, err
	}
	return parseAll(shipped, "", names)
}
