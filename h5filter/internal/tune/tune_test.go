package tune

import (
	"bytes"
	"slices"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func TestRanking(t *testing.T) {
	got := Result{Trials: []Trial{
		{Ratio: 1, Encode: 9000, Decode: 9000}, // it gives up
		{Ratio: 2, Encode: 2000, Decode: 4000},
		{Ratio: 2, Encode: 1000, Decode: 4000}, // beaten
		{Ratio: 4, Encode: 400, Decode: 1000},
		{Ratio: 5, Encode: 10, Decode: 30},
		{Ratio: 9, Encode: 9999, Decode: 9999, Lossy: true},
	}}
	got.rank()
	for _, p := range got.Trials {
		if p.Best == (p.Encode == 1000 || p.Lossy) {
			t.Errorf("got %+v", p)
		}
	}
	Equal(t, []float64{got.Smallest.Encode, got.Balanced.Encode, got.Fast.Encode}, []float64{10, 400, 2000})
}

func TestAWrongRoundTripIsCaught(t *testing.T) {
	lossy := &codec.Codec{ID: 40001, Name: "lossy",
		Encode: func(_ codec.Output, src []byte, _ []uint32) ([]byte, error) { return src, nil },
		Decode: func(_ codec.Output, src []byte, _ []uint32) ([]byte, error) { return make([]byte, len(src)), nil },
	}
	OK(t, registry.Add(lossy))
	defer func() { OK(t, registry.Remove(lossy.ID)) }()
	b := bench{sample: &sample{chunkBytes: 64, chunks: [][]byte{Noise(64, 1)}}}
	_, err := b.try(t.Context(), []csrc.Filter{{ID: lossy.ID}})
	Fails(t, err, nil, "round trip")
}

// Each dataset has 16 stretches, filled with the numbers from 1 to 16.
func TestSamplesAreSpreadOverStoredDataAndBounded(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		latest bool
		Spec
		stretch, gap int
	}{
		"contiguous":   {Spec: Spec{Shape: []int{1, 16 * mib}}, stretch: mib},
		"small chunks": {Spec: Spec{Shape: []int{1, 16 << 10}, Chunk: []int{1, 16}}, stretch: 1 << 10},
		"one chunk":    {Spec: Spec{Shape: []int{1, 16 * mib}, Chunk: []int{1, 16 * mib}}, stretch: mib},
		"sparse":       {Spec: Spec{Shape: []int{1, 1 << 44}, Chunk: []int{1, 16}}, stretch: 1 << 10, gap: 1 << 39},
		"swapped":      {true, Spec{Shape: []int{1, 32 << 10}, MaxShape: []int{2, h5io.Unlimited}, Chunk: []int{1, 16}}, 1 << 10, 1 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			file, path := File(t, c.latest)
			ds := c.Create(t, file, "d")
			for i := range 16 {
				region := h5io.Region([]int{0, i * (c.stretch + c.gap)}, []int{1, c.stretch})
				OK(t, h5io.Write(t.Context(), ds, bytes.Repeat([]byte{byte(i + 1)}, c.stretch), region))
			}
			Must(t, "H5Dclose", ds)
			Must(t, "H5Fclose", file)
			f, err := source.Open(path)
			OK(t, err)
			defer f.Close()
			d, err := f.OpenDataset("d")
			OK(t, err)
			defer d.Close()
			s, err := takeSample(t.Context(), d, sampleBytes, source.Silent)
			OK(t, err)
			all := slices.Concat(s.chunks...)
			if len(all) > sampleBytes || len(s.chunks) > sampleChunks || slices.Contains(all, 0) || all[0] > 4 || all[len(all)-1] < 13 {
				t.Errorf("%d chunks, %d bytes, from %d to %d", len(s.chunks), len(all), all[0], all[len(all)-1])
			}
		})
	}
}
