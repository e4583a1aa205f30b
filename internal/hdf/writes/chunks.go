package writes

import (
	"bytes"
	"math"
	"slices"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf"
)

// A Chunk is one chunk on its way into a file.
type Chunk struct {
	Offset []uint64
	Data   []byte
	Mask   uint32
	// Old is what the file held when Data was made from it, or nil if Data does
	// not depend on the file.
	Old *Old
}

// Old is a chunk as it was stored. Data is empty if it had never been written.
type Old struct {
	Data []byte
	Mask uint32
}

// A ChunkWriter stores the chunks of a filtered dataset, around the faults of
// H5Dwrite_chunk. Its methods must run within a Step.
type ChunkWriter struct {
	file       *File
	ds         csrc.ID
	info       *hdf.Dataset
	chunkBytes int
	// probe is the offset of a chunk, not the first, that is safe to look up.
	probe, origin []uint64
	// single says that the dataset can never have a second chunk. What libhdf5
	// remembers of a new chunk is then undefined.
	single bool
	// misremembered is the chunk that was written last. libhdf5 remembers its last
	// lookup, and a direct write leaves the previous mask in that memory.
	misremembered []uint64
	scratch       csrc.Chunks
}

// NewChunkWriter returns the ChunkWriter of a dataset, or nil if its index has no
// room for a second chunk and so cannot be made to forget the first.
func (f *File) NewChunkWriter(s *csrc.Scope, ds csrc.ID, info *hdf.Dataset, chunkBytes int) *ChunkWriter {
	d := longerThanChunk(info.Shape, info.Chunk)
	if d < 0 {
		d = longerThanChunk(info.MaxShape, info.Chunk)
	}
	if d < 0 && s.FixedIndex(ds) { // only there is a lookup past the maximum shape unsafe
		return nil
	}
	single := d < 0
	d = max(d, 0)
	probe := make([]uint64, len(info.Chunk))
	probe[d] = uint64(info.Chunk[d])
	return &ChunkWriter{file: f, ds: ds, info: info, chunkBytes: chunkBytes, probe: probe, origin: make([]uint64, len(probe)), single: single}
}

// longerThanChunk returns the first dimension of shape that is longer than a chunk, or -1.
func longerThanChunk(shape, chunk []int) int {
	for d, size := range shape {
		if size == csrc.Unlimited || size > chunk[d] {
			return d
		}
	}
	return -1
}

// Need returns what storing the chunks adds to the file at most.
func (w *ChunkWriter) Need(chunks []Chunk) Need {
	need := Need{Chunks: len(chunks)}
	for _, chunk := range chunks {
		need.Bytes += int64(len(chunk.Data))
		if w.info.AllocatesAhead {
			need.Bytes += int64(w.chunkBytes)
		}
	}
	return need
}

// unchanged reports whether the file still holds what a chunk was made from.
func (w *ChunkWriter) unchanged(s *csrc.Scope, chunk Chunk) bool {
	if chunk.Old == nil {
		return true
	}
	now := w.read(s, chunk.Offset)
	return bytes.Equal(now.Data, chunk.Old.Data) && now.Mask == chunk.Old.Mask
}

func (w *ChunkWriter) read(s *csrc.Scope, offset []uint64) Old {
	w.scratch.Reset()
	w.scratch.List = append(w.scratch.List, csrc.Chunk{})
	s.ReadChunks(w.ds, offset, &w.scratch, 0, math.MaxInt)
	if s.Err() != nil {
		return Old{}
	}
	return Old{Data: w.scratch.Bytes(0), Mask: w.scratch.List[0].Mask}
}

// Write stores chunks in order. It returns how many it stored, and whether it
// replaced any. If it stops early without failing the Scope, someone else has
// changed the next chunk since it was read.
func (w *ChunkWriter) Write(s *csrc.Scope, chunks []Chunk) (stored int, replaced bool) {
	defer w.forget(s)
	for _, chunk := range chunks {
		before := s.StoredSize(w.ds, chunk.Offset)
		if !w.unchanged(s, chunk) || s.Err() != nil {
			break
		}
		replaced = replaced || before > 0
		w.writeOne(s, chunk, before)
		if s.Err() != nil {
			break
		}
		stored++
	}
	return stored, replaced
}

