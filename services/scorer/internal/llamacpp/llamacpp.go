// Package llamacpp runs GGUF models on llama.cpp, which it loads at run time, without cgo.
package llamacpp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/gguf"
)

// Name is what users call this backend.
const Name = "llamacpp"

// The most tokens, and texts, in one pass. The logits of that many tokens exist at a time.
const cpuChunk, gpuChunk, mostSequences = 512, 1024, 64

// Model is a loaded model. It implements backend.Backend.
type Model struct {
	*library
	info           backend.Info
	threads, chunk int

	id             uintptr // for callbacks
	model, context uintptr
	batch          batch
	pass           pass
}

// FileError says that the model's file is at fault, and not the library or the device.
type FileError struct{ error }

func (e FileError) Unwrap() error { return e.error }

// Check returns an error unless the library can be loaded.
func Check(options backend.Options) error {
	_, err := loadLibrary(options.FindLibrary("llama"))
	return err
}

// Open loads a model from its files, of which the first has the given metadata.
func Open(paths []string, metadata gguf.Metadata, options backend.Options) (*Model, error) {
	l, err := loadLibrary(options.FindLibrary("llama"))
	if err != nil {
		return nil, err
	}
	size := func(key string) int { return metadata.Int(metadata.Text("general.architecture") + "." + key) }
	m := &Model{library: l, threads: options.Threads, chunk: cpuChunk, info: backend.Info{
		Name: Name, Device: fmt.Sprintf("cpu, %d threads", options.Threads), BatchTokens: backend.Window,
		Layers: size("block_count"), Hidden: size("embedding_length"), Context: size("context_length"),
	}}
	if causal, said := metadata[metadata.Text("general.architecture")+".attention.causal"].(bool); said && !causal {
		return nil, FileError{fmt.Errorf("a model that does not predict the next token is %w", errors.ErrUnsupported)}
	}

	devices := []uintptr{0} // a list that ends at once keeps every GPU out
	if options.GPU != nil {
		d, err := choose(l.gpus(), options.GPU)
		if err != nil {
			return nil, err
		}
		m.chunk, m.info.BatchTokens, m.info.Device, devices = gpuChunk, 4*backend.Window, d.name+", "+d.description, []uintptr{d.handle, 0}
		tokens, _ := metadata["tokenizer.ggml.tokens"].([]string)
		if err := options.GPU.CheckFit(m.needs(paths, size, max(len(tokens), size("vocab_size"))), d.free); err != nil {
			return nil, err
		}
	}
	if err := m.load(paths[0], devices); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// needs estimates the bytes of device memory: the weights, the keys and values in F16, the logits, and room to work.
func (m *Model) needs(paths []string, size func(string) int, vocabulary int) uint64 {
	headSize := cmp.Or(size("attention.key_length"), m.info.Hidden/max(size("attention.head_count"), 1))
	total := int64(2*2*backend.Window*m.info.Layers*size("attention.head_count_kv")*headSize + 4*m.chunk*vocabulary + 256<<20)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
	}
	return uint64(total)
}

func (m *Model) load(path string, devices []uintptr) error {
	onGPU := devices[0] != 0
	modelParams, params := m.modelDefaults(), m.contextDefaults()
	modelParams.Devices = &devices[0]
	if !onGPU {
		modelParams.GPULayers, params.OffloadOps, params.OffloadCache = 0, 0, 0
	}
	complaint() // an earlier one
	if m.model = m.loadModel(path, modelParams); m.model == 0 {
		return FileError{errors.New(complaint())}
	}
	m.info.Vocabulary = int(m.vocabularySize(m.vocabulary(m.model)))
	if err := m.info.Check(); err != nil {
		return FileError{err}
	}

	params.Tokens, params.Batch, params.MicroBatch, params.Sequences, params.Unified = backend.Window, uint32(m.chunk), uint32(m.chunk), mostSequences, 1
	params.Threads, params.BatchThreads = int32(m.threads), int32(m.threads)
	m.watch(&params)
	if m.context = m.newContext(m.model, params); m.context == 0 {
		return fmt.Errorf("llama.cpp cannot prepare to run the model: %s", complaint())
	}
	m.batch = m.newBatch(int32(m.chunk), 0, 1)

	// CUDA ends the process if its pool cannot grow, so on a GPU the largest pass comes now.
	trial := backend.Sequence{Tokens: make([]uint32, 2), From: 1, Layers: slices.Compact([]int{1, m.info.Layers})}
	if onGPU {
		trial.Tokens = make([]uint32, min(backend.Window, m.info.Context))
	}
	_, err := m.Run(backend.Batch{Sequences: []backend.Sequence{trial}})
	if errors.Is(err, errNoStates) {
		m.info.NoStates, err = true, nil
	}
	return err
}

// Info describes the model.
func (m *Model) Info() backend.Info { return m.info }

// Close frees the model.
func (m *Model) Close() error {
	if m.context != 0 {
		m.freeBatch(m.batch)
		m.freeContext(m.context)
	}
	if m.model != 0 {
		m.freeModel(m.model)
	}
	watched.Delete(m.id)
	return nil
}
