package h5io

import (
	"container/list"
	"encoding/binary"
	"sync"

	"github.com/h5filter/h5go/csrc"
)

const (
	defaultCacheBytes = 64 << 20
	// entryBytes is about what an entry takes beside its chunk.
	entryBytes = 320
)

// SetCacheSize sets how many bytes of decoded chunks the process keeps, and returns
// the previous size. The default is 64 MiB, and 0 keeps none.
//
// A [Read] of a [Region] that takes only parts of a few chunks keeps them, so that
// the next small read need not decode them again. A kept chunk is never stale,
// whichever handle or binding writes to the file.
func SetCacheSize(bytes int) (previous int) {
	decoded.mu.Lock()
	defer decoded.mu.Unlock()
	previous, decoded.limit = decoded.limit, max(bytes, 0)
	decoded.shrink()
	return previous
}

// A cacheEntry is a decoded chunk. It never changes, so readers use it without a lock.
type cacheEntry struct {
	key    cacheKey
	offset []uint64 // the chunk's position, as libhdf5 takes it
	// chunk is nil in an entry that only records that a large chunk was read once.
	chunk  []byte
	stored csrc.Chunk
	// Where the file can change, these tell whether it still has this chunk.
	stamp stamp
	sum   uint64
	// shape is the dataset's, from after the stamp was taken. To shrink a dataset into a
	// chunk rewrites or removes the chunk. So for as long as the entry is right, what
	// lies both in its chunk and in this shape is still in the dataset.
	shape []int
}

// matches reports whether a glance shows that the entry is still right.
func (e *cacheEntry) matches(now glance) bool {
	return now.size == e.stored.Size && e.stamp.still(now.stamp)
}

func (e *cacheEntry) size() int { return len(e.chunk) + entryBytes }

type cacheKey struct {
	record   *record
	position string
}

// positionKey spells a chunk's position as a key for a map.
func positionKey(position []int) string {
	key := make([]byte, 0, 32)
	for _, n := range position {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return string(key)
}

// A chunkCache holds entries, and drops those that were used longest ago.
type chunkCache struct {
	mu           sync.Mutex
	limit, bytes int
	byRecord     map[*record]map[string]*list.Element
	order        list.List // of *cacheEntry, the latest first
}

var decoded = chunkCache{limit: defaultCacheBytes, byRecord: map[*record]map[string]*list.Element{}}

func (c *chunkCache) capacity() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.limit
}

func (c *chunkCache) get(key cacheKey) *cacheEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byRecord[key.record][key.position]
	if element == nil {
		return nil
	}
	c.order.MoveToFront(element)
	return element.Value.(*cacheEntry)
}

func (c *chunkCache) put(entry *cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := entry.key
	if old := c.byRecord[key.record][key.position]; old != nil {
		c.remove(old)
	}
	if c.byRecord[key.record] == nil {
		c.byRecord[key.record] = map[string]*list.Element{}
	}
	c.byRecord[key.record][key.position] = c.order.PushFront(entry)
	c.bytes += entry.size()
	c.shrink()
}

// drop removes the entries of one dataset.
func (c *chunkCache) drop(r *record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, element := range c.byRecord[r] {
		c.remove(element)
	}
}

func (c *chunkCache) shrink() {
	for c.bytes > c.limit {
		c.remove(c.order.Back())
	}
}

func (c *chunkCache) remove(element *list.Element) {
	entry := c.order.Remove(element).(*cacheEntry)
	c.bytes -= entry.size()
	key := entry.key
	delete(c.byRecord[key.record], key.position)
	if len(c.byRecord[key.record]) == 0 {
		delete(c.byRecord, key.record)
	}
}
