package lz4_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/lz4"
)

func Example() {
	dir, err := os.MkdirTemp("", "lz4")
	check(err)
	defer os.RemoveAll(dir)
	file, err := h5io.Create(filepath.Join(dir, "counts.h5"))
	check(err)
	defer file.Close()

	counts := []uint16{3, 1, 4, 1, 5, 9}
	ds, err := h5io.CreateDataset[uint16](file, "counts", h5io.Layout{
		Shape:  []int{len(counts)},
		Stages: []h5filter.Stage{h5filter.Shuffle(), lz4.Options{}.Stage()},
	})
	check(err)
	defer ds.Close()
	check(h5io.Write(context.Background(), ds, counts))

	got := make([]uint16, len(counts))
	check(h5io.Read(context.Background(), ds, got))
	fmt.Println(got)
	// Output: [3 1 4 1 5 9]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
