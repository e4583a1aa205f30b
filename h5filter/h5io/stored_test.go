package h5io_test

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func TestStoredChunksCopyADataset(t *testing.T) {
	for _, spec := range []string{"shuffle|zstd", "bitshuffle", "fletcher32", "none"} {
		for _, latest := range []bool{false, true} {
			t.Run(fmt.Sprint(spec, latest), func(t *testing.T) {
				layout := h5io.Layout{Shape: []int{5, 3}, Chunk: []int{2, 2}, Fill: -1, Stages: stages(t, spec)}
				source := create[int16](t, layout)
				OK(t, h5io.Write(t.Context(), source, ramp[int16](9), h5io.Region([]int{2, 0}, []int{3, 3})))
				file, _ := File(t, latest)
				copied := createIn[int16](t, file, layout)
				defer copied.Close()

				var starts [][]int
				for chunk, err := range h5io.Chunks(t.Context(), source) {
					OK(t, err)
					OK(t, h5io.WriteChunk(copied, chunk))
					starts = append(starts, chunk.Start)
				}
				Equal(t, slices.Concat(starts...), []int{2, 0, 2, 2, 4, 0, 4, 2})
				holds(t, copied, append(slices.Repeat([]int16{-1}, 6), ramp[int16](9)...))

				chunk, err := h5io.ReadChunk(copied, []int{2, 2})
				OK(t, err)
				values, err := h5io.DecodeChunk[int32](source, h5io.StoredChunk{Data: chunk.Data})
				OK(t, err)
				Equal(t, values, []int32{3, -1, 6, -1})
				_, err = h5io.DecodeChunk[int16](source, h5io.StoredChunk{Data: chunk.Data[:len(chunk.Data)/2]})
				Fails(t, err, h5filter.ErrCorrupt)
				_, err = h5io.ReadChunk(copied, []int{0, 0})
				Fails(t, err, fs.ErrNotExist, "[0 0]")
			})
		}
	}
}

func TestWrongStoredChunksAreRefused(t *testing.T) {
	ds := create[int16](t, h5io.Layout{Shape: []int{4}, Chunk: []int{2}, Stages: stages(t, "shuffle|zstd")})
	OK(t, h5io.Write(t.Context(), ds, ramp[int16](4)))
	four := make([]byte, 4)
	for words, chunk := range map[string]h5io.StoredChunk{
		"no chunk starts": {Start: []int{1}, Data: four},
		"outside":         {Start: []int{4}, Data: four},
		"[-2]":            {Start: []int{-2}, Data: four},
		"1 dimensions":    {Start: []int{0, 0}, Data: four},
		"no bytes":        {Start: []int{0}},
		"3 bytes, not 4":  {Start: []int{0}, Mask: 2, Data: four[:3]},
	} {
		Fails(t, h5io.WriteChunk(ds, chunk), nil, words)
	}
	holds(t, ds, ramp[int16](4))
	_, err := h5io.ReadChunk(ds, []int{4})
	Fails(t, err, nil, "outside")

	OK(t, h5io.WriteChunk(ds, h5io.StoredChunk{Start: []int{2}, Mask: 3, Data: four}))
	holds(t, ds, []int16{1, 2, 0, 0})
	bare := create[int16](t, h5io.Layout{Shape: []int{4}, Chunk: []int{2}})
	Fails(t, h5io.WriteChunk(bare, h5io.StoredChunk{Start: []int{0}, Data: make([]byte, 5)}), nil, "5 bytes, not 4")
	scalar := create[int16](t, h5io.Layout{})
	Fails(t, h5io.WriteChunk(scalar, h5io.StoredChunk{Data: four}), h5filter.ErrUnsupported, "no chunks")
}

