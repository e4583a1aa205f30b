package blockwise

import (
	"sync"

	"github.com/h5filter/h5go/internal/codec"
)

// An Encoder compresses blocks. Encode may run on several goroutines at once,
// for ranges that do not overlap.
type Encoder interface {
	// Room returns the bytes that Encode may overwrite for the blocks before end,
	// when it is given all of them. No range needs more than its share of that.
	Room(end int) int
	// Encode writes the blocks one after another at the start of dst, and returns
	// their length.
	Encode(dst []byte, blocks Range) int
}

// Pack writes count blocks one after another at the start of dst, and returns
// their length. The blocks hold blockBytes of plain data each, and dst holds
// encoder.Room(count) bytes.
func Pack[E Encoder](out codec.Output, dst []byte, count, blockBytes int, encoder E) (int, error) {
	blocks := Range{End: count}
	perTask := blocksPerTask(blockBytes)
	if blocks.tasks(perTask) <= 1 {
		return encoder.Encode(dst, blocks), nil
	}
	return packTasks(out, dst, blocks, perTask, encoder)
}

func packTasks[E Encoder](out codec.Output, dst []byte, blocks Range, perTask int, encoder E) (int, error) {
	p := &packer{dst: dst, finished: make([][]byte, blocks.tasks(perTask))}
	err := codec.Spread(out, len(p.finished), func(i int) error {
		task := blocks.task(i, perTask)
		start := p.begin(i, encoder.Room(task.First))
		end := encoder.Room(task.End)
		n := encoder.Encode(dst[start:end:end], task)
		p.finish(i, dst[start:start+n])
		return nil
	})
	return p.packed, err
}

// A packer joins the results of tasks that may finish in any order.
//
// A task cannot know where its result belongs until all those before it have
// finished. So it writes where the result would start if nothing had shrunk, and
// the result is moved down later. Tasks that run in order are never moved.
type packer struct {
	mu       sync.Mutex
	dst      []byte
	finished [][]byte // each task's result, once it has one
	next     int      // the first task whose result is not in its place
	packed   int      // the length of the results before that one
}

// begin returns where task i writes: in its final place if that is known, and
// otherwise at spare.
func (p *packer) begin(i, spare int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i == p.next {
		return p.packed
	}
	return spare
}

// finish records a task's result, and moves every result whose place is now known.
func (p *packer) finish(i int, result []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished[i] = result
	for p.next < len(p.finished) && p.finished[p.next] != nil {
		// Copying a slice onto itself costs nothing.
		p.packed += copy(p.dst[p.packed:], p.finished[p.next])
		p.next++
	}
}
