package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"time"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// serve is the contestant that runs the module's filters.
func serve(ctx context.Context) error {
	lib, err := csrc.Bind()
	if err != nil {
		return err
	}
	jobs, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if err := answers.Encode("HDF5 " + lib.VersionString()); err != nil {
		return err
	}
	var a array
	for jobs.More() {
		var j job
		if err := jobs.Decode(&j); err != nil {
			return err
		}
		if err := a.load(ctx, j.Array); err != nil {
			return err
		}
		t, err := a.measure(ctx, j)
		if err != nil {
			return err
		}
		if err := answers.Encode(t); err != nil {
			return err
		}
	}
	return nil
}

// An array is the content of a file from arrays.py, and room to read it back.
type array struct {
	path       string
	file       *h5io.File
	model      *h5io.Dataset
	rows       int // the length of the first dimension
	data, room []byte
}

// load makes a the array in a file, unless it is that already.
func (a *array) load(ctx context.Context, path string) (err error) {
	if path == a.path {
		return nil
	}
	if a.file != nil {
		_ = a.file.Close() // it was only read
	}
	*a = array{path: path}
	if a.file, err = h5io.Open(path); err != nil {
		return err
	}
	if a.model, err = h5io.OpenDataset(a.file, "array"); err != nil {
		return err
	}
	layout, err := h5io.LayoutOf(a.model)
	if err != nil {
		return err
	}
	a.rows = layout.Shape[0]
	a.data, err = h5io.ReadBytes(ctx, a.model)
	a.room = make([]byte, len(a.data))
	return err
}

func (a *array) measure(ctx context.Context, j job) (t timing, err error) {
	stages, err := h5filter.Parse(j.Spec)
	if err != nil {
		return t, err
	}
	layout := h5io.Layout{Shape: j.Shape, Chunk: j.Chunk, Stages: stages}
	size := len(a.data) / a.rows * j.Shape[0]
	data, back := a.data[:size], a.room[:size]

	t.Seconds[opWrite], err = timed(j, func() error { return write(ctx, j, a.model, layout, data) })
	if err != nil {
		return t, err
	}
	t.Seconds[opRead] = math.Inf(1)
	for range j.Reads {
		fillWithOnes(back)
		seconds, err := timed(j, func() error { return read(ctx, j, back) })
		if err != nil {
			return t, err
		}
		t.Seconds[opRead] = min(t.Seconds[opRead], seconds)
	}
	if !bytes.Equal(data, back) {
		t.Altered = fmt.Sprintf("%08x", crc32.ChecksumIEEE(back))
	}
	info, err := os.Stat(j.Scratch)
	if err != nil {
		return t, err
	}
	t.Size = info.Size()
	return t, os.Remove(j.Scratch)
}

// fillWithOnes maps memory, and wipes out what an earlier read left in it.
func fillWithOnes(memory []byte) {
	memory[0] = 1
	for done := 1; done < len(memory); done *= 2 {
		copy(memory[done:], memory[:done])
	}
}

// timed returns the seconds that action takes, on the job's clock.
func timed(j job, action func() error) (float64, error) {
	if !j.CPUTime {
		begin := time.Now()
		err := action()
		return time.Since(begin).Seconds(), err
	}
	before, errBefore := processorTime()
	err := action()
	after, errAfter := processorTime()
	return (after - before).Seconds(), errors.Join(errBefore, err, errAfter)
}

// everything is H5S_ALL: the callback way is one bare H5Dwrite or H5Dread of
// the whole dataset, as another binding would make it.
const everything = 0

func write(ctx context.Context, j job, model *h5io.Dataset, layout h5io.Layout, data []byte) (err error) {
	file, err := h5io.Create(j.Scratch)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := h5io.CreateDatasetLike(file, "d", model, layout)
	if err != nil {
		return err
	}
	if j.Way == parallel {
		return h5io.Write(ctx, ds, data, h5io.Raw())
	}
	return csrc.Do(func(s *csrc.Scope) error {
		s.Write(ds.ID(), s.TypeOf(ds.ID()), everything, everything, data, false)
		return nil
	})
}

func read(ctx context.Context, j job, into []byte) error {
	file, err := h5io.Open(j.Scratch)
	if err != nil {
		return err
	}
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "d")
	if err != nil {
		return err
	}
	if j.Way == parallel {
		return h5io.Read(ctx, ds, into, h5io.Raw())
	}
	return csrc.Do(func(s *csrc.Scope) error {
		s.Read(ds.ID(), s.TypeOf(ds.ID()), everything, everything, into)
		return nil
	})
}
