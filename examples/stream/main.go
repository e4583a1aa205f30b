// Stream records a NeXus file that other programs can follow while it grows:
// 1,000 detector frames, and a table with the time of each. It then reads the
// frames back one by one.
//
//	go run ./examples/stream [FILE]
//
// Without FILE it uses a temporary one, and removes it.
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

	"github.com/h5filter/h5go/h5filter/h5io"
)

const frames, height, width = 1000, 256, 256

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	switch len(args) {
	case 0:
		dir, err := os.MkdirTemp("", "stream")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		return run(ctx, []string{filepath.Join(dir, "frames.nxs")})
	case 1:
		if err := record(ctx, args[0]); err != nil {
			return err
		}
		return replay(ctx, args[0])
	default:
		return errors.New("usage: stream [FILE]")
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

func replay(ctx context.Context, path string) error {
	file, err := h5io.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "entry/data/frames")
	if err != nil {
		return err
	}
	want := make([]uint16, height*width)
	count := 0
	for block, err := range h5io.Blocks[uint16](ctx, ds) {
		if err != nil {
			return err
		}
		expose(want, block.Start[0])
		if !slices.Equal(block.Data, want) {
			return fmt.Errorf("frame %d differs from what was appended", block.Start[0])
		}
		count++
	}
	fmt.Printf("read back %d equal frames\n", count)
	return nil
}
