package main

import (
	"fmt"
	"slices"
	"strings"
)

// A group is a set of rows that are reported together.
type group string

const (
	tuning      group = "Tuning arrays"
	heldOut     group = "Held-out arrays"
	classic     group = "Classic arrays"
	specialised group = "Blosc2, VBZ and ZFP"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// The wide benchmark crosses these arrays, of arrays.py, with the settings and
// chunk sizes below. Nobody may tune a coder on the held-out arrays.
var (
	tuningArrays  = []string{"walk", "showers", "traces", "ramp", "names", "events", "labels", "prices", "detector", "hits", "readout"}
	heldOutArrays = []string{"counts", "camera", "particles", "reads", "sound", "mesh", "ocean", "climate"}
	realArrays    = []string{"detector", "hits", "readout", "climate"}

	settings = []string{
		"deflate,level=1", "deflate,level=6", "deflate,level=9", "shuffle|deflate,level=4", "shuffle|deflate,level=9",
		"zstd,level=1", "zstd,level=3", "zstd,level=15",
		"shuffle|zstd,level=1", "shuffle|zstd,level=3", "shuffle|zstd,level=9", "shuffle|zstd,level=19",
		"lzf", "shuffle|lzf", "shuffle|lz4", "bitshuffle", "bitshuffle,codec=zstd",
		"blosc", "blosc,codec=blosclz", "blosc,codec=zstd,level=3",
	}
	chunkSizes = []int{16 * kib, 64 * kib, 256 * kib, 1 * mib, 4 * mib, 16 * mib}

	// slowSettings write a few megabytes a second, so they get less data, in the smaller chunks.
	slowSettings   = []string{"deflate,level=9", "shuffle|deflate,level=9", "zstd,level=15", "shuffle|zstd,level=19"}
	slowChunkSizes = chunkSizes[:4]
)

// How much of an array a row of the wide benchmark writes.
const (
	usualBytes = 16 * mib
	slowBytes  = 4 * mib
)

// The classic arrays have several dimensions, and are written whole.
var (
	classicArrays   = []string{"field", "frames", "ticks"}
	classicChunks   = map[string][]int{"field": {16, 128, 128}, "frames": {1, 512, 1024}, "ticks": {8192}}
	classicSettings = []string{"shuffle|deflate,level=4", "shuffle|zstd,level=3", "shuffle|lz4", "shuffle|lzf",
		"bitshuffle", "blosc", "blosc,codec=zstd,level=3"}
)

// specialisedRows gives those filters the kinds of array that they are for.
var specialisedRows = []row{
	{array: "field", spec: "blosc2,codec=blosclz", chunk: classicChunks["field"]},
	{array: "frames", spec: "blosc2,codec=zstd,level=3,shuffle=bit", chunk: classicChunks["frames"]},
	{array: "ticks", spec: "blosc2,codec=lz4", chunk: classicChunks["ticks"]},
	{array: "traces", spec: "blosc2,codec=zstd,level=3", chunkBytes: 1 * mib},
	{array: "traces", spec: "vbz", chunkBytes: 1 * mib},
	{array: "squiggle", spec: "vbz", chunkBytes: 64 * kib},
	{array: "squiggle", spec: "vbz", chunkBytes: 256 * kib},
	{array: "field", spec: "zfp", chunk: classicChunks["field"]},
	{array: "field", spec: "zfp,accuracy=0.01", chunk: classicChunks["field"]},
	{array: "field", spec: "zfp,rate=8", chunk: classicChunks["field"]},
	{array: "walk", spec: "zfp,accuracy=0.001", chunkBytes: 1 * mib},
}

// A row is one array through one pipeline, in one size of chunk.
type row struct {
	group       group
	array, spec string
	// One of these is set: the chunk's shape, or its size for an array of one dimension.
	chunk      []int
	chunkBytes int

	bytes int             // of the data that was written
	best  map[way]*timing // nil until the row is measured
}

// plan lists the rows, with those of one array together.
//
// Unless full is set, each array of the wide benchmark takes every second
// setting, as on a chessboard. The chunk sizes take turns along both axes.
func plan(full bool) []row {
	var rows []row
	for i, array := range slices.Concat(tuningArrays, heldOutArrays) {
		g := heldOut
		if slices.Contains(tuningArrays, array) {
			g = tuning
		}
		for j, spec := range settings {
			if !full && (i+j)%2 != 0 {
				continue
			}
			sizes := chunkSizes
			if slices.Contains(slowSettings, spec) {
				sizes = slowChunkSizes
			}
			turn := (i + j) / 2
			rows = append(rows, row{group: g, array: array, spec: spec, chunkBytes: sizes[turn%len(sizes)]})
		}
	}
	for _, array := range classicArrays {
		for _, spec := range classicSettings {
			rows = append(rows, row{group: classic, array: array, spec: spec, chunk: classicChunks[array]})
		}
	}
	for _, r := range specialisedRows {
		r.group = specialised
		rows = append(rows, r)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(a.array, b.array) })
	return rows
}

// shapes returns the part of an array that the row writes, and its chunk. An
// array of one dimension is cut to a whole number of chunks.
func (r row) shapes(a arrayInfo) (shape, chunk []int) {
	if r.chunk != nil {
		return a.Shape, r.chunk
	}
	bytes := max(usualBytes, 2*r.chunkBytes)
	if slices.Contains(slowSettings, r.spec) {
		bytes = slowBytes
	}
	length := min(a.Shape[0], bytes/a.ElemSize)
	chunkLength := min(length, r.chunkBytes/a.ElemSize)
	return []int{length - length%chunkLength}, []int{chunkLength}
}

// filter returns the name of the row's last stage.
func (r row) filter() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(r.spec, "shuffle|"), ",")
	return name
}

// lossy reports whether the row may read back other values than it wrote.
func (r row) lossy() bool { return strings.HasPrefix(r.spec, "zfp,") }

// ways returns the ways in which the row is measured.
func (r row) ways() []way {
	all := []way{cFilters, parallel, callback}
	expertKnows := r.filter() == "deflate" || r.filter() == "zstd"
	if expertKnows && r.group != classic {
		all = append(all, expert)
	}
	return all
}

func (r row) chunkLabel() string {
	switch {
	case r.chunk != nil:
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(r.chunk), "[]"), " ", "x")
	case r.chunkBytes < mib:
		return fmt.Sprintf("%dKiB", r.chunkBytes/kib)
	}
	return fmt.Sprintf("%dMiB", r.chunkBytes/mib)
}

// name is what the flag -only matches.
func (r row) name() string {
	return fmt.Sprintf("%s: %s %s %s", r.group, r.array, r.spec, r.chunkLabel())
}
