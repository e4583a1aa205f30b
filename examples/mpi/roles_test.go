//go:build mpi

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// roles are what the test binary does when mpirun starts it as a rank.
var roles = map[string]func(){
	"example":         main,
	"fails in create": failing(func(decoding bool, _ []byte) bool { return !decoding }),
	"fails in write":  failing(func(decoding bool, data []byte) bool { return !decoding && slices.Max(data) > 0 }),
	"fails in merge":  failing(func(decoding bool, data []byte) bool { return decoding && slices.Max(data) == 0 }),
	"fails in read":   failing(func(decoding bool, data []byte) bool { return decoding && slices.Max(data) > 0 }),
	"optional":        onFile(writeOptional),
	"cached":          onFile(readCached),
	"rewrite":         onFile(rewrite),
}

func TestMain(m *testing.M) {
	if role := testenv.Role(); role != "" {
		roles[role]()
		return
	}
	m.Run()
}

const (
	failingRank = "2"
	failureText = "the sensor table is missing on this node"
)

// failing runs the example with a filter "flaky", which fails on one rank only.
func failing(when func(decoding bool, data []byte) bool) func() {
	step := func(decoding bool) h5filter.Func {
		return func(c *h5filter.Chunk) ([]byte, error) {
			if os.Getenv("OMPI_COMM_WORLD_RANK") == failingRank && when(decoding, c.Data) {
				return nil, errors.New(failureText)
			}
			return c.Data, nil
		}
	}
	return func() {
		h5filter.MustRegister(h5filter.Filter{ID: 40100, Name: "flaky", Encode: step(false), Decode: step(true)})
		main()
	}
}

// onFile runs fn on every rank, with a new shared file.
func onFile(fn func(job, sharedFile) error) func() {
	return func() {
		runJob(func(j job) error {
			file, err := createShared(os.Args[1])
			if err != nil {
				return err
			}
			if err := fn(j, file); err != nil {
				return err
			}
			fmt.Printf("rank %d is done\n", j.rank)
			return file.close()
		})
	}
}

// createForeign creates a dataset of float32 with zstd as another binding would,
// with libhdf5's usual chunk cache.
func createForeign(file sharedFile, name string, shape, chunk []int, optional bool) h5test.ID {
	list := h5test.Open("H5Pcreate", h5test.Global("H5P_CLS_DATASET_CREATE_ID_g"))
	h5test.Call("H5Pset_chunk", list, len(chunk), chunk)
	h5test.Call("H5Pset_filter", list, zstd.ID, optional, 0, nil)
	space := h5test.Open("H5Screate_simple", len(shape), shape, nil)
	return h5test.Open("H5Dcreate2", file, name, h5test.Global("H5T_NATIVE_FLOAT_g"), space, 0, list, 0)
}

// refused prints an error, which must be ErrUnsupported.
func refused(err error) error {
	if !errors.Is(err, h5filter.ErrUnsupported) {
		return fmt.Errorf("want ErrUnsupported, got: %w", err)
	}
	fmt.Println(err)
	return nil
}

func writeOptional(j job, file sharedFile) error {
	shape := []int{4, 100}
	ds := createForeign(file, "field", shape, []int{1, 100}, true)
	region, values := j.part(shape, j.rank)
	return errors.Join(refused(h5io.Write(context.Background(), ds, values, region)), h5test.Status("H5Dclose", ds))
}

// readCached writes through a handle with a chunk cache, and can read only once
// h5io has opened the dataset itself.
func readCached(j job, file sharedFile) error {
	ctx, shape := context.Background(), []int{4, 100}
	cached := createForeign(file, "field", shape, []int{1, 100}, false)
	region, values := j.part(shape, j.rank)
	err := errors.Join(h5io.Write(ctx, cached, values, region), file.sync(),
		refused(h5io.Read(ctx, cached, values, region)), h5test.Status("H5Dclose", cached))
	if err != nil {
		return err
	}
	ds, err := h5io.OpenDataset(file, "field")
	if err != nil {
		return err
	}
	if _, err := j.readOthers(ctx, ds); err != nil {
		return err
	}
	return ds.Close()
}

// rewrite writes to datasets several times, and reads them whole after each write.
func rewrite(j job, file sharedFile) error {
	// Chunks that one rank writes, that ranks share, and one for all.
	for _, chunk := range [][]int{{2, 200}, {3, 256}, {8, columns}} {
		ds, err := h5io.CreateDataset[float32](file, fmt.Sprint(chunk), h5io.Layout{
			Shape: []int{8, columns}, MaxShape: []int{h5io.Unlimited, columns}, Chunk: chunk,
			Stages: []h5filter.Stage{zstd.Options{}.Stage()},
		})
		if err != nil {
			return err
		}
		var model []float32
		for i, r := range []round{{8, 2, 1}, {8, 2, 1e6}, {8, 1, 2}, {8, 0, 1}, {13, 3, 1e6}, {13, 1, 1}} {
			if model, err = r.play(j, file, ds, model); err != nil {
				return fmt.Errorf("chunks of %v, write %d: %w", chunk, i+1, err)
			}
		}
		if err := ds.Close(); err != nil {
			return err
		}
	}
	return nil
}

const columns = 600

// A round is one collective write to the first rows of a dataset. The spread of
// its values decides the chunks' new sizes, and so moves them in the file.
type round struct{ rows, rowsPerRank, spread int }

// play makes the same change to the dataset and to a model of it, and compares them.
func (r round) play(j job, file sharedFile, ds *h5io.Dataset, model []float32) ([]float32, error) {
	ctx, size := context.Background(), r.rowsPerRank*columns
	model = append(model, make([]float32, r.rows*columns-len(model))...)
	random := rand.New(rand.NewPCG(uint64(r.rows), uint64(r.spread)))
	for i := range j.ranks * size {
		model[i] = float32(r.rows + random.IntN(r.spread))
	}
	region := h5io.Region([]int{j.rank * r.rowsPerRank, 0}, []int{r.rowsPerRank, columns})
	got := make([]float32, len(model))
	err := errors.Join(
		h5io.Extend(ds, []int{r.rows, columns}),
		h5io.Write(ctx, ds, model[j.rank*size:][:size], region),
		file.sync(),
		h5io.Read(ctx, ds, got),
		file.sync(), // or a fast rank's next write would overtake a slow one's read
	)
	if err == nil && !slices.Equal(got, model) {
		err = errors.New("the values that were read are not the latest")
	}
	return model, err
}
