package h5io_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// sampleFile writes a file with one small dataset, and returns its path.
func sampleFile() (path string, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	path = filepath.Join(dir, "weather.h5")
	stages, err := h5filter.Parse("shuffle|zstd")
	check(err)
	file, err := h5io.Create(path)
	check(err)
	layout := h5io.Layout{Shape: []int{4, 3}, Chunk: []int{2, 3}, Stages: stages}
	ds, err := h5io.CreateDataset[float32](file, "model/temperature", layout)
	check(err)
	check(h5io.Write(context.Background(), ds, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}))
	check(h5io.SetAttr(ds, "units", "K"))
	check(file.Close())
	return path, func() { check(os.RemoveAll(dir)) }
}

func ExampleRead() {
	path, remove := sampleFile()
	defer remove()
	ctx := context.Background()

	file, err := h5io.Open(path)
	check(err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "model/temperature")
	check(err)

	shape := ds.Shape() // [4 3]
	values := make([]float64, shape[0]*shape[1])
	check(h5io.Read(ctx, ds, values))
	units, err := h5io.Attr[string](ds, "units")
	check(err)
	fmt.Println(values, units)

	column := make([]float64, 4)
	check(h5io.Read(ctx, ds, column, h5io.Region([]int{0, 1}, []int{4, 1})))
	fmt.Println(column)

	for block, err := range h5io.Blocks[float64](ctx, ds) {
		check(err)
		fmt.Println(block.Start, block.Count, block.Data)
	}
	// Output:
	// [1 2 3 4 5 6 7 8 9 10 11 12] K
	// [2 5 8 11]
	// [0 0] [2 3] [1 2 3 4 5 6]
	// [2 0] [2 3] [7 8 9 10 11 12]
}

func ExampleChunks() {
	path, remove := sampleFile()
	defer remove()
	ctx := context.Background()
	file, err := h5io.Open(path)
	check(err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "model/temperature")
	check(err)

	for chunk, err := range h5io.Chunks(ctx, ds) {
		check(err)
		values, err := h5io.DecodeChunk[float32](ds, chunk)
		check(err)
		fmt.Println(chunk.Start, values)
	}
	// Output:
	// [0 0] [1 2 3 4 5 6]
	// [2 0] [7 8 9 10 11 12]
}

func ExampleFile_StartSWMR() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx, path := context.Background(), filepath.Join(dir, "live.h5")

	file, err := h5io.Create(path, h5io.SWMR())
	check(err)
	stages, err := h5filter.Parse("shuffle|zstd")
	check(err)
	ds, err := h5io.CreateDataset[float32](file, "readings", h5io.Layout{
		Shape:    []int{0, 3}, // no rows yet, and three columns
		MaxShape: []int{h5io.Unlimited, 3},
		Stages:   stages,
	})
	check(err)
	check(file.StartSWMR())

	appender, err := h5io.NewAppender[float32](ctx, ds)
	check(err)
	check(appender.Append([]float32{1, 2, 3, 4, 5, 6})) // two rows
	check(file.Flush())
	check(file.Close())

	// This would be another process, and the writer would go on.
	live, err := h5io.Open(path, h5io.SWMR())
	check(err)
	defer live.Close()
	readings, err := h5io.OpenDataset(live, "readings")
	check(err)
	check(readings.Refresh()) // again whenever you want the latest rows
	fmt.Println(readings.Shape())
	// Output: [2 3]
}
