package rewriter

import (
	"context"
	"crypto/sha256"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cache keeps recent rewrites, and lets callers share one that is on its way.
type cache struct {
	kept    *lru.Cache[cacheKey, string] // nil keeps none
	pending sync.Map                     // of cacheKey to a channel, which is closed when its attempt ends
}

type cacheKey struct {
	text  [sha256.Size]byte
	index int
}

func newCache(size int) *cache {
	kept, err := lru.New[cacheKey, string](size)
	if err != nil { // the size keeps none
		return &cache{}
	}
	return &cache{kept: kept}
}

// get returns a text's rewrite of that index, calling fetch if there is none. An empty one is not kept.
func (c *cache) get(ctx context.Context, text string, index int, fetch func() string) (rewrite string, cached bool) {
	if c.kept == nil {
		return fetch(), false
	}
	key, done := cacheKey{sha256.Sum256([]byte(text)), index}, make(chan struct{})
	// Each caller fetches under its own deadline, so one that leaves fails no other.
	for {
		other, busy := c.pending.LoadOrStore(key, done)
		if !busy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return "", false
		}
	}
	defer close(done)
	defer c.pending.Delete(key)

	if rewrite, cached = c.kept.Get(key); !cached {
		if rewrite = fetch(); rewrite != "" {
			c.kept.Add(key, rewrite)
		}
	}
	return rewrite, cached
}
