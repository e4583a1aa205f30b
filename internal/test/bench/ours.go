package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// An array is a dataset of the arrays file, in memory.
type array struct {
	file       *h5io.File
	model      *h5io.Dataset
	layout     h5io.Layout
	data, back []byte
	path       string // of the file to write
}

func loadArray(ctx context.Context, arraysPath, name, path string) (a *array, err error) {
	a = &array{path: path}
	if a.file, err = h5io.Open(arraysPath); err != nil {
		return nil, err
	}
	if a.model, err = h5io.OpenDataset(a.file, name); err != nil {
		return nil, err
	}
	if a.layout, err = h5io.LayoutOf(a.model); err != nil {
		return nil, err
	}
	a.data, err = h5io.ReadBytes(ctx, a.model)
	a.back = make([]byte, len(a.data))
	return a, err
}

func (a *array) measure(ctx context.Context, w way, pipeline string) (r result, err error) {
	if a.layout.Stages, err = h5filter.Parse(pipeline); err != nil {
		return r, err
	}
	for i := range a.back {
		a.back[i] = 1
	}
	for op, job := range []func(context.Context, way) error{a.write, a.read} {
		start := time.Now()
		if err := job(ctx, w); err != nil {
			return r, err
		}
		r.seconds[op] = time.Since(start).Seconds()
	}
	if !bytes.Equal(a.data, a.back) {
		return r, errors.New("the data read back differs from the data written")
	}
	info, err := os.Stat(a.path)
	if err != nil {
		return r, err
	}
	r.size = info.Size()
	return r, os.Remove(a.path)
}

// everything is H5S_ALL: the callback way is one bare H5Dwrite or H5Dread of
// the whole dataset, as another binding would make it.
const everything = 0

func options(w way) []h5io.Option {
	if w == oneWorker {
		return []h5io.Option{h5io.Raw(), h5io.Workers(1)}
	}
	return []h5io.Option{h5io.Raw()}
}

func (a *array) write(ctx context.Context, w way) (err error) {
	file, err := h5io.Create(a.path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := h5io.CreateDatasetLike(file, "d", a.model, a.layout)
	if err != nil {
		return err
	}
	if w != callback {
		return h5io.Write(ctx, ds, a.data, options(w)...)
	}
	return csrc.Do(func(s *csrc.Scope) error {
		s.Write(ds.ID(), s.TypeOf(ds.ID()), everything, everything, a.data, false)
		return nil
	})
}

func (a *array) read(ctx context.Context, w way) error {
	file, err := h5io.Open(a.path)
	if err != nil {
		return err
	}
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "d")
	if err != nil {
		return err
	}
	if w != callback {
		return h5io.Read(ctx, ds, a.back, options(w)...)
	}
	return csrc.Do(func(s *csrc.Scope) error {
		s.Read(ds.ID(), s.TypeOf(ds.ID()), everything, everything, a.back)
		return nil
	})
}
