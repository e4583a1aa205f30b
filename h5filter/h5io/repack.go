package h5io

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/internal/repack"
	"github.com/h5filter/h5go/h5filter/internal/source"
)

// Repack copies the whole file src to a new file dst, and changes how its datasets
// are stored. Groups, links, attributes, types, references and values stay as they
// are, and no other file is opened. docs/repack.md has the details.
//
// plan gets each dataset's layout, once however many names the dataset has, and may
// change its Stages and Chunk. If there are Stages and Chunk is nil, about 1 MiB is
// chosen. An error from plan ends the copy. A nil plan changes nothing.
//
// Chunks whose storage does not change are copied without being decoded. A dataset
// keeps its storage, whatever the plan says, if its filter is missing, if it is a
// scalar, virtual, external or of variable length, or if the pipeline refuses it.
// See [Warnings].
//
// dst appears only when it is complete. If it exists, the error is fs.ErrExist,
// unless [Overwrite] is given. Repack also takes [Workers], [MaxInFlight], [Progress],
// which counts the bytes of src, and [KeepBits], which rounds every dataset of
// float32 or float64, coordinates included, and gives it netCDF's attribute for that.
func Repack(ctx context.Context, dst, src string, plan func(name string, l *Layout) error, opts ...Option) error {
	o := newOptions(opts)
	if o.region != nil || o.viaLibrary || o.report != nil {
		return fileError("repack", src, errors.New("the options Region, ViaLibrary and WithReport are not for whole files"))
	}
	if o.keepBits != nil && *o.keepBits < 0 {
		return fileError("repack", src, fmt.Errorf("KeepBits takes a number of bits, not %d", *o.keepBits))
	}
	file, err := source.Open(src)
	if err != nil {
		return fileError("open", src, err)
	}
	defer file.Close()
	entries, err := file.Entries(ctx)
	if err != nil {
		return fileError("repack", src, err)
	}

	job := repack.Options{Replace: o.repack.overwrite, Engine: o.engine, Progress: o.progress, Warn: o.repack.warn}
	job.Plan = func(d *source.Dataset) (repack.Storage, error) {
		storage, err := storageOf(d, plan)
		storage.KeepBits = o.keepBits
		return storage, err
	}
	if o.repack.warn != nil {
		job.Done = func(outcome repack.Outcome) {
			// A missing filter has had its warning.
			if outcome.Kept != nil && !errors.Is(outcome.Kept, h5filter.ErrUnknownFilter) {
				o.repack.warn(outcome.Name, outcome.Kept)
			}
		}
	}
	return fileError("repack", src, repack.Run(ctx, dst, file, entries, job))
}

// storageOf returns what plan makes of a dataset's layout.
func storageOf(d *source.Dataset, plan func(name string, l *Layout) error) (repack.Storage, error) {
	before, l := layoutOfSource(d), layoutOfSource(d)
	if plan != nil {
		if err := plan(d.Name, &l); err != nil {
			return repack.Storage{}, err
		}
	}
	if !slices.Equal(l.Shape, before.Shape) || !slices.Equal(l.MaxShape, before.MaxShape) || !reflect.DeepEqual(l.Fill, before.Fill) {
		return repack.Storage{}, errors.New("a plan may change only Stages and Chunk")
	}
	if l.Chunk == nil && before.Chunk != nil {
		l.Chunk = l.chooseChunk(d.Type.Size, false)
	}
	return repack.Storage{Stages: l.Stages, Chunk: l.Chunk}, nil
}

// layoutOfSource returns a Layout that shares no memory with d.
func layoutOfSource(d *source.Dataset) Layout {
	l := Layout{Shape: slices.Clone(d.Shape), MaxShape: slices.Clone(d.MaxShape), Chunk: slices.Clone(d.Chunk)}
	for _, stage := range d.Stages {
		stage.Params = slices.Clone(stage.Params)
		l.Stages = append(l.Stages, stage)
	}
	if d.Fill != nil {
		l.Fill = slices.Clone(d.Fill)
	}
	return l
}
