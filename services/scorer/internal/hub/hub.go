// Package hub finds a model's files: in a local folder, in the standard Hugging
// Face cache, or by downloading them into that cache.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"
)

// pinned holds the revisions that the shipped weights were trained with.
var pinned = map[string]string{
	"HuggingFaceTB/SmolLM2-135M":          "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
	"HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
	"HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
}

var (
	namePattern   = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?$`)
	filePattern   = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)/([\w./-]+\.(?:gguf|onnx))(@\w[\w.-]*)?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// Request names a model and the files that are needed of it.
type Request struct {
	// Model is a folder, or owner/name with an optional @revision.
	Model string
	// Files are fetched at once. There must be at least one.
	Files []string
	// Repair checks the files already on disk too, and replaces damaged ones.
	Repair bool
	// Progress, if set, is told how much of a file has arrived.
	Progress func(file string, done, total int64)
}

// Find returns the folder that holds the model. It uses the network only for files that are not on disk.
func Find(ctx context.Context, request Request) (Folder, error) {
	if info, err := os.Stat(request.Model); err == nil && info.IsDir() {
		dir, err := filepath.Abs(request.Model)
		return Folder{Dir: dir, Name: filepath.Base(dir)}, err
	}
	match := namePattern.FindStringSubmatch(request.Model)
	if match == nil {
		return Folder{}, fmt.Errorf("the model %q is neither a folder nor a Hugging Face name such as owner/name; check --model", request.Model)
	}
	settings, err := readSettings()
	if err != nil {
		return Folder{}, err
	}
	r := repository{Request: request, settings: settings, name: match[1]}
	commit, err := r.resolve(ctx, cmp.Or(match[2], pinned[r.name], "main"))
	if err != nil {
		return Folder{}, r.explain(ctx, err)
	}
	folder := Folder{Dir: r.path("snapshots", commit), Name: r.name, Revision: commit, origin: &r}
	return folder, folder.Fetch(ctx, request.Files...)
}

// SplitFile divides a model that names one file into what Find takes, and that file. For any other the file is empty.
func SplitFile(model string) (folder, file string) {
	info, err := os.Stat(model)
	if match := filePattern.FindStringSubmatch(model); err != nil && match != nil && !exists(filepath.Dir(match[1])) {
		return match[1] + match[3], match[2]
	}
	if extension := strings.ToLower(filepath.Ext(model)); err == nil && !info.IsDir() || err != nil && (extension == ".gguf" || extension == ".onnx") {
		return filepath.Dir(model), filepath.Base(model)
	}
	return model, ""
}

// Fetch downloads those of files that are not on disk. A local folder has all that it ever will.
func (f Folder) Fetch(ctx context.Context, files ...string) error {
	for _, file := range files {
		if err := f.fetch(ctx, file, false); err != nil {
			return err
		}
	}
	return nil
}

// FetchIfAny is Fetch for a file that the model need not have.
func (f Folder) FetchIfAny(ctx context.Context, file string) error { return f.fetch(ctx, file, true) }

func (f Folder) fetch(ctx context.Context, file string, optional bool) error {
	r := f.origin
	if r == nil {
		return nil
	}
	if !filepath.IsLocal(file) { // its name came from another of the model's files
		return fmt.Errorf("the model %s refers to %q, which is outside it", f.Name, file)
	}
	absent := r.path(".no_exist", f.Revision, file)
	if f.Has(file) && (!r.Repair || f.Verify(file) == nil) || optional && exists(absent) {
		return nil
	}
	err := r.fetch(ctx, f, file)
	if optional && errors.Is(err, errNotFound) {
		err = writeFile(absent, "")
	}
	if err != nil {
		return r.explain(ctx, fmt.Errorf("%s: %w", file, err))
	}
	return nil
}

// repository is one model in the cache and on the hub.
type repository struct {
	Request
	settings
	name string
}

func (r repository) cacheName() string { return "models--" + strings.ReplaceAll(r.name, "/", "--") }

func (r repository) path(parts ...string) string {
	return filepath.Join(r.cache, r.cacheName(), filepath.Join(parts...))
}

func (r repository) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("the model %s is not on disk and could not be downloaded: %w; "+
		"run `inktrace pull` with this --model and a network, or give --model a folder that holds the model", r.Model, err)
}

// resolve returns the commit of a revision. A branch stays where it was first found.
func (r repository) resolve(ctx context.Context, revision string) (string, error) {
	if commitPattern.MatchString(revision) {
		return revision, nil
	}
	ref := r.path("refs", revision)
	if known, _ := os.ReadFile(ref); commitPattern.Match(known) {
		return string(known), nil
	}
	remote, err := r.describe(ctx, revision, r.Files[0])
	if err != nil {
		return "", err
	}
	return remote.commit, writeFile(ref, remote.commit)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func makeParent(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) } // the cache is shared, and umask decides

func writeFile(path, content string) error {
	if err := makeParent(path); err != nil {
		return err
	}
	return cmp.Or(atomic.WriteFile(path, strings.NewReader(content)), os.Chmod(path, 0o644))
}
