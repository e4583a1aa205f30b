package h5io_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func TestBlocksGoOnPastABadChunk(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[int32](t, h5io.Layout{Shape: []int{7}, Chunk: []int{2}, Stages: stages(t, "zstd")})
		OK(t, h5io.Write(t.Context(), ds, ramp[int32](7)))
		WriteChunk(t, ds, []int{2}, 0, []byte("garbage"))
		WriteChunk(t, ds, []int{4}, 0, make([]byte, 2000))
		defer h5filter.SetMaxChunkSize(h5filter.SetMaxChunkSize(1000))
		var good []int32
		var bad []int
		for block, err := range h5io.Blocks[int32](t.Context(), ds, path) {
			if good = append(good, block.Data...); err != nil {
				Fails(t, err, nil, `"/d"`, fmt.Sprint(block.Start))
				bad = append(bad, block.Start[0])
			}
		}
		Equal(t, good, []int32{1, 2, 7})
		Equal(t, bad, []int{2, 4})
	})
}

func TestBlocksEndEarly(t *testing.T) {
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[byte](t, h5io.Layout{Shape: []int{1 << 50}, Stages: stages(t, "zstd")})
		for range h5io.Blocks[byte](t.Context(), ds, path) {
			break
		}
		noWorkersLeft(t)

		lastError := func(ctx context.Context, each func()) (last error) {
			for _, last = range h5io.Blocks[byte](ctx, ds, path) {
				each()
			}
			noWorkersLeft(t)
			return last
		}
		ctx, cancel := context.WithCancel(t.Context())
		Fails(t, lastError(ctx, cancel), context.Canceled)
		Fails(t, lastError(t.Context(), func() { OK(t, ds.Close()) }), nil, "closed")
	})
}

func TestBlocksOfAContiguousDataset(t *testing.T) {
	file, _ := newFile(t)
	data := Noise(1000*3000, 1)
	ds := Spec{Shape: []int{1000, 3000}}.Create(t, file, "d")
	OK(t, h5io.Write(t.Context(), ds, data))
	var got []byte
	for block, err := range h5io.Blocks[byte](t.Context(), ds) {
		if OK(t, err); len(block.Data) > 1<<20 {
			t.Errorf("a block of %v", block.Count)
		}
		got = append(got, block.Data...)
	}
	Equal(t, got, data)
}
