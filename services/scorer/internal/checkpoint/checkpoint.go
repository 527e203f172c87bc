// Package checkpoint reads a model as transformers saves it: config.json, and safetensors in one file or in shards.
package checkpoint

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/inktrace/inktrace/services/scorer/internal/hub"
	"github.com/inktrace/inktrace/services/scorer/internal/safetensors"
)

const (
	// ConfigFile describes the model.
	ConfigFile = "config.json"
	// Embeddings is the name of the tensor with a row for each token.
	Embeddings = "model.embed_tokens.weight"
)

const (
	weightsFile = "model.safetensors"
	indexFile   = "model.safetensors.index.json"
)

// Checkpoint is an open model.
type Checkpoint struct {
	Config
	// Files hold its weights.
	Files []string

	folder hub.Folder
	opened []*os.File
	shards []*safetensors.File
}

// Open reads the configuration before it fetches the weights, so that no one waits for those that cannot be used.
func Open(ctx context.Context, folder hub.Folder) (*Checkpoint, error) {
	c := &Checkpoint{folder: folder}
	data, err := os.ReadFile(folder.Path(ConfigFile))
	if err == nil {
		c.Config, err = parseConfig(data)
	}
	if err != nil {
		return nil, folder.Blame(ConfigFile, err)
	}
	if c.Files, err = findFiles(ctx, folder); err != nil {
		return nil, err
	}
	if err := folder.Fetch(ctx, c.Files...); err != nil {
		return nil, err
	}
	for _, name := range c.Files {
		if err := c.open(name); err != nil {
			return nil, errors.Join(folder.Blame(name, err), c.Close())
		}
	}
	return c, nil
}

func findFiles(ctx context.Context, folder hub.Folder) ([]string, error) {
	if !folder.Has(weightsFile) {
		if err := folder.FetchIfAny(ctx, indexFile); err != nil {
			return nil, err
		}
	}
	if folder.Has(weightsFile) || !folder.Has(indexFile) {
		return []string{weightsFile}, nil
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	data, err := os.ReadFile(folder.Path(indexFile))
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err == nil && len(index.Shards) == 0 {
		err = errors.New("it names no shards")
	}
	if err != nil {
		return nil, folder.Blame(indexFile, err)
	}
	return slices.Compact(slices.Sorted(maps.Values(index.Shards))), nil
}

func (c *Checkpoint) open(name string) error {
	file, err := os.Open(c.folder.Path(name))
	if err != nil {
		return err
	}
	shard, err := safetensors.Read(file)
	c.opened, c.shards = append(c.opened, file), append(c.shards, shard)
	return err
}

// Tensor finds a tensor, which must have the given shape.
func (c *Checkpoint) Tensor(name string, shape ...int) (safetensors.Tensor, error) {
	at := max(slices.IndexFunc(c.shards, func(f *safetensors.File) bool { return f.Has(name) }), 0)
	tensor, err := c.shards[at].Tensor(name, shape...)
	if err != nil {
		return tensor, c.folder.Blame(c.Files[at], err)
	}
	return tensor, nil
}

// Head returns the name of the output layer's weights.
func (c *Checkpoint) Head() string {
	const own = "lm_head.weight"
	if c.Tied && !slices.ContainsFunc(c.shards, func(f *safetensors.File) bool { return f.Has(own) }) {
		return Embeddings
	}
	return own
}

// Blame says that err came from reading a tensor's values.
func (c *Checkpoint) Blame(err error) error {
	if len(c.Files) > 1 {
		return c.folder.Blame("model-*.safetensors", err)
	}
	return c.folder.Blame(c.Files[0], err)
}

// Verify checks the weights against their hashes, where those are known.
func (c *Checkpoint) Verify() error {
	for _, name := range c.Files {
		if err := c.folder.Verify(name); err != nil {
			return c.folder.Blame(name, err)
		}
	}
	return nil
}

// Identity is for caching what is made from the weights. The place names them, and the stamp changes with them.
func (c *Checkpoint) Identity() (place string, stamp [sha256.Size]byte, err error) {
	state := fmt.Append(nil, c.Config)
	for _, file := range c.opened {
		info, err := file.Stat()
		if err != nil {
			return "", stamp, err
		}
		state = fmt.Append(state, info.Size(), info.ModTime().UnixNano())
	}
	place, err = filepath.Abs(c.opened[0].Name())
	return place, sha256.Sum256(state), err
}

// Close closes the files.
func (c *Checkpoint) Close() (err error) {
	for _, file := range c.opened {
		err = errors.Join(err, file.Close())
	}
	return err
}
