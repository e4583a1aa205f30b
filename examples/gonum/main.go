// Gonum writes and reads compressed data through gonum.org/v1/hdf5, and then uses
// h5io on gonum's handles for attributes, stored chunks and a packet table. It is a
// module of its own, so that h5filter does not depend on that one.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/hdf5"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all" // enough for reading
	"github.com/h5filter/h5go/h5filter/zstd"
)

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "gonum")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(filepath.Join(dir, "example.h5")), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	values := make([]float64, 1<<16)
	for i := range values {
		values[i] = float64(i / 16)
	}
	// Do gives a filter's own error in place of "code -1". Filters may run as
	// late as Close, so that is inside too.
	if err := h5filter.Do(func() error { return write(path, values) }); err != nil {
		return err
	}
	back, err := read(path)
	if err != nil {
		return err
	}
	if !slices.Equal(values, back) {
		return errors.New("the values that were read differ from those written")
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	fmt.Printf("%d bytes went through a file of %d\n", 8*len(values), info.Size())
	return goBeyond(path)
}

func write(path string, values []float64) (err error) {
	dcpl, err := hdf5.NewPropList(hdf5.P_DATASET_CREATE)
	if err != nil {
		return err
	}
	defer dcpl.Close()
	if err := dcpl.SetChunk([]uint{1 << 14}); err != nil {
		return err
	}
	// The one line that writing needs.
	if err := h5filter.Apply(dcpl, h5filter.Shuffle(), zstd.Options{Level: 3}.Stage()); err != nil {
		return err
	}

	space, err := hdf5.CreateSimpleDataspace([]uint{uint(len(values))}, nil)
	if err != nil {
		return err
	}
	defer space.Close()
	file, err := hdf5.CreateFile(path, hdf5.F_ACC_TRUNC)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := file.CreateDatasetWith("values", hdf5.T_NATIVE_DOUBLE, space, dcpl)
	if err != nil {
		return err
	}
	return errors.Join(ds.Write(&values), ds.Close())
}

// read is plain gonum.
func read(path string) ([]float64, error) {
	file, err := hdf5.OpenFile(path, hdf5.F_ACC_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	ds, err := file.OpenDataset("values")
	if err != nil {
		return nil, err
	}
	defer ds.Close()
	space := ds.Space()
	defer space.Close()
	values := make([]float64, space.SimpleExtentNPoints())
	return values, ds.Read(&values)
}
