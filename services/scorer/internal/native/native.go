// Package native runs Llama and Qwen models on the CPU, in Go, with int8 products.
package native

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/edsrzf/mmap-go"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
)

// Name is what users call this backend.
const Name = "native"

// Model is a loaded model. It implements backend.Backend.
type Model struct {
	config  config
	weights *weights
	threads int
	source  *checkpoint.Checkpoint
	packed  mmap.MMap
	sibling *Model

	// Memory that is kept from one pass to the next.
	spare []activations // a pass that interrupts another needs its own
	// cos and sin have a row for each position in a sequence.
	cos, sin kernel.Matrix
	workers  []worker
}

// Open loads a checkpoint, which it closes with the model, or at once if it fails.
func Open(source *checkpoint.Checkpoint, options backend.Options) (*Model, error) {
	m := &Model{config: config{source.Config}, threads: options.Threads, source: source}
	for range m.threads {
		m.workers = append(m.workers, worker{Model: m})
	}
	if err := m.load(options.CacheDir); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// load maps the packed weights, packing them first if no sound copy is cached.
func (m *Model) load(cacheDir string) (err error) {
	if m.weights, err = findWeights(m.config, m.source); err != nil {
		return err
	}
	cache, err := newPackCache(cacheDir, m.source)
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

	if err := m.source.Verify(); err != nil {
		return err
	}
	// Outside the heap, the weights do not count towards when the collector runs.
	if m.packed, err = mmap.MapRegion(nil, size, mmap.RDWR, mmap.ANON, 0); err != nil {
		return err
	}
	m.weights.use(m.packed)
	if err := m.pack(); err != nil {
		return m.source.Blame(err)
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
	info := m.config.Info()
	info.Name, info.Device, info.BatchTokens = Name, fmt.Sprintf("cpu %s, %d threads", kernel.Name(), m.threads), max(2048, blockRows*m.threads)
	return info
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
	errs := []error{m.source.Close()}
	if m.packed != nil {
		errs = append(errs, m.packed.Unmap())
	}
	if m.sibling != nil {
		errs = append(errs, m.sibling.Close())
	}
	return errors.Join(errs...)
}
