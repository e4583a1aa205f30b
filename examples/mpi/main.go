//go:build mpi

// Mpi has every rank of an MPI job write its rows of one dataset through Go
// filters, and then read the other ranks' rows.
//
//	go build -tags mpi ./examples/mpi
//	mpirun -n 4 ./mpi field.h5
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	_ "github.com/h5filter/h5go/h5filter/zstd"
)

func main() {
	log.SetFlags(0)
	layout := h5io.Layout{Shape: []int{16, 1 << 20}, Chunk: []int{4, 32768}}
	flag.Func("shape", "the dataset's `sizes` (default 16x1048576)", sizesInto(&layout.Shape))
	flag.Func("chunk", "a chunk's `sizes` (default 4x32768)", sizesInto(&layout.Chunk))
	spec := flag.String("filter", "shuffle|zstd", "the filter pipeline")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: mpirun -n 4 mpi [-shape 16x1048576] [-chunk 4x32768] [-filter SPEC] NEW.h5")
	}
	runJob(func(j job) (err error) {
		if layout.Stages, err = h5filter.Parse(*spec); err != nil {
			return err
		}
		return j.run(context.Background(), flag.Arg(0), layout)
	})
}

func sizesInto(sizes *[]int) func(string) error {
	return func(text string) error {
		*sizes = nil
		for field := range strings.SplitSeq(text, "x") {
			n, err := strconv.Atoi(field)
			if err != nil {
				return err
			}
			*sizes = append(*sizes, n)
		}
		return nil
	}
}

// run closes nothing after an error. Closing is collective, so it would wait for
// ranks that are themselves waiting for this one.
func (j job) run(ctx context.Context, path string, layout h5io.Layout) error {
	file, err := createShared(path)
	if err != nil {
		return err
	}
	ds, err := h5io.CreateDataset[float32](file, "field", layout)
	if err != nil {
		return err
	}
	var report h5io.Report
	region, values := j.part(layout.Shape, j.rank)
	if err := h5io.Write(ctx, ds, values, region, h5io.WithReport(&report)); err != nil {
		return err
	}
	if err := file.sync(); err != nil {
		return err
	}
	read, err := j.readOthers(ctx, ds)
	if err != nil {
		return err
	}
	if err := ds.Close(); err != nil {
		return err
	}
	fmt.Printf("rank %d wrote %d values (direct: %t, since %s) and read %d of the others'\n",
		j.rank, len(values), report.Direct, report.Reason, read)
	return file.close()
}

// part returns a rank's rows, which may be none, and the values that belong there.
func (j job) part(shape []int, rank int) (region h5io.Option, values []float32) {
	start, count := make([]int, len(shape)), slices.Clone(shape)
	start[0] = shape[0] * rank / j.ranks
	count[0] = shape[0]*(rank+1)/j.ranks - start[0]
	row := 1
	for _, n := range shape[1:] {
		row *= n
	}
	values = make([]float32, count[0]*row)
	for i := range values {
		values[i] = float32(start[0]*row + i)
	}
	return h5io.Region(start, count), values
}

// readOthers checks what the other ranks wrote. Reading is not collective.
func (j job) readOthers(ctx context.Context, ds *h5io.Dataset) (total int, err error) {
	for step := 1; step < j.ranks; step++ {
		other := (j.rank + step) % j.ranks
		region, want := j.part(ds.Shape(), other)
		got := make([]float32, len(want))
		if err := h5io.Read(ctx, ds, got, region); err != nil {
			return 0, err
		}
		if !slices.Equal(got, want) {
			return 0, fmt.Errorf("the values of rank %d differ from those that it wrote", other)
		}
		total += len(got)
	}
	return total, nil
}
