// Stream appends 1,000 detector frames to a dataset, which compresses them in
// the background, and reads them back one by one.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bitshuffle"
	"github.com/h5filter/h5go/h5filter/h5io"
)

const frames, height, width = 1000, 256, 256

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "stream")
	if err != nil {
		log.Fatal(err)
	}
	ctx, path := context.Background(), filepath.Join(dir, "frames.h5")
	if err = record(ctx, path); err == nil {
		err = replay(ctx, path)
	}
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

// expose fills a frame with a few photon counts, the same for the same number.
func expose(frame []uint16, number int) {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	clear(frame)
	for range len(frame) / 8 {
		frame[random.IntN(len(frame))]++
	}
}

func record(ctx context.Context, path string) (err error) {
	file, err := h5io.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	ds, err := h5io.CreateDataset[uint16](file, "entry/frames", h5io.Layout{
		Shape:    []int{0, height, width},
		MaxShape: []int{h5io.Unlimited, height, width},
		Chunk:    []int{1, height, width},
		Stages:   []h5filter.Stage{bitshuffle.Options{}.Stage()},
	})
	if err != nil {
		return err
	}
	var report h5io.Report
	appender, err := h5io.NewAppender[uint16](ctx, ds, h5io.WithReport(&report))
	if err != nil {
		return err
	}
	frame := make([]uint16, height*width)
	for number := range frames {
		expose(frame, number)
		if err := appender.Append(frame); err != nil {
			return err
		}
	}
	if err := appender.Close(); err != nil {
		return err
	}
	fmt.Printf("appended %v: %d bytes stored as %d\n", ds.Shape(), report.RawBytes, report.StoredBytes)
	return nil
}

func replay(ctx context.Context, path string) error {
	file, err := h5io.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "entry/frames")
	if err != nil {
		return err
	}
	want, count := make([]uint16, height*width), 0
	for block, err := range h5io.Blocks[uint16](ctx, ds) {
		if err != nil {
			return err
		}
		if expose(want, block.Start[0]); !slices.Equal(block.Data, want) {
			return fmt.Errorf("frame %d differs from what was appended", block.Start[0])
		}
		count++
	}
	fmt.Printf("read back %d equal frames\n", count)
	return nil
}
