package zstdframe

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
)

const (
	// A shorter or better compressed frame is decoded before a helper has started.
	leastSharedBytes  = 2 << 20
	leastSharedStored = 128 << 10

	// Only one goroutine writes at a time, so many more than this would mostly wait for it.
	maxSharers = 4
	// maxAhead is the most blocks that are prepared, and hold memory, at a time.
	maxAhead = 8
)

var (
	errNotShared = errors.New("the frame is not of a kind that is shared")
	errAbandoned = errors.New("another goroutine has panicked")
)

func worthSharing(out codec.Output, dst, src []byte) bool {
	return len(dst) >= leastSharedBytes && len(src) >= leastSharedStored && codec.MaySpread(out)
}

// decompressShared is Decompress on the idle workers that out offers. It fails for
// anything but one frame without a checksum. Its errors are not for users.
func decompressShared(out codec.Output, dst, src []byte) error {
	f, err := newSharedFrame(dst, src)
	if err != nil {
		return err
	}
	err = codec.Spread(out, maxSharers, func(int) error { return f.share() })
	return cmp.Or(err, f.finish())
}

// A sharedFrame is a frame that several goroutines decode.
//
// A match may reach into the block before, so the output is written in order, by one
// goroutine at a time. The others take later blocks and prepare them. A goroutine
// that is alone prepares nothing, and so does no more work than Decompress.
type sharedFrame struct {
	mu      sync.Mutex
	changed sync.Cond
	err     error

	// These say where the next block is taken from.
	rest     region
	heritage heritage
	ended    bool

	// The blocks from number written up to taken lie in a ring.
	blocks         [maxAhead]sharedBlock
	written, taken int
	writing        bool

	// These belong to the goroutine that is writing.
	writer *decoder
	dst    []byte
	pos    int
	// behind says that writer lacks the code or tables of some prepared blocks.
	behind bool
}

// A sharedBlock is a block on its way to the output.
type sharedBlock struct {
	block
	sections sections // if it is compressed
	heritage heritage

	writable bool
	// helper is nil unless the block was prepared. It holds the sequences and the literals.
	helper   *decoder
	literals []byte
}

func newSharedFrame(dst, src []byte) (*sharedFrame, error) {
	src = slices.Clip(src) // fast copies of raw literals may read up to the capacity
	h, err := readHeader(src)
	wrongSize := h.HasFCS && h.FrameContentSize != uint64(len(dst))
	if err != nil || wrongSize || h.Skippable || h.HasCheckSum || h.DictionaryID != 0 {
		return nil, errNotShared
	}
	f := &sharedFrame{dst: dst, rest: region{src, h.HeaderSize}, writer: decoders.Get().(*decoder)}
	f.changed.L = &f.mu
	f.writer.literals.reset()
	f.writer.sequences.reset()
	return f, nil
}

// finish checks, when all goroutines are done, that the frame was all of src and has filled dst.
func (f *sharedFrame) finish() error {
	decoders.Put(f.writer)
	if f.pos != len(f.dst) || f.rest.len() > 0 {
		return errNotShared
	}
	return nil
}

// share does whatever is to be done, until the rest is in other hands.
func (f *sharedFrame) share() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.changed.Broadcast() // nobody is to wait after the end, or after a failure
	for f.err == nil {
		switch {
		case f.oldest().writable && !f.writing:
			f.writeOldest()
		case f.ended:
			return nil
		case f.taken-f.written < maxAhead:
			f.err = f.take()
		default:
			f.changed.Wait()
		}
	}
	return f.err
}

// unlocked runs work without the lock, and records its failure.
func (f *sharedFrame) unlocked(work func() error) {
	err := errAbandoned // unless work returns
	f.mu.Unlock()
	defer func() {
		f.mu.Lock()
		f.err = cmp.Or(f.err, err)
	}()
	err = work()
}

// take adds the next block to the ring, and prepares it unless it can be written at once.
func (f *sharedFrame) take() (err error) {
	b := &f.blocks[f.taken%maxAhead]
	*b = sharedBlock{heritage: f.heritage}
	if b.block, f.rest, err = nextBlock(f.rest); err != nil {
		return err
	}
	mustWait := f.taken > f.written
	f.taken++
	f.ended = b.last
	if b.kind == kindCompressed {
		if b.sections, err = splitSections(b.body); err != nil {
			return err
		}
		f.heritage.add(&b.sections)
		if mustWait {
			f.unlocked(b.prepare)
		}
	}
	b.writable = true
	return f.err
}

func (b *sharedBlock) prepare() (err error) {
	b.helper = decoders.Get().(*decoder)
	if b.sections.inherits() {
		if err := b.helper.inherit(b.heritage); err != nil {
			return err
		}
	}
	b.literals, err = b.helper.prepare(&b.sections)
	return err
}

func (f *sharedFrame) oldest() *sharedBlock { return &f.blocks[f.written%maxAhead] }

func (f *sharedFrame) writeOldest() {
	b := f.oldest()
	f.writing = true
	f.unlocked(func() error { return f.write(b) })
	f.writing, b.writable = false, false
	f.written++
	// Waking a goroutine takes the writer's time, so it is done for several blocks at once.
	if f.taken-f.written <= maxAhead/2 {
		f.changed.Broadcast()
	}
}

// write adds a block to the output.
func (f *sharedFrame) write(b *sharedBlock) (err error) {
	d := f.writer
	if b.helper != nil {
		defer decoders.Put(b.helper)
		out := output{dst: f.dst[:min(f.pos+maxBlock, len(f.dst))], pos: f.pos, literals: b.literals}
		err = d.sequences.executeAll(&out, b.helper.list)
		f.pos, f.behind = out.pos, true
		return err
	}
	if f.behind && b.sections.inherits() {
		if err := d.inherit(b.heritage); err != nil {
			return err
		}
		f.behind = false
	}
	f.pos, err = d.block(f.dst, f.pos, b.block)
	return err
}
