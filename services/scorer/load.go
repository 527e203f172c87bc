package scorer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/hub"
	"github.com/inktrace/inktrace/services/scorer/internal/native"
	"github.com/inktrace/inktrace/services/scorer/internal/tokenizer"
)

// loaded is a model that is ready to run.
type loaded struct {
	name, version, sibling string
	tokenizer              *tokenizer.Tokenizer
	backend                backend.Backend
}

func load(ctx context.Context, name string, config Config) (*loaded, error) {
	folder, err := find(ctx, name, config)
	if err != nil {
		return nil, err
	}
	l := &loaded{name: folder.Name}
	if l.version, err = folder.Version(native.WeightsFile); err != nil {
		return nil, folder.Blame(native.WeightsFile, err)
	}

	var loading errgroup.Group
	loading.Go(func() (err error) {
		l.tokenizer, err = tokenizer.Load(folder)
		return err
	})
	l.backend, err = native.Open(folder, native.Options{Threads: config.Threads, CacheDir: packedDir()})
	tokenizerErr := loading.Wait()
	if err != nil {
		return nil, err
	}
	if tokenizerErr == nil && l.tokenizer.Size > l.backend.Info().Vocabulary {
		tokenizerErr = folder.Blame(tokenizer.File, errors.New("it has more tokens than the model"))
	}
	if tokenizerErr != nil {
		return nil, errors.Join(tokenizerErr, l.backend.Close())
	}
	return l, nil
}

// adopt loads the sibling model beside l.
func (l *loaded) adopt(ctx context.Context, config Config) error {
	sibling, err := load(ctx, config.Sibling, config)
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

// find fetches the configuration first, so that no one waits for weights that cannot be used.
func find(ctx context.Context, name string, config Config) (hub.Folder, error) {
	request := hub.Request{
		Model: name, Files: []string{native.ConfigFile}, Optional: []string{tokenizer.ConfigFile},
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
