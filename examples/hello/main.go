// Hello writes a compressed array to hello.h5, and reads a part of it back.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all" // registers the filters
	"github.com/h5filter/h5go/h5filter/h5io"
)

func main() {
	ctx := context.Background()
	values := make([]float32, 1000*1000)
	for i := range values {
		values[i] = float32(i)
	}

	stages, err := h5filter.Parse("shuffle|zstd")
	check(err)
	file, err := h5io.Create("hello.h5")
	check(err)
	ds, err := h5io.CreateDataset[float32](file, "grid", h5io.Layout{Shape: []int{1000, 1000}, Stages: stages})
	check(err)
	check(h5io.Write(ctx, ds, values))
	check(h5io.SetAttr(ds, "units", "m"))

	part := make([]float32, 3)
	check(h5io.Read(ctx, ds, part, h5io.Region([]int{2, 0}, []int{1, 3})))
	check(file.Close())
	fmt.Println(part) // [2000 2001 2002]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
