package changes

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/planboard-dev/planboard/internal/review/patch"
)

const maxKeptBytes = 64 << 20

// kept has the patches that were read last. A key names rows as they were stored, so nothing here can go stale.
var kept = newCache(maxKeptBytes)

type cache struct {
	mu      sync.Mutex
	patches *simplelru.LRU[string, sized]
	room    int
}

type sized struct {
	patch *patch.Patch
	bytes int
}

func newCache(room int) *cache {
	c := &cache{room: room}
	c.patches, _ = simplelru.NewLRU(math.MaxInt, func(_ string, old sized) { c.room += old.bytes }) // fails only for a size below 1
	return c
}

// get returns a patch, and reads it if it is not kept. read also says how many bytes the patch was read from. Callers
// that miss together each read it: one of them may hold a plan's lock, and must not wait for another's connection.
func (c *cache) get(key string, read func() (*patch.Patch, int, error)) (*patch.Patch, error) {
	c.mu.Lock()
	found, ok := c.patches.Get(key)
	c.mu.Unlock()
	if ok {
		return found.patch, nil
	}
	p, bytes, err := read()
	if err != nil {
		return nil, err
	}
	c.add(key, sized{p, bytes + p.Size()})
	return p, nil
}

func (c *cache) add(key string, entry sized) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.patches.Remove(key)
	c.patches.Add(key, entry)
	for c.room -= entry.bytes; c.room < 0; {
		c.patches.RemoveOldest()
	}
}

func (c *cache) sizeOf(key string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, _ := c.patches.Peek(key)
	return found.bytes
}
