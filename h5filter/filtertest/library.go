package filtertest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// checkLibrary writes every dataset through libhdf5's callback, and reads it
// back both through the callback and through h5io's own workers.
func (k *kit) checkLibrary() error {
	return withStandIn(k.filter, func(id h5filter.ID) error {
		return withFiles(func(file, types *h5io.File) error {
			stage := h5filter.Stage{ID: id, Params: k.config.Params}
			for i, d := range k.datasets {
				if err := k.writeAndRead(d, file, types, strconv.Itoa(i), stage); err != nil {
					return fmt.Errorf("%v: the filter passes on its own, so look at what a real dataset adds "+
						"(a fill value that is not zero, edge chunks that are padded with it, memory from C): %w", d, err)
				}
			}
			return nil
		})
	})
}

func (k *kit) writeAndRead(d *dataset, file, types *h5io.File, name string, stage h5filter.Stage) error {
	shape, data := d.contents()
	ds, err := d.create(file, types, name, shape, stage)
	if err != nil {
		return err
	}
	// Closing empties libhdf5's cache, so that reading has to decode.
	ctx := context.Background()
	err = h5io.Write(ctx, ds, data, h5io.Raw(), h5io.ViaLibrary())
	if err := errors.Join(err, ds.Close()); err != nil {
		return err
	}
	ds, err = h5io.OpenDataset(file, name)
	if err != nil {
		return err
	}
	defer ds.Close()
	for _, way := range []h5io.Option{h5io.ViaLibrary(), h5io.Workers(4)} {
		back, err := h5io.ReadBytes(ctx, ds, way)
		if err != nil {
			return err
		}
		if err := k.compareChunks(d, back, data); err != nil {
			return err
		}
	}
	return nil
}

// compareChunks compares two datasets a chunk at a time. It completes the last
// chunk of each with zeros.
func (k *kit) compareChunks(d *dataset, got, want []byte) error {
	size := d.size()
	padding := make([]byte, size)
	got, want = slices.Concat(got, padding), slices.Concat(want, padding)
	for at := 0; at+size < len(want); at += size {
		if err := k.compare(d, got[at:at+size], want[at:at+size]); err != nil {
			return fmt.Errorf("chunk %d: %w", at/size, err)
		}
	}
	return nil
}

// contents stacks the samples, a chunk of fill values and half a chunk of noise.
// An author's data gets only half of its own first chunk added.
func (d *dataset) contents() (shape []int, data []byte) {
	for _, s := range d.samples {
		data = append(data, s.data...)
	}
	rowSize := d.size() / d.shape[0]
	edgeSize := (d.shape[0] + 1) / 2 * rowSize
	if d.authors {
		data = append(data, d.samples[0].data[:edgeSize]...)
	} else {
		data = slices.Concat(data, fill(d.size()), noise(edgeSize))
	}
	shape = slices.Clone(d.shape)
	shape[0] = len(data) / rowSize
	return shape, data
}

func fill(size int) []byte { return bytes.Repeat([]byte{0x2a}, size) }

// create gives the dataset a fill value, and makes the stage optional so that
// Encode may decline; h5io still reports its failures. It does without whichever
// of the two Setup refuses.
func (d *dataset) create(file, types *h5io.File, name string, shape []int, stage h5filter.Stage) (ds *h5io.Dataset, err error) {
	fills := []any{fill(d.elem.Size), nil}
	if d.authors {
		fills = []any{nil}
	}
	for _, value := range fills {
		for _, optional := range []bool{true, false} {
			stage.Optional = optional
			layout := h5io.Layout{Shape: shape, Chunk: d.shape, Fill: value, Stages: []h5filter.Stage{stage}}
			ds, err = d.elem.create(file, types, name, layout)
			if !refusedBySetup(err) {
				return ds, err
			}
		}
	}
	return nil, err
}

func refusedBySetup(err error) bool {
	failure, ok := errors.AsType[*h5filter.Error](err)
	return ok && failure.Op == "setup" && !errors.Is(err, h5filter.ErrPanic)
}
