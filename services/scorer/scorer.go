// Package scorer is the service that runs a language model over texts. It knows
// nothing of detection.
package scorer

import (
	"cmp"
	"context"
	"errors"
	"math"

	"go.opentelemetry.io/otel/metric"
	"google.golang.org/grpc"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/gpu"
	"github.com/inktrace/inktrace/services/scorer/internal/queue"
	"github.com/inktrace/inktrace/services/scorer/internal/tokenizer"
	"github.com/inktrace/inktrace/services/scorer/internal/window"
)

const (
	// DefaultModel is run unless Config names another.
	DefaultModel = "HuggingFaceTB/SmolLM2-135M-Instruct"
	// DefaultSibling is the model that it was tuned from.
	DefaultSibling = "HuggingFaceTB/SmolLM2-135M"
)

// Config says which model to run, and how. Its zero value runs the default model.
type Config struct {
	// Model is a folder, a .gguf or .onnx file, or a Hugging Face name with an optional /file and @revision.
	// Empty means DefaultModel.
	Model string
	// Sibling is a second model with the same tokenizer, for cross-entropies. Empty means none.
	Sibling string
	// Backend is native, llamacpp or onnx. Empty means the one for the model's file, or else native, or with a GPU llamacpp.
	Backend string
	// Library is the folder of the backend's shared libraries. Empty searches the usual places.
	Library string
	// GPU is an index, a UUID, or llama.cpp's name for a device. Empty means the CPU.
	GPU string
	// Threads is the number of cores to use. 0 means all.
	Threads int
	// MaxQueuedTokens is how many may wait for the model, or be in it. 0 means eight passes' worth, and less than 0 no limit.
	MaxQueuedTokens int
	// Repair checks a downloaded model against its hashes again, and replaces damaged files.
	Repair bool
	// Progress is told how much of a file has been downloaded. Nil reports nothing.
	Progress func(file string, done, total int64)
}

// Scorer implements the ScorerService.
type Scorer struct {
	scorerv1.UnimplementedScorerServiceServer

	tokenizer *tokenizer.Tokenizer
	windows   window.Plan
	gate      *admission.Gate
	queue     *queue.Queue
	info      *scorerv1.GetInfoResponse
	card      *gpu.Card // nil without a GPU that NVML knows
	observed  metric.Registration
}

// New loads the model, downloading it first if need be.
func New(ctx context.Context, config Config) (*Scorer, error) {
	config.Model = cmp.Or(config.Model, DefaultModel)
	model, err := load(ctx, config)
	if err != nil {
		return nil, err
	}
	if config.Sibling != "" {
		if err := model.adopt(ctx, config); err != nil {
			return nil, errors.Join(err, model.backend.Close())
		}
	}
	return assemble(model, config.MaxQueuedTokens)
}

func assemble(model *loaded, maxQueued int) (s *Scorer, err error) {
	info, words := model.backend.Info(), model.tokenizer
	size := min(backend.Window, info.Context)
	windows := window.Plan{Size: size, Overlap: size / 8, Prefix: words.Prefix}
	if maxQueued = cmp.Or(maxQueued, 8*max(info.BatchTokens, backend.Window)); maxQueued < 0 {
		maxQueued = math.MaxInt
	}
	s = &Scorer{
		gate:      admission.NewGate("scorer", maxQueued, "queued tokens"),
		tokenizer: words, windows: windows, queue: queue.New(model.backend),
		info: &scorerv1.GetInfoResponse{Device: info.Device, Model: &scorerv1.Model{
			Name: model.name, Revision: model.version, Sibling: model.sibling, Backend: info.Name,
			VocabularySize: uint32(info.Vocabulary), Layers: uint32(info.Layers), HiddenSize: uint32(info.Hidden),
			Window: uint32(windows.Size), Overlap: uint32(windows.Overlap), AddsBos: len(words.Prefix) > 0, NoStates: info.NoStates,
		}},
	}
	if pinned := model.options.GPU; pinned != nil && pinned.Card != nil {
		s.card = pinned.Card
	}
	s.observed, err = s.observe()
	return s, err
}

// Register adds the service to a gRPC server.
func (s *Scorer) Register(server grpc.ServiceRegistrar) {
	scorerv1.RegisterScorerServiceServer(server, s)
}

// Warm scores a text, so that the first caller does not wait for weights to be read from disk.
func (s *Scorer) Warm(ctx context.Context) error {
	_, err := s.run(ctx, backend.Sequence{Tokens: make([]uint32, 16), From: 1}, backend.Depth{Sibling: s.info.GetModel().GetSibling() != ""})
	return err
}

// GetInfo implements the ScorerService.
func (s *Scorer) GetInfo(context.Context, *scorerv1.GetInfoRequest) (*scorerv1.GetInfoResponse, error) {
	return s.info, nil
}

// Close frees the model.
func (s *Scorer) Close() error { return errors.Join(s.observed.Unregister(), s.queue.Close()) }
