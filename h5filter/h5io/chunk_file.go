package h5io

import (
	"errors"
	"io"
	"os"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/engine"
	"github.com/h5filter/h5go/internal/grid"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/writes"
)

// leastFileBytes is the size of a read's chunks from which a chunkFile repays opening it.
const leastFileBytes = 2 << 20

// A chunkFile lets workers read stored chunks from the disk themselves, and all at
// once. libhdf5 would read them one at a time, into another core's cache.
//
// It serves only a file that cannot change. Whatever is unusual is left to libhdf5.
type chunkFile struct {
	file   *os.File
	size   uint64       // of the file
	places []csrc.Place // for each tile
}

// openChunkFile returns the chunkFile for some tiles, which must be closed, or nil.
func (t *target) openChunkFile(tiles *grid.Tiling) *chunkFile {
	if !t.frozen() || tiles.Len() <= (leastFileBytes-1)/t.chunkBytes {
		return nil
	}
	var f chunkFile
	err := t.do(func(s *csrc.Scope) {
		if f.places = hdf.Places(s, t.id, t.info, tiles, t.chunkBytes); f.places != nil {
			// The Scope holds the file open, so the descriptor is still that file's.
			f.file = writes.DiskOf(s, s.FileOf(t.id)).Duplicate()
		}
	})
	if f.file == nil {
		return nil
	}
	status, statErr := f.file.Stat()
	if err != nil || statErr != nil || f.hasUserBlock() {
		f.close()
		return nil
	}
	f.size = uint64(status.Size())
	return &f
}

// hasUserBlock reports whether addresses may count from elsewhere than the file's start.
func (f *chunkFile) hasUserBlock() bool {
	var start [len(writes.Signature)]byte
	_, err := f.file.ReadAt(start[:], 0)
	return err != nil || string(start[:]) != writes.Signature
}

// close may be called on nil.
func (f *chunkFile) close() {
	if f != nil {
		_ = f.file.Close() // it was only read
	}
}

// placesOf returns the places of a batch's chunks. It returns nil if f is nil, or
// if one of them is not stored, is too large or does not lie in the file.
func (f *chunkFile) placesOf(b *batch) []csrc.Place {
	if f == nil {
		return nil
	}
	places := f.places[b.first:][:b.count]
	most := min(uint64(codec.Limit()), f.size)
	for _, place := range places {
		if place.Size == 0 || place.Size > most || place.Address > f.size-place.Size {
			return nil
		}
	}
	return places
}

// load reads chunks into the worker's memory, and describes them in list. With an
// error it returns the number of the chunk that it could not read.
func (f *chunkFile) load(w *engine.Worker, places []csrc.Place, list []csrc.Chunk) (stored csrc.Chunks, failed int, err error) {
	var total uint64
	for i, place := range places {
		list[i] = csrc.Chunk{Start: total, Size: place.Size, Mask: place.Mask}
		total += place.Size
	}
	stored = csrc.Chunks{List: list, Data: w.Scratch(storedBuffer, int(total))}
	for first := 0; first < len(places); {
		// Chunks that follow one another in the file take a single read.
		end := first + 1
		for end < len(places) && places[end].Address == places[end-1].Address+places[end-1].Size {
			end++
		}
		run := stored.Data[list[first].Start : list[end-1].Start+list[end-1].Size]
		if err := f.read(w, run, int64(places[first].Address)); err != nil {
			return stored, first, err
		}
		first = end
	}
	return stored, len(places), nil
}

// read fills dst from an address on. Idle workers help with a long one.
func (f *chunkFile) read(w *engine.Worker, dst []byte, address int64) (err error) {
	if len(dst) <= 2*shareBytes {
		_, err = f.file.ReadAt(dst, address)
	} else {
		err = shareParts(w, dst, 1, func(part []byte, first int) error {
			_, err := f.file.ReadAt(part, address+int64(first))
			return err
		})
	}
	if errors.Is(err, io.EOF) {
		return codec.Corruptf("the file was cut short while it was being read")
	}
	return err
}
