package h5io_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// encoded returns data as one chunk of a dataset with that pipeline.
func encoded(t *testing.T, spec string, data []byte) []byte {
	ds := create[byte](t, h5io.Layout{Shape: []int{len(data)}, Stages: stages(t, spec)})
	OK(t, h5io.Write(t.Context(), ds, data))
	chunk, err := h5io.ReadChunk(ds, []int{0})
	OK(t, err)
	return chunk.Data
}

// plant stores bytes as a chunk, as another program might.
func plant(t *testing.T, ds h5filter.Handle, start int, data []byte) {
	WriteChunk(t, ds, []int{start}, 0, data)
	ReadChunk(t, ds, 1<<20) // or libhdf5 remembers the old chunk
}

func TestUnfilteredChunksOfTheWrongSize(t *testing.T) {
	const chunk = 160
	for name, c := range map[string]struct {
		chunks int
		sizes  map[int]int
	}{
		"short":                 {3, map[int]int{1: 40}},
		"long":                  {3, map[int]int{1: 1 << 20}},
		"the errors cancel out": {3, map[int]int{1: 40, 2: 280}},
		"one among many":        {500, map[int]int{1: 159}},
	} {
		t.Run(name, func(t *testing.T) {
			file, _ := File(t, false)
			ds := Spec{Shape: []int{c.chunks * chunk}, Chunk: []int{chunk}}.Create(t, file, "d")
			for i := range c.chunks {
				size, wrong := c.sizes[i]
				if !wrong {
					size = chunk
				}
				WriteChunk(t, ds, []int{i * chunk}, 0, Noise(size, 1))
			}
			err := h5io.Read(t.Context(), ds, make([]byte, c.chunks*chunk))
			Fails(t, err, h5filter.ErrCorrupt, fmt.Sprint(c.sizes[1], " bytes"))
			names(t, err, 0, chunk)
			_, err = h5io.ReadChunk(ds, []int{chunk})
			Fails(t, err, h5filter.ErrCorrupt)
			Fails(t, h5io.Write(t.Context(), ds, []byte{1}, region(2*chunk-1, 1)), h5filter.ErrCorrupt)
			holds(t, ds, Noise(chunk, 1), region(0, chunk))
		})
	}
}

func TestShortChunkOnEachPath(t *testing.T) {
	for _, spec := range []string{"deflate", "shuffle|deflate", "fletcher32", "shuffle", "zstd", "deflate|zstd"} {
		t.Run(spec, func(t *testing.T) {
			ds := create[byte](t, h5io.Layout{Shape: []int{8192}, Chunk: []int{4096}, Stages: stages(t, spec)})
			OK(t, h5io.Write(t.Context(), ds, Noise(8192, 1)))
			holds(t, ds, Noise(8192, 1)) // what has passed once must not pass for good
			plant(t, ds, 4096, encoded(t, spec, Noise(10, 1)))
			eachPath(t, func(t *testing.T, path h5io.Option) {
				Fails(t, h5io.Read(t.Context(), ds, make([]byte, 8192), path), h5filter.ErrCorrupt, "[4096]")
				Fails(t, h5io.Read(t.Context(), ds, make([]byte, 1), region(5000, 1), path), h5filter.ErrCorrupt)
			})
		})
	}
}

func TestLastChunkMayEndAtTheEdge(t *testing.T) {
	data := Noise(10, 1)
	for _, spec := range []string{"deflate", "zstd", "shuffle|lz4|fletcher32", "none"} {
		t.Run(spec, func(t *testing.T) {
			file, _ := File(t, false)
			ds := Spec{Shape: []int{10}, MaxShape: []int{20}, Chunk: []int{8}, Stages: stages(t, spec)}.Create(t, file, "d")
			WriteChunk(t, ds, []int{0}, 0, encoded(t, spec, data[:8]))
			plant(t, ds, 8, encoded(t, spec, data[8:]))
			if spec == "none" && !Library(t).Before(2, 1, 0) { // it refuses such a chunk itself
				Fails(t, h5io.Read(t.Context(), ds, make([]byte, 10)), h5filter.ErrCorrupt, "[8]")
				return
			}
			holds(t, ds, data)
			holds(t, ds, data[9:], region(9, 1))
			holds(t, ds, []uint16{uint16(data[8]), uint16(data[9])}, region(8, 2))
			if spec == "none" {
				return
			}
			OK(t, h5io.Write(t.Context(), ds, []byte{7}, region(9, 1)))
			holds(t, ds, []byte{data[8], 7}, region(8, 2))
			plant(t, ds, 8, encoded(t, spec, data[9:]))
			eachPath(t, func(t *testing.T, path h5io.Option) {
				Fails(t, h5io.Read(t.Context(), ds, make([]byte, 10), path), h5filter.ErrCorrupt, "[8]")
			})
		})
	}
}

// virtualOver creates the dataset "virtual", which has the rows of a source twice.
func virtualOver(t *testing.T, file h5filter.Handle, sourceFile, source string, size int) ID {
	return Spec{Shape: []int{2, size}, Tune: func(list ID) {
		for row := range 2 {
			space := New(t, "H5Screate_simple", 2, []int{2, size}, nil)
			Must(t, "H5Sselect_hyperslab", space, 0, []int{row, 0}, nil, []int{1, size}, nil)
			Must(t, "H5Pset_virtual", list, space, sourceFile, source, New(t, "H5Screate_simple", 1, []int{size}, nil))
		}
	}}.Create(t, file, "virtual")
}

