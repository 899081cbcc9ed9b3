package rest

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// MaxCached is how many bytes of answers a client keeps, to ask later whether they have changed.
const MaxCached = 32 << 20

type answer struct {
	body   []byte
	etag   string
	paging paging
}

// size counts something for the entry itself, so that empty answers cannot pile up either.
func (a answer) size() int { return cap(a.body) + len(a.etag) + len(a.paging.next) + 512 }

// A cache keeps the answers that were used last, by path.
type cache struct {
	mu      sync.Mutex
	answers *simplelru.LRU[string, answer]
	free    int
}

func newCache(bytes int) *cache {
	c := &cache{free: bytes}
	// It fails only for a size under 1.
	c.answers, _ = simplelru.NewLRU(math.MaxInt, func(_ string, gone answer) { c.free += gone.size() })
	return c
}

func (c *cache) get(path string) (answer, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.answers.Get(path)
}

func (c *cache) put(path string, fresh answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers.Remove(path)
	if fresh.etag == "" {
		return
	}
	c.answers.Add(path, fresh)
	c.free -= fresh.size()
	for c.free < 0 {
		c.answers.RemoveOldest()
	}
}
