package h5io_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// A keptTable is a dataset with ragged chunks, which holds 1, 2, 3 and so on.
type keptTable struct{ *h5io.Dataset }

const keptRows, keptColumns = 10, 14

func newKeptTable(t *testing.T, file *h5io.File) keptTable {
	t.Helper()
	ds := createIn[int16](t, file, h5io.Layout{
		Shape: []int{keptRows, keptColumns}, MaxShape: []int{20, 20}, Chunk: []int{6, 8}, Stages: stages(t, "shuffle|deflate"),
	})
	OK(t, h5io.Write(t.Context(), ds, ramp[int16](keptRows*keptColumns)))
	return keptTable{ds}
}

func point(row, column int) h5io.Option { return h5io.Region([]int{row, column}, []int{1, 1}) }

// warm puts every chunk into the cache, and waits until the file's time of change is trusted.
func (k keptTable) warm(t *testing.T) {
	t.Helper()
	for range 2 {
		for _, corner := range []h5io.Option{point(0, 0), point(0, 8), point(6, 0), point(6, 8)} {
			OK(t, h5io.Read(t.Context(), k, make([]int16, 1), corner))
		}
		time.Sleep(60 * time.Millisecond)
	}
}

func checkKeptRegion[T int16 | float64](t *testing.T, k keptTable, start, count []int) {
	t.Helper()
	var want []T
	for row := start[0]; row < start[0]+count[0]; row++ {
		for column := start[1]; column < start[1]+count[1]; column++ {
			want = append(want, T(row*keptColumns+column+1))
		}
	}
	got := dirty[T](len(want))
	OK(t, h5io.Read(t.Context(), k, got, h5io.Region(start, count)))
	Equal(t, got, want)
}

func TestRegionsOfKeptChunks(t *testing.T) {
	file, path := newFile(t)
	check := func(k keptTable) {
		k.warm(t)
		r := rand.New(rand.NewPCG(1, 2))
		for range 300 {
			start := []int{r.IntN(keptRows), r.IntN(keptColumns)}
			count := []int{r.IntN(keptRows - start[0] + 1), r.IntN(keptColumns - start[1] + 1)}
			checkKeptRegion[int16](t, k, start, count)
			checkKeptRegion[float64](t, k, start, count)
		}
	}
	check(newKeptTable(t, file))
	OK(t, file.Close())
	check(keptTable{reopen(t, path)})
}

func TestKeptChunksHideNoMistake(t *testing.T) {
	file, _ := newFile(t)
	k, ctx, one := newKeptTable(t, file), t.Context(), make([]int16, 1)
	k.warm(t)
	Fails(t, h5io.Read(ctx, k, one, point(keptRows, 0)), nil, "outside the shape")
	Fails(t, h5io.Read(ctx, k, one, point(-1, 0)), nil, "outside the shape")
	Fails(t, h5io.Read(ctx, k, one, region(0, 1)), nil, "2 dimensions")
	Fails(t, h5io.Read(ctx, k, make([]int16, 2), point(0, 0)), nil, "wrong length")
	Fails(t, h5io.Read(ctx, k, one, point(0, 0), h5io.KeepBits(3)), nil, "KeepBits")
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	Fails(t, h5io.Read(cancelled, k, one, point(0, 0)), context.Canceled)
}

func TestKeptChunksFollowAShrinkingDataset(t *testing.T) {
	for _, shape := range [][]int{{9, keptColumns}, {keptRows, 13}, {6, keptColumns}, {keptRows, 2}} {
		file, path := newFile(t)
		k := newKeptTable(t, file)
		const readWrite = 1
		other := New(t, "H5Dopen2", New(t, "H5Fopen", path, readWrite, 0), "d", 0)
		k.warm(t)
		Must(t, "H5Dset_extent", other, shape)
		Fails(t, h5io.Read(t.Context(), k, make([]int16, 1), point(keptRows-1, keptColumns-1)), nil, "outside the shape")
		checkKeptRegion[int16](t, k, []int{shape[0] - 1, shape[1] - 1}, []int{1, 1})
	}
}

func TestKeptChunksOfAHandleThatAnotherBindingClosed(t *testing.T) {
	file, path := newFile(t)
	newKeptTable(t, file)
	OK(t, file.Close())
	const readOnly, readWrite = 0, 1
	for _, mode := range []int{readOnly, readWrite} {
		other := New(t, "H5Fopen", path, mode, 0)
		ds, one := New(t, "H5Dopen2", other, "d", 0), make([]int16, 1)
		for range 2 {
			OK(t, h5io.Read(t.Context(), ds, one, point(0, 0)))
			time.Sleep(60 * time.Millisecond)
		}
		Must(t, "H5Dclose", ds)
		Fails(t, h5io.Read(t.Context(), ds, one, point(0, 0)), nil, "closed")
		Must(t, "H5Fclose", other)
	}
}
