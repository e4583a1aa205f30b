// Recompress copies a dataset into a new file through other filters.
//
//	recompress IN.h5 DATASET OUT.h5 "shuffle|zstd,level=3"
//
// The copy has the same name, type, shape, chunks and fill value, but no
// attributes. OUT.h5 is replaced only once the copy is complete.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/h5io"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Print(`usage: recompress IN.h5 DATASET OUT.h5 "shuffle|zstd,level=3"`)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1], os.Args[2], os.Args[3], os.Args[4])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, inPath, name, outPath, spec string) error {
	stages, err := h5filter.Parse(spec)
	if err != nil {
		return err
	}
	if sameFile(inPath, outPath) {
		return fmt.Errorf("%q is the input file; choose another name for the output", outPath)
	}
	in, err := h5io.Open(inPath)
	if err != nil {
		return err
	}
	defer in.Close()
	src, err := h5io.OpenDataset(in, name)
	if err != nil {
		return err
	}

	dir, err := os.MkdirTemp(filepath.Dir(outPath), ".recompress")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "draft.h5")
	out, err := h5io.Create(draft)
	if err != nil {
		return err
	}
	raw, stored, err := copyDataset(ctx, src, out, name, stages)
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, outPath); err != nil {
		return err
	}
	fmt.Printf("%q: %d bytes stored as %d through %v\n", name, raw, stored, stages)
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// copyDataset goes block by block, so the dataset may be larger than memory.
func copyDataset(ctx context.Context, src *h5io.Dataset, out *h5io.File, name string, stages []h5filter.Stage) (raw, stored int64, err error) {
	layout, err := h5io.LayoutOf(src)
	if err != nil {
		return 0, 0, err
	}
	layout.Stages = stages
	dst, err := h5io.CreateDatasetLike(out, name, src, layout)
	if err != nil {
		return 0, 0, err
	}
	for block, err := range h5io.Blocks[byte](ctx, src, h5io.Raw()) {
		var report h5io.Report
		if err == nil {
			err = h5io.Write(ctx, dst, block.Data, h5io.Raw(), h5io.Region(block.Start, block.Count), h5io.WithReport(&report))
		}
		if err != nil {
			return 0, 0, err
		}
		raw, stored = raw+report.RawBytes, stored+report.StoredBytes
	}
	return raw, stored, nil
}
