package scorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
	"github.com/inktrace/inktrace/services/scorer/internal/gguf"
	"github.com/inktrace/inktrace/services/scorer/internal/llamacpp"
	"github.com/inktrace/inktrace/services/scorer/internal/native"
	"github.com/inktrace/inktrace/services/scorer/internal/onnx"
	"github.com/inktrace/inktrace/services/scorer/internal/tokenizer"
)

func (l *loaded) openNative(ctx context.Context) error {
	c, err := checkpoint.Open(ctx, l.folder)
	if err != nil {
		return err
	}
	l.weights = c.Files
	return l.besideTokenizer(ctx, func() error { return l.keep(native.Open(c, l.options)) })
}

func (l *loaded) openLlamaCpp(ctx context.Context) error {
	if l.file != "" {
		return l.openGGUF(ctx)
	}
	c, err := checkpoint.Open(ctx, l.folder)
	if err != nil {
		return err
	}
	defer c.Close()
	l.weights = c.Files
	return l.besideTokenizer(ctx, func() error {
		converted, metadata, err := llamacpp.Convert(c, l.options.CacheDir)
		if err != nil {
			return err
		}
		err = l.keep(llamacpp.Open([]string{converted}, metadata, l.options))
		if _, damaged := errors.AsType[llamacpp.FileError](err); damaged {
			return errors.Join(fmt.Errorf("llama.cpp cannot load the converted model, which the next start makes again: %w", err), os.Remove(converted))
		}
		return err
	})
}

// firstSplit is in the name of the first file of a model that has several.
var firstSplit = regexp.MustCompile(`-00001(-of-\d{5}\.gguf)$`)

func (l *loaded) openGGUF(ctx context.Context) error {
	metadata, err := gguf.Read(l.folder.Path(l.file))
	if err == nil {
		l.tokenizer, err = tokenizer.FromGGUF(metadata)
	}
	if err != nil {
		return l.folder.Blame(l.file, err)
	}
	var paths []string
	for split := range max(metadata.Int("split.count"), 1) {
		file := firstSplit.ReplaceAllString(l.file, fmt.Sprintf("-%05d$1", split+1))
		l.weights, paths = append(l.weights, file), append(paths, l.folder.Path(file))
	}
	if err := l.folder.Fetch(ctx, l.weights...); err != nil {
		return err
	}
	err = l.keep(llamacpp.Open(paths, metadata, l.options))
	if _, damaged := errors.AsType[llamacpp.FileError](err); damaged {
		return l.folder.Blame(l.file, err)
	}
	return err
}

func (l *loaded) openONNX(ctx context.Context) error {
	if l.file == "" {
		for _, usual := range []string{"model.onnx", "onnx/model.onnx"} {
			if err := l.folder.FetchIfAny(ctx, usual); err != nil {
				return err
			}
			if l.folder.Has(usual) {
				l.file = usual
				break
			}
		}
		if l.file == "" {
			return fmt.Errorf("%s has no model.onnx; export one with `optimum-cli export onnx`, and give it as --model", l.folder.Name)
		}
	}
	// The hub's exports lie in a folder below the other files.
	dir := path.Dir(l.file)
	if err := l.folder.FetchIfAny(ctx, path.Join(dir, tokenizer.File)); err != nil {
		return err
	}
	if !l.folder.Has(path.Join(dir, tokenizer.File)) && filepath.Base(l.folder.Path(dir)) == "onnx" {
		dir = path.Join(dir, "..")
	}
	config := path.Join(dir, checkpoint.ConfigFile)
	if err := l.folder.Fetch(ctx, config); err != nil {
		return err
	}
	var err error
	if l.tokenizer, err = tokenizer.Load(ctx, l.folder, dir); err != nil {
		return err
	}
	model, err := onnx.Open(ctx, l.folder, l.file, config, l.options)
	if err == nil {
		l.backend, l.weights = model, model.Files
	}
	return err
}

// besideTokenizer does work while the tokenizer is loaded.
func (l *loaded) besideTokenizer(ctx context.Context, work func() error) error {
	var loading errgroup.Group
	loading.Go(func() (err error) {
		l.tokenizer, err = tokenizer.Load(ctx, l.folder, ".")
		return err
	})
	return cmp.Or(work(), loading.Wait())
}

func (l *loaded) keep(model backend.Backend, err error) error {
	if err == nil {
		l.backend = model
	}
	return err
}
