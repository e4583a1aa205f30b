package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bitshuffle"
	"github.com/h5filter/h5go/h5filter/blosc"
	"github.com/h5filter/h5go/h5filter/bzip2"
	"github.com/h5filter/h5go/h5filter/lz4"
	"github.com/h5filter/h5go/h5filter/lzf"
	"github.com/h5filter/h5go/h5filter/zstd"
	"github.com/h5filter/h5go/internal/registry"
)

// A step is a stage, and the Go expression that makes it.
type step struct {
	stage h5filter.Stage
	code  string
}

// A candidate is a pipeline that tune tries.
type candidate []step

// candidates returns the pipelines worth trying on elements of that size.
func candidates(elemSize int) []candidate {
	var list []candidate
	for _, compressor := range []step{
		{lz4.Options{}.Stage(), "lz4.Options{}.Stage()"},
		{lzf.Options{}.Stage(), "lzf.Options{}.Stage()"},
		{zstd.Options{Level: 1}.Stage(), "zstd.Options{Level: 1}.Stage()"},
		{zstd.Options{Level: 3}.Stage(), "zstd.Options{Level: 3}.Stage()"},
		{zstd.Options{Level: 9}.Stage(), "zstd.Options{Level: 9}.Stage()"},
		{h5filter.Deflate(4), "h5filter.Deflate(4)"},
		{bzip2.Options{}.Stage(), "bzip2.Options{}.Stage()"},
	} {
		list = append(list, candidate{compressor})
		if elemSize > 1 {
			list = append(list, candidate{{h5filter.Shuffle(), "h5filter.Shuffle()"}, compressor})
		}
	}
	return append(list,
		candidate{{bitshuffle.Options{}.Stage(), "bitshuffle.Options{}.Stage()"}},
		candidate{{bitshuffle.Options{Codec: bitshuffle.Zstd}.Stage(), "bitshuffle.Options{Codec: bitshuffle.Zstd}.Stage()"}},
		candidate{{blosc.Options{}.Stage(), "blosc.Options{}.Stage()"}},
		candidate{{blosc.Options{Shuffle: blosc.BitShuffle}.Stage(), "blosc.Options{Shuffle: blosc.BitShuffle}.Stage()"}},
		candidate{{blosc.Options{Codec: blosc.Zstd}.Stage(), "blosc.Options{Codec: blosc.Zstd}.Stage()"}},
	)
}

// candidateOf returns a dataset's own pipeline, which must be all in Go, as
// mandatory stages. Naming a filter's ID makes a program import its package.
func candidateOf(stages []h5filter.Stage) (c candidate) {
	for _, stage := range stages {
		stage.Optional = false
		id := fmt.Sprint(stage.ID)
		if filter := registry.Lookup(uint16(stage.ID)); filter != nil {
			id = filter.Name + ".ID"
		}
		code := fmt.Sprintf("{ID: %s}", id)
		if len(stage.Params) > 0 {
			params := strings.ReplaceAll(strings.Trim(fmt.Sprint(stage.Params), "[]"), " ", ", ")
			code = fmt.Sprintf("{ID: %s, Params: []uint32{%s}}", id, params)
		}
		c = append(c, step{stage, code})
	}
	return c
}

func (c candidate) spec() string {
	stages := make([]h5filter.Stage, len(c))
	for i, s := range c {
		stages[i] = s.stage
	}
	return spec(stages)
}

// code returns a Go statement. Nothing from the file is in it but numbers.
func (c candidate) code() string {
	codes := make([]string, len(c))
	for i, s := range c {
		codes[i] = s.code
	}
	return "stages := []h5filter.Stage{" + strings.Join(codes, ", ") + "}"
}

// withCurrent adds a dataset's pipeline to the list unless that has it, and returns its place.
func withCurrent(list []candidate, current candidate) ([]candidate, int) {
	if i := slices.IndexFunc(list, func(c candidate) bool { return c.spec() == current.spec() }); i >= 0 {
		return list, i
	}
	return append(list, current), len(list)
}
