package scorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
	"github.com/inktrace/inktrace/services/scorer/internal/gpu"
	"github.com/inktrace/inktrace/services/scorer/internal/hub"
	"github.com/inktrace/inktrace/services/scorer/internal/llamacpp"
	"github.com/inktrace/inktrace/services/scorer/internal/native"
	"github.com/inktrace/inktrace/services/scorer/internal/onnx"
	"github.com/inktrace/inktrace/services/scorer/internal/tokenizer"
)

// loaded is a model that is ready to run, or is on its way there.
type loaded struct {
	name, version, sibling string
	tokenizer              *tokenizer.Tokenizer
	backend                backend.Backend

	options backend.Options
	folder  hub.Folder
	file    string   // the one that the user named, if any
	weights []string // the files that they came from
}

// backendOf names the backend for a model's file, by its extension.
var backendOf = map[string]string{".gguf": llamacpp.Name, ".onnx": onnx.Name}

// engine returns the backend to use, or why the configuration cannot work.
func (c Config) engine() (string, error) {
	_, file := hub.SplitFile(c.Model)
	needed := backendOf[strings.ToLower(path.Ext(file))]
	name := cmp.Or(c.Backend, needed, native.Name)
	if c.Backend == "" && needed == "" && c.GPU != "" {
		name = llamacpp.Name
	}
	switch {
	case name != native.Name && name != llamacpp.Name && name != onnx.Name:
		return "", fmt.Errorf("there is no backend %q; choose from native, llamacpp and onnx", name)
	case file != "" && needed == "":
		return "", fmt.Errorf("the model %s is neither a folder, a .gguf file nor an .onnx file; check --model", c.Model)
	case file != "" && name != needed:
		return "", fmt.Errorf("%s needs --backend %s", file, needed)
	case name == native.Name && c.GPU != "":
		return "", errors.New("the native backend runs only on the CPU; with --gpu, use --backend llamacpp or onnx")
	case name != native.Name && c.Sibling != "":
		return "", errors.New("only the native backend runs a sibling model, which binoculars needs")
	case c.Threads < 0:
		return "", errors.New("the number of threads cannot be negative")
	}
	return name, nil
}

func (c Config) options() (options backend.Options, err error) {
	options = backend.Options{Threads: cmp.Or(c.Threads, runtime.GOMAXPROCS(0)), CacheDir: packedDir(), Library: c.Library}
	if c.GPU != "" {
		options.GPU, err = gpu.Pin(c.GPU)
	}
	return options, err
}

// packedDir is where what is made from weights is cached, or empty if the user has no cache.
func packedDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "inktrace", "packed")
}

func load(ctx context.Context, config Config) (*loaded, error) {
	engine, err := config.engine()
	if err != nil {
		return nil, err
	}
	l := &loaded{}
	if l.options, err = config.options(); err != nil {
		return nil, err
	}
	// A missing library is found before any download.
	open := l.openNative
	switch engine {
	case llamacpp.Name:
		open, err = l.openLlamaCpp, llamacpp.Check(l.options)
	case onnx.Name:
		open, err = l.openONNX, onnx.Check(l.options)
	}
	if err != nil {
		return nil, err
	}

	request := hub.Request{Repair: config.Repair, Progress: config.Progress}
	request.Model, l.file = hub.SplitFile(config.Model)
	request.Files = []string{cmp.Or(l.file, checkpoint.ConfigFile)}
	if l.folder, err = hub.Find(ctx, request); err != nil {
		return nil, err
	}
	if err = open(ctx); err == nil {
		err = l.identify()
	}
	if err != nil && l.backend != nil {
		err = errors.Join(err, l.backend.Close())
	}
	return l, err
}

func (l *loaded) identify() (err error) {
	if l.tokenizer.Size > l.backend.Info().Vocabulary {
		return l.folder.Blame(cmp.Or(l.file, tokenizer.File), errors.New("its tokenizer has more tokens than the model"))
	}
	l.name = path.Join(l.folder.Name, l.file)
	l.version, err = l.folder.Version(l.weights)
	return err
}

// adopt loads the sibling model beside l.
func (l *loaded) adopt(ctx context.Context, config Config) error {
	config.Model = config.Sibling
	sibling, err := load(ctx, config)
	if err != nil {
		return err
	}
	l.sibling = sibling.name + "@" + sibling.version
	err = l.backend.(*native.Model).Adopt(sibling.backend.(*native.Model))
	if err == nil && !l.tokenizer.Equal(sibling.tokenizer) {
		err = errors.New("it has another tokenizer")
	}
	if err != nil {
		return fmt.Errorf("%s cannot be the sibling of %s: %w; check --sibling-model", sibling.name, l.name, err)
	}
	return nil
}
