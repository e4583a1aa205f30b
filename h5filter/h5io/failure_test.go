package h5io_test

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func names(t *testing.T, err error, filter h5filter.ID, chunk ...int) {
	t.Helper()
	if e, ok := errors.AsType[*h5filter.Error](err); !ok || e.Dataset != "/d" || e.Filter != filter || !slices.Equal(e.Chunk, chunk) {
		t.Fatalf("got %v, want the dataset, filter %d and the chunk %v", err, filter, chunk)
	}
}

func TestCorruptChunk(t *testing.T) {
	compressor, _ := h5filter.Lookup(zstd.ID)
	frame := func(n int) []byte {
		stored, err := compressor.RunEncode(nil, Noise(n, 1), []uint32{3})
		OK(t, err)
		return stored
	}
	for name, stored := range map[string][]byte{
		"halved": frame(4096)[:2000], "bad magic": append([]byte{0}, frame(4096)[1:]...), "short": frame(10), "long": frame(4097),
	} {
		t.Run(name, func(t *testing.T) {
			eachPath(t, func(t *testing.T, path h5io.Option) {
				ds := create[int32](t, h5io.Layout{Shape: []int{64, 64}, Chunk: []int{32, 32}, Stages: stages(t, "shuffle|zstd")})
				OK(t, h5io.Write(t.Context(), ds, ramp[int32](64*64)))
				WriteChunk(t, ds, []int{32, 0}, 0, stored)
				err := h5io.Read(t.Context(), ds, make([]int32, 64*64), path)
				Fails(t, err, h5filter.ErrCorrupt, "zstd")
				names(t, err, zstd.ID, 32, 0)
				Fails(t, h5io.Write(t.Context(), ds, []int32{1}, h5io.Region([]int{40, 0}, []int{1, 1}), path), h5filter.ErrCorrupt)
				holds(t, ds, ramp[int32](32*64), h5io.Region([]int{0, 0}, []int{32, 64}))
				noWorkersLeft(t)
			})
		})
	}
}

func TestCorruptChunkOfLibraryFilters(t *testing.T) {
	for _, spec := range []string{"deflate", "fletcher32"} {
		ds := create[byte](t, h5io.Layout{Shape: []int{200}, Chunk: []int{100}, Stages: stages(t, spec)})
		OK(t, h5io.Write(t.Context(), ds, Noise(200, 1)))
		stored, _ := ReadChunk(t, ds, 100)
		stored[50]++
		WriteChunk(t, ds, []int{100}, 0, stored)
		err := h5io.Read(t.Context(), ds, make([]byte, 200))
		Fails(t, err, h5filter.ErrCorrupt, spec)
		names(t, err, stages(t, spec)[0].ID, 100)
		Fails(t, h5io.Read(t.Context(), ds, make([]byte, 200), h5io.ViaLibrary()), h5filter.ErrCorrupt, "[100]")
	}
}

func TestRawChunkOfTheWrongLength(t *testing.T) {
	ds := create[byte](t, h5io.Layout{Shape: []int{16}, Chunk: []int{8}, Stages: stages(t, "zstd")})
	WriteChunk(t, ds, []int{0}, 1, Noise(7, 1))
	WriteChunk(t, ds, []int{8}, 1, Noise(8, 1))
	Fails(t, h5io.Read(t.Context(), ds, make([]byte, 16)), h5filter.ErrCorrupt, "7 bytes")
}

// libhdf5 converts the type here, and its own deflate takes a short chunk without a word.
func TestShortChunkThatNeedsConversion(t *testing.T) {
	short := create[byte](t, h5io.Layout{Shape: []int{10}, Stages: stages(t, "deflate")})
	OK(t, h5io.Write(t.Context(), short, Noise(10, 1)))
	stored, _ := ReadChunk(t, short, 0)
	for spec, mask := range map[string]uint32{"deflate": 0, "zstd": 1} {
		ds := create[int16](t, h5io.Layout{Shape: []int{4096}, Chunk: []int{2048}, Stages: stages(t, spec)})
		WriteChunk(t, ds, []int{0}, mask, stored)
		OK(t, h5io.Write(t.Context(), ds, ramp[int16](2048), region(2048, 2048)))
		Fails(t, h5io.Read(t.Context(), ds, make([]int32, 4096)), h5filter.ErrCorrupt, "[0]")
		Fails(t, h5io.Write(t.Context(), ds, []int8{1}, region(2000, 1)), h5filter.ErrCorrupt)
		for block, err := range h5io.Blocks[int32](t.Context(), ds) {
			if (err != nil) != (block.Start[0] == 0) {
				t.Errorf("%s: the block at %v: %v", spec, block.Start, err)
			}
		}
	}
}

func TestDamagedIndexIsNotTakenForUnwrittenChunks(t *testing.T) {
	file, path := File(t, false)
	ds := Spec{Shape: []int{8}, Chunk: []int{4}, Stages: stages(t, "zstd")}.Create(t, file, "d")
	OK(t, h5io.Write(t.Context(), ds, Noise(8, 1)))
	Must(t, "H5Dclose", ds)
	Must(t, "H5Fclose", file)
	content, err := os.ReadFile(path)
	OK(t, err)
	OK(t, os.WriteFile(path, bytes.Replace(content, []byte("TREE\x01"), []byte("TRAP\x01"), 1), 0o666))
	Fails(t, h5io.Read(t.Context(), reopen(t, path), make([]byte, 8)), nil, "signature")
}