func TestShortChunkInTheSourceOfAVirtualDataset(t *testing.T) {
	// After creating a virtual dataset, 1.10.5 gives every new file the latest format.
	if !testenv.Isolated(t) {
		return
	}
	data := Noise(8192, 1)
	for _, spec := range []string{"zstd", "deflate", "none"} {
		for _, sameFile := range []bool{true, false} {
			t.Run(fmt.Sprint(spec, sameFile), func(t *testing.T) {
				file, path := File(t, false)
				ds := Spec{Shape: []int{8192}, Chunk: []int{4096}, Stages: stages(t, spec)}.Create(t, file, "d")
				OK(t, h5io.Write(t.Context(), ds, data[:4096], region(0, 4096)))
				WriteChunk(t, ds, []int{4096}, 0, encoded(t, spec, data[:10]))
				Must(t, "H5Dclose", ds)
				sourceFile, holder := ".", h5filter.Handle(file)
				if !sameFile {
					Must(t, "H5Fclose", file)
					other, err := h5io.Create(filepath.Join(filepath.Dir(path), "virtual.h5"))
					OK(t, err)
					t.Cleanup(func() { OK(t, other.Close()) })
					sourceFile, holder = filepath.Base(path), other
				}
				virtual := virtualOver(t, holder, sourceFile, "d", 8192)
				Fails(t, h5io.Read(t.Context(), virtual, make([]byte, 2*8192)), h5filter.ErrCorrupt)
				holds(t, virtual, data[100:4096], h5io.Region([]int{1, 100}, []int{1, 3996}))
			})
		}
	}
}

func TestVirtualDatasetNamesAMissingFilter(t *testing.T) {
	if !testenv.Isolated(t, "HDF5_PLUGIN_PRELOAD=::") {
		return
	}
	file, path := newFile(t)
	OK(t, h5io.Write(t.Context(), createIn[byte](t, file, h5io.Layout{Shape: []int{8}, Stages: stages(t, "zstd")}), Noise(8, 1)))
	Must(t, "H5Dclose", virtualOver(t, file, ".", "d", 8))
	OK(t, file.Close())
	OK(t, h5filter.Unregister(zstd.ID))
	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	virtual, err := h5io.OpenDataset(file, "virtual")
	OK(t, err)
	Fails(t, h5io.Read(t.Context(), virtual, make([]byte, 16)), h5filter.ErrUnknownFilter, "32015")
}

// counted registers a filter that counts the chunks that it decodes.
func counted(t *testing.T) ([]h5filter.Stage, *atomic.Int64) {
	var decodes atomic.Int64
	return probe(t, Invert, func(c *h5filter.Chunk) ([]byte, error) {
		decodes.Add(1)
		return Invert(c)
	}), &decodes
}

func TestChecksDoNotDecodeTwiceOnEveryCall(t *testing.T) {
	list, decodes := counted(t)
	file, path := newFile(t)
	data := Noise(4000, 1)
	ds := createIn[byte](t, file, h5io.Layout{Shape: []int{4000}, Chunk: []int{1000}, Stages: append(stages(t, "deflate"), list...)})
	OK(t, h5io.Write(t.Context(), ds, data))
	check := func(ds *h5io.Dataset) {
		OK(t, h5io.Read(t.Context(), ds, data, h5io.ViaLibrary()))
		decodes.Store(0)
		OK(t, h5io.Read(t.Context(), ds, data, h5io.ViaLibrary()))
		if decodes.Load() > 4 {
			t.Errorf("4 chunks were decoded %d times", decodes.Load())
		}
	}
	check(ds)
	OK(t, file.Close())
	check(reopen(t, path))
}

func TestUndefinedFillValueReadsAsZero(t *testing.T) {
	file, _ := newFile(t)
	undefined := func(list ID) { Must(t, "H5Pset_fill_value", list, Global("H5T_NATIVE_UINT8_g"), nil) }
	for name, spec := range map[string]Spec{
		"filtered":   {Shape: []int{4}, Chunk: []int{2}, Stages: stages(t, "zstd"), Tune: undefined},
		"unfiltered": {Shape: []int{4}, Chunk: []int{2}, Tune: undefined},
		"contiguous": {Shape: []int{4}, Tune: undefined},
	} {
		ds := spec.Create(t, file, name)
		holds(t, ds, []byte{0, 0, 0, 0})
		if spec.Chunk != nil {
			OK(t, h5io.Write(t.Context(), ds, []byte{1, 2}, region(0, 2)))
			holds(t, ds, []byte{1, 2, 0, 0})
		}
	}
}

func TestNewerFormatIsNamed(t *testing.T) {
	file, path := File(t, true)
	Must(t, "H5Fclose", file)
	content, err := os.ReadFile(path)
	OK(t, err)
	const superblockVersionAt = 8
	OK(t, os.WriteFile(path, slices.Replace(content, superblockVersionAt, superblockVersionAt+1, 99), 0o666))
	_, err = h5io.Open(path)
	Fails(t, err, nil, "probably newer", "H5FILTER_LIBHDF5")
}
