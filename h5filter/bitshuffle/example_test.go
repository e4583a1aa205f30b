package bitshuffle_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bitshuffle"
	"github.com/h5filter/h5go/h5filter/h5io"
)

func Example() {
	dir, err := os.MkdirTemp("", "bitshuffle")
	check(err)
	defer os.RemoveAll(dir)
	file, err := h5io.Create(filepath.Join(dir, "frame.h5"))
	check(err)
	defer file.Close()

	stage := bitshuffle.Options{}.Stage()
	ds, err := h5io.CreateDataset[uint16](file, "frame", h5io.Layout{Shape: []int{256, 256}, Stages: []h5filter.Stage{stage}})
	check(err)
	defer ds.Close()

	frame := make([]uint16, 256*256)
	for i := range frame {
		frame[i] = uint16(i % 5)
	}
	check(h5io.Write(context.Background(), ds, frame))
	clear(frame)
	check(h5io.Read(context.Background(), ds, frame))
	fmt.Println(stage)
	fmt.Println(frame[:8])
	// Output:
	// bitshuffle,codec=lz4
	// [0 1 2 3 4 0 1 2]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
