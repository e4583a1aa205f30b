package vbz_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/vbz"
)

func Example() {
	dir, err := os.MkdirTemp("", "vbz")
	check(err)
	defer os.RemoveAll(dir)
	file, err := h5io.Create(filepath.Join(dir, "signal.h5"))
	check(err)
	defer file.Close()

	signal := []int16{512, 509, 514, 430, 428, 433}
	ds, err := h5io.CreateDataset[int16](file, "signal", h5io.Layout{
		Shape:  []int{len(signal)},
		Stages: []h5filter.Stage{vbz.Options{}.Stage()},
	})
	check(err)
	defer ds.Close()
	check(h5io.Write(context.Background(), ds, signal))

	got := make([]int16, len(signal))
	check(h5io.Read(context.Background(), ds, got))
	fmt.Println(got)
	// Output: [512 509 514 430 428 433]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
