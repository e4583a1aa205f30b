package zfp_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zfp"
)

func Example() {
	dir, err := os.MkdirTemp("", "zfp")
	check(err)
	defer os.RemoveAll(dir)
	file, err := h5io.Create(filepath.Join(dir, "weather.h5"))
	check(err)
	defer file.Close()

	kelvins := []float32{280.125, 280.371, 280.904, 281.262, 281.518, 281.433, 281.087, 280.629}
	ds, err := h5io.CreateDataset[float32](file, "temperature", h5io.Layout{
		Shape:  []int{2, 4},
		Stages: []h5filter.Stage{zfp.Options{Accuracy: 0.01}.Stage()},
	})
	check(err)
	defer ds.Close()
	check(h5io.Write(context.Background(), ds, kelvins))

	got := make([]float32, len(kelvins))
	check(h5io.Read(context.Background(), ds, got))
	fmt.Printf("%.1f\n", got)
	// Output: [280.1 280.4 280.9 281.3 281.5 281.4 281.1 280.6]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