func TestAppendStored(t *testing.T) {
	for _, spec := range []string{"bitshuffle", "none"} {
		eachPath(t, func(t *testing.T, path h5io.Option) {
			detector := create[int32](t, h5io.Layout{Shape: []int{2, 4}, Chunk: []int{2, 2}, Stages: stages(t, spec)})
			OK(t, h5io.Write(t.Context(), detector, ramp[int32](8)))
			var layer []h5io.StoredChunk
			for chunk, err := range h5io.Chunks(t.Context(), detector) {
				OK(t, err)
				layer = append(layer, chunk)
			}

			ds := create[int32](t, growing(stages(t, spec), 4, 2, 2))
			appender := appendTo[int32](t, ds, path)
			row := []int32{9, 9, 9, 9}
			OK(t, appender.AppendStored(layer...))
			OK(t, appender.Append(row))
			Fails(t, appender.AppendStored(layer...), nil, "whole chunks")
			OK(t, appender.Append(row))
			Fails(t, appender.AppendStored(layer[0]), nil, "2 chunks, not 1")
			OK(t, appender.AppendStored(layer...))
			OK(t, appender.Append(row))
			OK(t, appender.Close())
			holds(t, ds, slices.Concat(ramp[int32](8), row, row, ramp[int32](8), row))
			stored, err := h5io.ReadChunk(ds, []int{4, 2})
			OK(t, err)
			Equal(t, stored.Data, layer[1].Data)
		})
	}
}

// The dataset has 2^38 places for chunks, so the test ends only if they are not all tried.
func TestSparseDatasetTakesTimeByItsChunks(t *testing.T) {
	const size = 1 << 40
	written := []int{8, 1 << 30, size - 4}
	for _, spec := range []string{"zstd", "none"} {
		file, _ := File(t, false)
		ds := Spec{Shape: []int{size}, Chunk: []int{4}, Stages: stages(t, spec)}.Create(t, file, "d")
		for _, start := range written {
			OK(t, h5io.Write(t.Context(), ds, []byte{1, 2, 3, 4}, region(start, 4)))
		}
		var starts []int
		for chunk, err := range h5io.Chunks(t.Context(), ds) {
			OK(t, err)
			starts = append(starts, chunk.Start...)
		}
		Equal(t, starts, written)

		starts = nil
		for block, err := range h5io.Blocks[byte](t.Context(), ds, h5io.SkipUnwritten(), region(12, size-12)) {
			OK(t, err)
			Equal(t, block.Data, []byte{1, 2, 3, 4})
			starts = append(starts, block.Start...)
		}
		Equal(t, starts, written[1:])
	}
}

func TestDecodeChunkOfStrings(t *testing.T) {
	ds := create[[3]byte](t, h5io.Layout{Shape: []int{2}, Stages: stages(t, "lz4")})
	OK(t, h5io.Write(t.Context(), ds, [][3]byte{{'a', 'b'}, {'c'}}))
	chunk, err := h5io.ReadChunk(ds, []int{0})
	OK(t, err)

	text := New(t, "H5Tcopy", Global("H5T_C_S1_g"))
	Must(t, "H5Tset_size", text, 3)
	file, _ := newFile(t)
	names := Spec{Type: text, Shape: []int{2}, Chunk: []int{2}, Stages: stages(t, "lz4")}.Create(t, file, "names")
	got, err := h5io.DecodeChunk[string](names, chunk)
	OK(t, err)
	Equal(t, got, []string{"ab", "c"})
}

// Reading leaves the fill values of unwritten chunks in libhdf5's cache.
func TestChunksAreNotMisledByAnEarlierRead(t *testing.T) {
	for _, latest := range []bool{false, true} {
		for _, limit := range [][]int{nil, {h5io.Unlimited, 2}, {600, h5io.Unlimited}} {
			file, _ := File(t, latest)
			ds := createIn[byte](t, file, h5io.Layout{Shape: []int{600, 2}, MaxShape: limit, Chunk: []int{1, 2}, Fill: 7})
			var written []int
			for row := 1; row < 600; row += 2 {
				OK(t, h5io.Write(t.Context(), ds, []byte{1, 2}, h5io.Region([]int{row, 0}, []int{1, 2})))
				written = append(written, row)
			}
			OK(t, h5io.Read(t.Context(), ds, make([]byte, 1200)))
			var rows []int
			for chunk, err := range h5io.Chunks(t.Context(), ds) {
				OK(t, err)
				rows = append(rows, chunk.Start[0])
			}
			Equal(t, rows, written)
			OK(t, ds.Close())
		}
	}
}
