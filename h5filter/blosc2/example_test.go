package blosc2_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/blosc2"
	"github.com/h5filter/h5go/h5filter/h5io"
)

func Example() {
	dir, err := os.MkdirTemp("", "blosc2")
	check(err)
	defer os.RemoveAll(dir)
	file, err := h5io.Create(filepath.Join(dir, "depths.h5"))
	check(err)
	defer file.Close()

	stage := blosc2.Options{Codec: blosc2.Zstd, Level: 3}.Stage()
	ds, err := h5io.CreateDataset[float32](file, "depths", h5io.Layout{Shape: []int{100, 100}, Stages: []h5filter.Stage{stage}})
	check(err)
	defer ds.Close()

	depths := make([]float32, 10_000)
	for i := range depths {
		depths[i] = float32(i) / 4
	}
	check(h5io.Write(context.Background(), ds, depths))
	clear(depths)
	check(h5io.Read(context.Background(), ds, depths))
	fmt.Println(stage)
	fmt.Println(depths[:8])
	// Output:
	// blosc2,codec=zstd,level=3,shuffle=byte
	// [0 0.25 0.5 0.75 1 1.25 1.5 1.75]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
