package h5io_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx := context.Background()

	file, err := h5io.Create(filepath.Join(dir, "grid.h5"))
	check(err)
	ds, err := h5io.CreateDataset[float32](file, "model/grid", h5io.Layout{
		Shape:  []int{2, 3},
		Stages: []h5filter.Stage{h5filter.Shuffle(), zstd.Options{Level: 3}.Stage()},
	})
	check(err)
	check(h5io.Write(ctx, ds, []float32{1, 2, 3, 4, 5, 6}))

	var report h5io.Report
	column := make([]float32, 2)
	check(h5io.Read(ctx, ds, column, h5io.Region([]int{0, 1}, []int{2, 1}), h5io.WithReport(&report)))
	fmt.Println(column, report.Direct, report.Reason)
	check(file.Close())
	// Output: [2 5] true every filter has a Go version
}

func ExampleAppender() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	ctx := context.Background()

	type event struct {
		Time   int64   `h5:"time"`
		Energy float32 `h5:"energy"`
	}
	file, err := h5io.Create(filepath.Join(dir, "events.h5"))
	check(err)
	ds, err := h5io.CreateDataset[event](file, "events", h5io.Layout{
		Shape: []int{0}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{2},
		Stages: []h5filter.Stage{zstd.Options{}.Stage()},
	})
	check(err)

	appender, err := h5io.NewAppender[event](ctx, ds)
	check(err)
	check(appender.Append([]event{{10, 0.5}}))
	check(appender.Append([]event{{20, 1.5}, {30, 2.5}}))
	check(appender.Close())

	for block, err := range h5io.Blocks[event](ctx, ds) {
		check(err)
		fmt.Println(block.Start, block.Data)
	}
	check(file.Close())
	// Output:
	// [0] [{10 0.5} {20 1.5}]
	// [2] [{30 2.5}]
}
