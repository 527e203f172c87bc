package backend

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/inktrace/inktrace/services/scorer/internal/gpu"
)

// Options say how a model is run.
type Options struct {
	// Threads is the number of cores to use, at least 1.
	Threads int
	// CacheDir keeps what is made from a model's weights. Empty makes it again at every start.
	CacheDir string
	// Library is the folder, or a file, of a backend's shared libraries. Empty searches the usual places.
	Library string
	// GPU is nil to run on the CPU.
	GPU *gpu.GPU
}

// FindLibrary returns the path of a shared library, or just its file name if the system is to look for it.
func (o Options) FindLibrary(name string) string {
	file, folders := "lib"+name+".so", []string{"/usr/local/lib"}
	switch runtime.GOOS {
	case "darwin":
		file, folders = "lib"+name+".dylib", append(folders, "/opt/homebrew/lib")
	case "windows":
		file, folders = name+".dll", nil
	}
	if o.Library != "" {
		if info, err := os.Stat(o.Library); err == nil && !info.IsDir() {
			return o.Library
		}
		return filepath.Join(o.Library, file)
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		folders = append([]string{filepath.Join(conda, "lib"), filepath.Join(conda, "Library", "bin")}, folders...)
	}
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder, file)); err == nil {
			return filepath.Join(folder, file)
		}
	}
	return file
}
