// Package scorer is the service that runs a language model over texts. It knows
// nothing of detection.
package scorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/hub"
	"github.com/inktrace/inktrace/services/scorer/internal/native"
	"github.com/inktrace/inktrace/services/scorer/internal/queue"
	"github.com/inktrace/inktrace/services/scorer/internal/tokenizer"
	"github.com/inktrace/inktrace/services/scorer/internal/window"
)

// The defaults of Config.
const (
	DefaultModel   = "HuggingFaceTB/SmolLM2-135M-Instruct"
	DefaultBackend = native.Name
)

// windowSize is the most tokens that the model sees at once. An eighth of it is overlap.
const windowSize = 2048

// Config says which model to run, and how. Its zero value runs the default model.
type Config struct {
	// Model is a folder, or a Hugging Face name with an optional @revision.
	// Empty means DefaultModel.
	Model string
	// Backend is the engine. Empty means DefaultBackend.
	Backend string
	// Threads is the number of cores to use. 0 means all.
	Threads int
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
	queue     *queue.Queue
	info      *scorerv1.GetInfoResponse
}

// New loads the model, downloading it first if need be.
func New(ctx context.Context, config Config) (*Scorer, error) {
	if name := cmp.Or(config.Backend, DefaultBackend); name != native.Name {
		return nil, fmt.Errorf("there is no backend %q; the only one is %q", name, native.Name)
	}
	if config.Threads < 0 {
		return nil, errors.New("the number of threads cannot be negative")
	}
	folder, err := find(ctx, config)
	if err != nil {
		return nil, err
	}

	version, err := folder.Version(native.WeightsFile)
	if err != nil {
		return nil, folder.Blame(native.WeightsFile, err)
	}

	var words *tokenizer.Tokenizer
	var loading errgroup.Group
	loading.Go(func() (err error) {
		words, err = tokenizer.Load(folder)
		return err
	})
	model, err := native.Open(folder, native.Options{Threads: config.Threads, CacheDir: packedDir()})
	tokenizerErr := loading.Wait()
	if err != nil {
		return nil, err
	}
	if tokenizerErr == nil && words.Size > model.Info().Vocabulary {
		tokenizerErr = folder.Blame(tokenizer.File, errors.New("it has more tokens than the model"))
	}
	if tokenizerErr != nil {
		return nil, errors.Join(tokenizerErr, model.Close())
	}
	return assemble(folder.Name, version, words, model), nil
}

// find fetches the configuration first, so that no one waits for weights that cannot be used.
func find(ctx context.Context, config Config) (hub.Folder, error) {
	request := hub.Request{
		Model: cmp.Or(config.Model, DefaultModel), Files: []string{native.ConfigFile}, Optional: []string{tokenizer.ConfigFile},
		Repair: config.Repair, Progress: config.Progress,
	}
	folder, err := hub.Find(ctx, request)
	if err == nil {
		err = native.Check(folder)
	}
	if err != nil {
		return folder, err
	}
	request.Files = []string{tokenizer.File, tokenizer.ConfigFile, native.WeightsFile}
	return hub.Find(ctx, request)
}

// packedDir is where packed weights are cached, or empty if the user has no cache.
func packedDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "inktrace", "packed")
}

func assemble(name, version string, words *tokenizer.Tokenizer, model backend.Backend) *Scorer {
	info := model.Info()
	size := min(windowSize, info.Context)
	windows := window.Plan{Size: size, Overlap: size / 8, Prefix: words.Prefix}
	return &Scorer{
		tokenizer: words, windows: windows, queue: queue.New(model),
		info: &scorerv1.GetInfoResponse{Device: info.Device, Model: &scorerv1.Model{
			Name: name, Revision: version, Backend: info.Name,
			VocabularySize: uint32(info.Vocabulary), Layers: uint32(info.Layers), HiddenSize: uint32(info.Hidden),
			Window: uint32(windows.Size), Overlap: uint32(windows.Overlap), AddsBos: len(words.Prefix) > 0,
		}},
	}
}

// Register adds the service to a gRPC server.
func (s *Scorer) Register(server grpc.ServiceRegistrar) {
	scorerv1.RegisterScorerServiceServer(server, s)
}

// GetInfo implements the ScorerService.
func (s *Scorer) GetInfo(context.Context, *scorerv1.GetInfoRequest) (*scorerv1.GetInfoResponse, error) {
	return s.info, nil
}

// Close frees the model.
func (s *Scorer) Close() error { return s.queue.Close() }
