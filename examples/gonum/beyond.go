package main

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/hdf5"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
)

// goBeyond does what gonum cannot, on gonum's own handles.
func goBeyond(path string) (err error) {
	file, err := hdf5.OpenFile(path, hdf5.F_ACC_RDWR)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := file.OpenDataset("values")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ds.Close()) }()
	return errors.Join(label(ds), listChunks(ds), logEvents(file))
}

func label(ds *hdf5.Dataset) error {
	if err := h5io.SetAttr(ds, "units", "m"); err != nil {
		return err
	}
	units, err := h5io.Attr[string](ds, "units")
	if err != nil {
		return err
	}
	fmt.Println("the units are", units)
	return nil
}

func listChunks(ds *hdf5.Dataset) error {
	for chunk, err := range h5io.Chunks(context.Background(), ds) {
		if err != nil {
			return err
		}
		fmt.Printf("the chunk at %v takes %d bytes\n", chunk.Start, len(chunk.Data))
	}
	return nil
}

type event struct {
	Time   int64
	Energy float64
}

const eventCount = 1000

// logEvents fills a compressed packet table. gonum's CreateTableFrom cannot be
// given filters, so the table is created as a dataset and then opened.
func logEvents(file *hdf5.File) (err error) {
	ds, err := h5io.CreateDataset[event](file, "events", h5io.Layout{
		Shape:    []int{0},
		MaxShape: []int{h5io.Unlimited},
		Stages:   []h5filter.Stage{h5filter.Shuffle(), zstd.Options{}.Stage()},
	})
	if err != nil {
		return err
	}
	if err := ds.Close(); err != nil {
		return err
	}
	table, err := file.OpenTable("events")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, table.Close()) }()

	for time := range int64(eventCount) {
		if err := table.Append(event{Time: time, Energy: 0.5}); err != nil {
			return err
		}
	}
	return nil
}
