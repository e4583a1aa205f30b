package filtertest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// checkLibrary writes every dataset through libhdf5's callback, and reads it
// back both through the callback and through h5io's own workers.
func (k *kit) checkLibrary() error {
	return withStandIn(k.filter, func(id h5filter.ID) error {
		return withTypes(func(dir string, types *h5io.File) error {
			file, err := h5io.Create(filepath.Join(dir, "filtered.h5"))
			if err != nil {
				return err
			}
			// Optional, so that Encode may decline. h5io still reports its failures.
			stage := h5filter.Stage{ID: id, Params: k.params, Optional: true}
			for i, d := range k.datasets {
				if err = d.writeAndRead(file, strconv.Itoa(i), types, stage); err != nil {
					err = fmt.Errorf("%v: the filter passes on its own, so look at what a real dataset adds "+
						"(a fill value that is not zero, edge chunks that are padded with it, memory from C): %w", d, err)
					break
				}
			}
			return errors.Join(err, file.Close())
		})
	})
}

func (d *dataset) writeAndRead(file *h5io.File, name string, types *h5io.File, stage h5filter.Stage) error {
	shape, data := d.contents()
	ds, err := d.create(file, name, types, h5io.Layout{Shape: shape, Chunk: d.shape, Stages: []h5filter.Stage{stage}})
	if err != nil {
		return err
	}
	// Closing empties libhdf5's cache, so that reading has to decode.
	ctx := context.Background()
	if err := errors.Join(h5io.Write(ctx, ds, data, h5io.Raw(), h5io.ViaLibrary()), ds.Close()); err != nil {
		return err
	}
	if ds, err = h5io.OpenDataset(file, name); err != nil {
		return err
	}
	defer ds.Close()
	for _, way := range []h5io.Option{h5io.ViaLibrary(), h5io.Workers(4)} {
		back, err := h5io.ReadBytes(ctx, ds, way)
		if err != nil {
			return err
		}
		if err := difference(back, data); err != nil {
			return err
		}
	}
	return nil
}

// contents stacks the samples, a chunk of fill values and half a chunk of noise.
func (d *dataset) contents() (shape []int, data []byte) {
	for _, s := range d.samples {
		data = append(data, s.data...)
	}
	size, rows := len(d.samples[0].data), d.shape[0]
	edgeRows := (rows + 1) / 2
	shape = slices.Concat([]int{(len(d.samples)+1)*rows + edgeRows}, d.shape[1:])
	return shape, slices.Concat(data, fill(size), noise(size/rows*edgeRows))
}

func fill(size int) []byte { return bytes.Repeat([]byte{0x2a}, size) }

// create gives the dataset a fill value, unless Setup refuses that.
func (d *dataset) create(file *h5io.File, name string, types *h5io.File, layout h5io.Layout) (*h5io.Dataset, error) {
	like, err := h5io.OpenDataset(types, d.elem.path)
	if err != nil {
		return nil, err
	}
	defer like.Close()
	filled := layout
	filled.Fill = fill(d.elem.Size)
	ds, err := h5io.CreateDatasetLike(file, name, like, filled)
	if failure, ok := errors.AsType[*h5filter.Error](err); ok && failure.Op == "setup" && !errors.Is(err, h5filter.ErrPanic) {
		return h5io.CreateDatasetLike(file, name, like, layout)
	}
	return ds, err
}
