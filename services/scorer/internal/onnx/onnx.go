// Package onnx runs exported causal models on ONNX Runtime.
//
// An export gives all its logits at once, and no hidden states. So its graph is cut
// as it is loaded: into a body that shows each layer's output, and the output layer.
package onnx

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/hub"
)

// Name is what users call this backend.
const Name = "onnx"

// Model is a loaded model. It implements backend.Backend.
type Model struct {
	// Files hold its graph and its weights.
	Files []string

	info    backend.Info
	options backend.Options
	// headSize is for keys and values whose shape the graph leaves open.
	headSize int64
	folder   string // of the weights
	// body gives each layer's output and then the head's input, and half those of the first layers.
	body, head *session
	half       func() (*session, error) // made when it is first needed, since it holds weights of its own
	sessions   []*session
}

// Open loads the graph in a file of folder. The config.json beside it gives the model's sizes.
func Open(ctx context.Context, folder hub.Folder, file, configFile string, options backend.Options) (*Model, error) {
	m := &Model{options: options}
	if err := m.readConfig(folder.Path(configFile)); err != nil {
		return nil, folder.Blame(configFile, err)
	}
	content, err := mapFile(folder.Path(file))
	if err != nil {
		return nil, folder.Blame(file, err)
	}
	defer func() { _ = content.Unmap() }()
	g, err := parseGraph(slices.Clip(content), path.Base(file))
	if err != nil {
		return nil, folder.Blame(file, err)
	}
	if err := m.findWeights(ctx, g, folder, file); err != nil {
		return nil, err
	}
	if err := m.start(g); err != nil {
		if _, isDevice := errors.AsType[deviceError](err); !isDevice {
			err = folder.Blame(file, err)
		}
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// deviceError says that the GPU is at fault, and not the file.
type deviceError struct{ error }

func (m *Model) readConfig(path string) error {
	var c struct {
		Vocabulary int `json:"vocab_size"`
		Hidden     int `json:"hidden_size"`
		Layers     int `json:"num_hidden_layers"`
		Heads      int `json:"num_attention_heads"`
		HeadSize   int `json:"head_dim"`
		Context    int `json:"max_position_embeddings"`
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	m.headSize = int64(cmp.Or(c.HeadSize, c.Hidden/max(c.Heads, 1)))
	m.info = backend.Info{
		Name: Name, Device: fmt.Sprintf("cpu, %d threads", m.options.Threads), BatchTokens: 1, // texts run one by one
		Vocabulary: c.Vocabulary, Layers: c.Layers, Hidden: c.Hidden, Context: c.Context,
	}
	return cmp.Or(err, m.info.Check())
}

func mapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		return nil, errDamaged
	}
	return mmap.Map(file, mmap.RDONLY, 0)
}

// findWeights fetches the files that the graph refers to, and checks that they fit the GPU.
// The runtime follows no link out of a folder, and the hub's cache is all links, so they are resolved here.
func (m *Model) findWeights(ctx context.Context, g *graph, folder hub.Folder, file string) error {
	resolved := map[string]string{path.Base(file): ""}
	g.relocate(func(name string) string {
		resolved[name] = ""
		return name
	})
	var size uint64
	for _, name := range slices.Sorted(maps.Keys(resolved)) {
		inFolder := path.Join(path.Dir(file), name)
		if err := folder.Fetch(ctx, inFolder); err != nil {
			return err
		}
		target, err := filepath.EvalSymlinks(folder.Path(inFolder))
		if err != nil {
			return folder.Blame(inFolder, err)
		}
		if info, err := os.Stat(target); err == nil {
			size += uint64(info.Size())
		}
		m.Files, m.folder = append(m.Files, inFolder), cmp.Or(m.folder, filepath.Dir(target))
		if resolved[name], err = filepath.Rel(m.folder, target); err != nil {
			return folder.Blame(inFolder, err)
		}
	}
	g.relocate(func(name string) string { return resolved[name] })

	if m.options.GPU == nil {
		return nil
	}
	m.info.Device = "CUDA, GPU " + m.options.GPU.Selector
	// Attention's scores for a whole window take most of the room to work.
	return m.options.GPU.CheckFit(size+uint64(3*4*backend.Window*backend.Window*int64(m.info.Hidden)/max(m.headSize, 1)), 0)
}

func (m *Model) start(g *graph) (err error) {
	headInput, element, err := g.findHead(m.info.Vocabulary)
	if err != nil {
		return err
	}
	states := g.findStates(m.info.Layers)
	if m.info.NoStates = states == nil; states != nil {
		half := g.cut(states[:(len(states)+1)/2], "", 0)
		m.half = sync.OnceValues(func() (*session, error) { return m.open(half) })
	}
	if m.body, err = m.open(g.cut(append(states, headInput), "", 0)); err != nil {
		return err
	}
	if m.head, err = m.open(g.cut([]string{logitsName}, headInput, element)); err != nil {
		return err
	}
	trial := backend.Sequence{Tokens: make([]uint32, 2), From: 1}
	if states != nil {
		trial.Layers = []int{1}
	}
	_, err = m.Run(backend.Batch{Sequences: []backend.Sequence{trial}})
	return err
}

func (m *Model) open(p part) (*session, error) {
	s, err := newSession(p, m.folder, m.options)
	if err == nil {
		m.sessions = append(m.sessions, s)
	}
	return s, err
}

// Info describes the model.
func (m *Model) Info() backend.Info { return m.info }

// Close frees the model.
func (m *Model) Close() (err error) {
	for _, s := range m.sessions {
		err = errors.Join(err, s.close())
	}
	return err
}
