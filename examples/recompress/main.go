// Recompress copies a file, and stores one of its datasets through other filters.
//
//	recompress IN.h5 DATASET OUT.h5 "shuffle|zstd,level=3"
//
// All else stays as it is. OUT.h5 is replaced only once the copy is complete.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path"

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
	err := run(ctx, os.Args[1], path.Join("/", os.Args[2]), os.Args[3], os.Args[4])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, in, dataset, out, spec string) error {
	stages, err := h5filter.Parse(spec)
	if err != nil {
		return err
	}
	if err := checkExists(in, dataset); err != nil {
		return err
	}

	// A dataset with several names is planned once, under the one that h5filter ls shows.
	plan := func(name string, layout *h5io.Layout) error {
		if name == dataset {
			layout.Stages = stages
		}
		return nil
	}
	warn := func(name string, reason error) { log.Printf("%q: %v", name, reason) }
	err = h5io.Repack(ctx, out, in, plan, h5io.Overwrite(), h5io.Warnings(warn))
	if err != nil {
		return err
	}

	before, err := os.Stat(in)
	if err != nil {
		return err
	}
	after, err := os.Stat(out)
	if err != nil {
		return err
	}
	fmt.Printf("%q through %v: the file went from %d to %d bytes\n", dataset, stages, before.Size(), after.Size())
	return nil
}

// checkExists finds a mistyped name before any work is done.
func checkExists(in, dataset string) error {
	file, err := h5io.Open(in)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = h5io.OpenDataset(file, dataset)
	return err
}