// zeros holds the bytes of stubs.
var zeros [2]byte

// writeOne stores a chunk over one of before bytes.
func (w *ChunkWriter) writeOne(s *csrc.Scope, chunk Chunk, before uint64) {
	// 1.10.5 remembers a chunk's old address and size too, and not only its mask.
	remembersAll := s.Library().Before(1, 10, 6)

	stubbed := w.needsStub(s, chunk, before)
	if stubbed {
		stub := zeros[:1]
		if len(chunk.Data) == len(stub) {
			stub = zeros[:2]
		}
		w.put(s, chunk.Offset, 0, stub)
		if remembersAll {
			w.forget(s)
		}
	}
	w.put(s, chunk.Offset, chunk.Mask, chunk.Data)

	switch {
	case s.Err() == nil && before == 0 && chunk.Mask == 0 && !stubbed && !w.single && !remembersAll:
		w.misremembered = nil // for a new chunk libhdf5 remembers mask 0
	case before > 0 && csrc.IsSystemFailure(s.Err()):
		// libhdf5 has freed the old chunk's space, but its index still points there.
		w.file.lose(s.Err())
		w.forget(s)
		if !stubbed && chunk.Old != nil {
			_ = s.Despite(func() { w.put(s, chunk.Offset, chunk.Old.Mask, chunk.Old.Data) })
		}
	}
}

// needsStub reports whether a chunk of another size must go before this one.
// libhdf5 gives a chunk new space, and records its mask, only if its size changes.
func (w *ChunkWriter) needsStub(s *csrc.Scope, chunk Chunk, before uint64) bool {
	// An index may refuse the size of a chunk that is this many times too large.
	const refusedGrowth = 256
	sameSize := before == uint64(len(chunk.Data))
	switch {
	case before == 0:
		// The first write may store every chunk as fill values, this one too.
		return w.info.AllocatesAhead
	case chunk.Old == nil:
		// Without the stub a failed write could leave a mix of old and new bytes
		// that decodes. But a refusal of the size should lose nothing.
		return sameSize || len(chunk.Data)/refusedGrowth < w.chunkBytes
	case !sameSize:
		return false
	case chunk.Mask != chunk.Old.Mask:
		return true
	case chunk.Mask == w.info.AllSkipped():
		return false // the elements that stay are written over themselves
	default:
		return s.AccessOf(s.FileOf(w.ds)).SWMR // a reader must not meet half of the new bytes
	}
}

func (w *ChunkWriter) put(s *csrc.Scope, offset []uint64, mask uint32, data []byte) {
	if s.Err() == nil {
		w.misremembered = offset
		s.WriteChunk(w.ds, offset, mask, data)
	}
}

// forget displaces the chunk that libhdf5 may remember wrongly, even after a failure.
func (w *ChunkWriter) forget(s *csrc.Scope) {
	if w.misremembered != nil {
		s.Fail(s.Despite(func() { w.lookUpAnother(s, w.misremembered) }))
		w.misremembered = nil
	}
}

// lookUpAnother has libhdf5 look up any chunk but the one at offset. One that is in
// the chunk cache must be read: asking for its size would make no lookup.
func (w *ChunkWriter) lookUpAnother(s *csrc.Scope, offset []uint64) {
	other := w.origin
	outside := false
	if slices.Equal(offset, other) {
		other = w.probe
		outside = !w.probeInside(s)
	}
	size := s.StoredSize(w.ds, other)
	switch {
	case outside: // it cannot be read, and is not in the cache
	case size == 0:
		s.LookUpUnwritten(w.ds, other)
	default:
		w.read(s, other)
	}
}

func (w *ChunkWriter) probeInside(s *csrc.Scope) bool {
	shape, _ := s.DatasetExtent(w.ds)
	if s.Err() != nil {
		return false
	}
	for d, offset := range w.probe {
		if offset >= uint64(shape[d]) {
			return false
		}
	}
	return true
}
