// Quickstart defines a filter, writes a dataset through it and zstd, and reads it back.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/zstd"
)

// diff stores each byte as its difference from the one before.
var diff = h5filter.Filter{
	ID: 40000, Name: "diff",
	Encode: func(c *h5filter.Chunk) ([]byte, error) {
		for i := len(c.Data) - 1; i > 0; i-- {
			c.Data[i] -= c.Data[i-1]
		}
		return c.Data, nil
	},
	Decode: func(c *h5filter.Chunk) ([]byte, error) {
		for i := 1; i < len(c.Data); i++ {
			c.Data[i] += c.Data[i-1]
		}
		return c.Data, nil
	},
}

func main() {
	log.SetFlags(0)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	h5filter.MustRegister(diff)
	dir, err := os.MkdirTemp("", "quickstart")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "times.h5")

	times := make([]int64, 1<<20)
	for i := range times {
		times[i] = int64(i*1000 + i*i%7)
	}
	report, err := write(ctx, path, times)
	if err != nil {
		return err
	}
	back, err := read(ctx, path)
	if err != nil {
		return err
	}
	if !slices.Equal(times, back) {
		return errors.New("the values that were read differ from those written")
	}
	fmt.Printf("wrote %d bytes as %d through shuffle, diff and zstd\n", report.RawBytes, report.StoredBytes)
	fmt.Printf("read back %d equal values\n", len(back))
	return nil
}

func write(ctx context.Context, path string, times []int64) (report h5io.Report, err error) {
	file, err := h5io.Create(path)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := h5io.CreateDataset[int64](file, "run/times", h5io.Layout{
		Shape:  []int{len(times)},
		Stages: []h5filter.Stage{h5filter.Shuffle(), {ID: diff.ID}, zstd.Options{Level: 3}.Stage()},
	})
	if err != nil {
		return report, err
	}
	err = h5io.Write(ctx, ds, times, h5io.WithReport(&report))
	return report, err
}

func read(ctx context.Context, path string) ([]int64, error) {
	file, err := h5io.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "run/times")
	if err != nil {
		return nil, err
	}
	times := make([]int64, ds.Shape()[0])
	return times, h5io.Read(ctx, ds, times)
}
