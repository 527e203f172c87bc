// Package native runs Llama-architecture models on the CPU, in Go, with int8 products.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"

	"github.com/edsrzf/mmap-go"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/hub"
	"github.com/inktrace/inktrace/services/scorer/internal/safetensors"
)

// Name is what users call this backend.
const Name = "native"

// The files that this backend needs.
const (
	ConfigFile  = "config.json"
	WeightsFile = "model.safetensors"
)

// Options say how a model is run.
type Options struct {
	// Threads is the number of cores to use. 0 means all.
	Threads int
	// CacheDir keeps the packed weights. Empty packs them at every start.
	CacheDir string
}

// Model is a loaded model. It implements backend.Backend.
type Model struct {
	config  config
	weights *weights
	threads int
	file    *os.File
	packed  mmap.MMap
	sibling *Model

	// Memory that is kept from one pass to the next.
	activations activations
	workers     []worker
}

// Check returns an error unless the ConfigFile in folder describes a model that this backend runs.
func Check(folder hub.Folder) error {
	_, err := readConfig(folder)
	return err
}

func readConfig(folder hub.Folder) (c config, err error) {
	data, err := os.ReadFile(folder.Path(ConfigFile))
	if err == nil {
		c, err = parseConfig(data)
	}
	if err != nil {
		return c, folder.Blame(ConfigFile, err)
	}
	return c, nil
}

// Open loads the model in folder.
func Open(folder hub.Folder, options Options) (*Model, error) {
	c, err := readConfig(folder)
	if err != nil {
		return nil, err
	}
	m := &Model{config: c, threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0))}
	for range m.threads {
		m.workers = append(m.workers, worker{Model: m})
	}
	if m.file, err = os.Open(folder.Path(WeightsFile)); err != nil {
		return nil, folder.Blame(WeightsFile, err)
	}
	if err := m.load(folder, options.CacheDir); err != nil {
		return nil, errors.Join(folder.Blame(WeightsFile, err), m.Close())
	}
	return m, nil
}

// load maps the packed weights, packing them first if no sound copy is cached.
func (m *Model) load(folder hub.Folder, cacheDir string) error {
	tensors, err := safetensors.Read(m.file)
	if err != nil {
		return err
	}
	if m.weights, err = findWeights(m.config, tensors); err != nil {
		return err
	}
	cache, err := newPackCache(cacheDir, m.file, m.config)
	if err != nil {
		return err
	}
	size := m.weights.size()
	if cacheDir != "" {
		if m.packed = cache.open(size); m.packed != nil {
			m.weights.use(m.packed)
			return nil
		}
	}

	if err := folder.Verify(WeightsFile); err != nil {
		return err
	}
	// Outside the heap, the weights do not count towards when the collector runs.
	if m.packed, err = mmap.MapRegion(nil, size, mmap.RDWR, mmap.ANON, 0); err != nil {
		return err
	}
	m.weights.use(m.packed)
	if err := m.pack(); err != nil {
		return err
	}
	if cacheDir != "" {
		if err := cache.save(m.packed); err != nil {
			slog.Warn("the packed weights could not be cached, so the next start will be slow too", "error", err)
		}
	}
	return nil
}

// Info describes the model.
func (m *Model) Info() backend.Info {
	c := m.config
	return backend.Info{
		Name: Name, Device: fmt.Sprintf("cpu %s, %d threads", kernel.Name(), m.threads),
		Vocabulary: c.Vocabulary, Layers: c.Layers, Hidden: c.Hidden, Context: c.Context,
		BatchTokens: max(2048, blockRows*m.threads),
	}
}

// Adopt makes sibling, which has as many threads, the model that cross-entropies come from.
// It is closed with m, even if it is refused.
func (m *Model) Adopt(sibling *Model) error {
	m.sibling = sibling
	for i := range m.workers {
		m.workers[i].twin = &sibling.workers[i]
	}
	if sibling.config.Vocabulary != m.config.Vocabulary || sibling.config.Context < min(m.config.Context, backend.Window) {
		return errors.New("it has another vocabulary or a shorter context")
	}
	return nil
}

// Close frees the model.
func (m *Model) Close() error {
	errs := []error{m.file.Close()}
	if m.packed != nil {
		errs = append(errs, m.packed.Unmap())
	}
	if m.sibling != nil {
		errs = append(errs, m.sibling.Close())
	}
	return errors.Join(errs...)
}