func TestStoredChunkPastTheLimit(t *testing.T) {
	ds := create[byte](t, h5io.Layout{Shape: []int{8}, Stages: stages(t, "zstd")})
	plant(t, ds, 0, make([]byte, 2000))
	defer h5filter.SetMaxChunkSize(h5filter.SetMaxChunkSize(1000))
	eachPath(t, func(t *testing.T, path h5io.Option) {
		Fails(t, h5io.Read(t.Context(), ds, make([]byte, 8), path), h5filter.ErrTooLarge, "[0]")
	})
}

func TestMissingFilter(t *testing.T) {
	if !testenv.Isolated(t, "HDF5_PLUGIN_PRELOAD=::") {
		return
	}
	file, path := newFile(t)
	OK(t, h5io.Write(t.Context(), createIn[byte](t, file, h5io.Layout{Shape: []int{8}, Stages: stages(t, "zstd,optional")}), Noise(8, 1)))
	OK(t, file.Close())
	OK(t, h5filter.Unregister(zstd.ID))
	ds := reopen(t, path, h5io.ReadWrite())
	for _, err := range []error{h5io.Read(t.Context(), ds, make([]byte, 8)), h5io.Write(t.Context(), ds, make([]byte, 8))} {
		Fails(t, err, h5filter.ErrUnknownFilter, "32015", "zstd", `import _ "github.com/h5filter/h5go/h5filter/zstd"`)
	}

	// A chunk that skipped the filter does not need it.
	skipped := Spec{Shape: []int{8}, Chunk: []int{8}, Stages: []h5filter.Stage{{ID: zstd.ID, Optional: true}}}.Create(t, New(t, "H5Iget_file_id", ds), "skipped")
	OK(t, Write(skipped, Noise(8, 2)))
	Must(t, "H5Dflush", skipped)
	holds(t, skipped, Noise(8, 2))
}

// failing registers Invert, which goes on to act on a chunk that starts with 2.
func failing(t *testing.T, act func() error) []h5filter.Stage {
	return probe(t, func(c *h5filter.Chunk) ([]byte, error) {
		if _, _ = Invert(c); c.Data[0] == ^byte(2) {
			return nil, act()
		}
		return c.Data, nil
	}, Invert)
}

func TestFailureMidway(t *testing.T) {
	const chunk, chunks = 256 << 10, 20
	for name, c := range map[string]struct {
		act   func() error
		cause error
	}{
		"error": {func() error { return errBoom }, errBoom},
		"panic": {func() error { panic("no") }, h5filter.ErrPanic},
		"Goexit": {func() error {
			runtime.Goexit()
			return nil
		}, h5filter.ErrPanic},
	} {
		t.Run(name, func(t *testing.T) {
			ds := create[byte](t, h5io.Layout{Shape: []int{chunk * chunks}, Chunk: []int{chunk}, Stages: failing(t, c.act)})
			OK(t, h5io.Write(t.Context(), ds, bytes.Repeat([]byte{1}, chunk*chunks)))
			data := bytes.Repeat([]byte{3}, chunk*chunks)
			data[9*chunk] = 2

			// Goexit ends the caller's goroutine too, if that is the one that ran the filter.
			var err error
			returned := false
			done := make(chan struct{})
			go func() {
				defer close(done)
				err = h5io.Write(t.Context(), ds, data, h5io.Workers(4))
				returned = true
			}()
			if <-done; name != "Goexit" {
				Fails(t, err, c.cause)
				names(t, err, testID, 9*chunk)
			} else if returned {
				Fails(t, err, c.cause, "Goexit")
			}
			noWorkersLeft(t)
			got := make([]byte, len(data))
			OK(t, h5io.Read(t.Context(), ds, got))
			firstOld := bytes.IndexByte(got, 1) / chunk * chunk
			Equal(t, got, append(data[:min(firstOld, 9*chunk)], bytes.Repeat([]byte{1}, len(data)-firstOld)...))
		})
	}
}

func TestOptionalFailureIsReportedAfterTheWrite(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		list := failing(t, func() error { return errBoom })
		list[0].Optional = true
		file, name := newFile(t)
		ds := createIn[byte](t, file, h5io.Layout{Shape: []int{3}, Chunk: []int{1}, Stages: list})
		Fails(t, errors.Join(h5io.Write(t.Context(), ds, []byte{1, 2, 3}, path), file.Close()), errBoom)
		holds(t, reopen(t, name), []byte{1, 2, 3})
	})
}

func TestCloseReturnsALateFailure(t *testing.T) {
	list := failing(t, func() error { return errBoom })
	for _, closeDatasetFirst := range []bool{false, true} {
		file, path := newFile(t)
		ds := createIn[byte](t, file, h5io.Layout{Shape: []int{3}, Chunk: []int{1}, Stages: list})
		OK(t, h5io.Write(t.Context(), ds, []byte{1, 1, 1}))
		OK(t, h5io.Write(t.Context(), ds, []byte{3, 2, 3}, h5io.ViaLibrary()))
		if closeDatasetFirst {
			Fails(t, ds.Close(), errBoom, `"/d"`, "probe")
			OK(t, ds.Close())
		} else {
			Fails(t, file.Close(), errBoom, `"/d"`, "probe")
		}
		OK(t, file.Close())
		holds(t, reopen(t, path), []byte{3, 1, 3})
	}
}
