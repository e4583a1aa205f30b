package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bitshuffle"
	"github.com/h5filter/h5go/h5filter/blosc"
	"github.com/h5filter/h5go/h5filter/blosc2"
	"github.com/h5filter/h5go/h5filter/bzip2"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/lz4"
	"github.com/h5filter/h5go/h5filter/lzf"
	"github.com/h5filter/h5go/h5filter/rounding"
	"github.com/h5filter/h5go/h5filter/vbz"
	"github.com/h5filter/h5go/h5filter/zfp"
	"github.com/h5filter/h5go/h5filter/zstd"
	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/registry"
)

// A step is a stage, and the Go expression that makes it.
type step struct {
	stage h5filter.Stage
	code  string
}

// A Candidate is a pipeline to try.
type Candidate []step

var (
	shuffleStep = step{h5filter.Shuffle(), "h5filter.Shuffle()"}
	zstdStep    = step{zstd.Options{Level: 3}.Stage(), "zstd.Options{Level: 3}.Stage()"}
)

// compressors are tried alone and after a shuffle.
var compressors = []step{
	{lz4.Options{}.Stage(), "lz4.Options{}.Stage()"},
	{lzf.Options{}.Stage(), "lzf.Options{}.Stage()"},
	{zstd.Options{Level: 1}.Stage(), "zstd.Options{Level: 1}.Stage()"},
	zstdStep,
	{zstd.Options{Level: 9}.Stage(), "zstd.Options{Level: 9}.Stage()"},
	{h5filter.Deflate(4), "h5filter.Deflate(4)"},
	{bzip2.Options{}.Stage(), "bzip2.Options{}.Stage()"},
}

// shufflers shuffle for themselves.
var shufflers = []step{
	{bitshuffle.Options{}.Stage(), "bitshuffle.Options{}.Stage()"},
	{bitshuffle.Options{Codec: bitshuffle.Zstd}.Stage(), "bitshuffle.Options{Codec: bitshuffle.Zstd}.Stage()"},
	{blosc.Options{}.Stage(), "blosc.Options{}.Stage()"},
	{blosc.Options{Shuffle: blosc.BitShuffle}.Stage(), "blosc.Options{Shuffle: blosc.BitShuffle}.Stage()"},
	{blosc.Options{Codec: blosc.Zstd}.Stage(), "blosc.Options{Codec: blosc.Zstd}.Stage()"},
	{blosc2.Options{}.Stage(), "blosc2.Options{}.Stage()"},
	{blosc2.Options{Codec: blosc2.Zstd}.Stage(), "blosc2.Options{Codec: blosc2.Zstd}.Stage()"},
}

// Candidates returns the lossless pipelines that are worth trying on a type.
func Candidates(t codec.Type) []Candidate {
	var list []Candidate
	for _, compressor := range compressors {
		list = append(list, Candidate{compressor})
		if t.Size > 1 {
			list = append(list, Candidate{shuffleStep, compressor})
		}
	}
	for _, shuffler := range shufflers {
		list = append(list, Candidate{shuffler})
	}
	if t.Class == codec.Integer && t.Size <= 4 {
		list = append(list, Candidate{{vbz.Options{}.Stage(), "vbz.Options{}.Stage()"}})
	}
	if t.Class == codec.Float || t.Class == codec.Integer && t.Size >= 4 {
		list = append(list, Candidate{{zfp.Options{}.Stage(), "zfp.Options{}.Stage()"}})
	}
	return list
}

// CandidateOf returns a pipeline as mandatory stages. Its Go code names each
// filter's ID where it can, which makes a program import that package.
func CandidateOf(stages []h5filter.Stage) Candidate {
	var c Candidate
	for _, stage := range stages {
		stage.Optional = false
		code := "{ID: " + idExpression(stage.ID)
		if len(stage.Params) > 0 {
			params := strings.Fields(strings.Trim(fmt.Sprint(stage.Params), "[]"))
			code += ", Params: []uint32{" + strings.Join(params, ", ") + "}"
		}
		c = append(c, step{stage, code + "}"})
	}
	return c
}

// roundingIDs names the ids of the one package that has several.
var roundingIDs = map[h5filter.ID]string{
	rounding.BitGroomID:         "rounding.BitGroomID",
	rounding.GranularBitRoundID: "rounding.GranularBitRoundID",
	rounding.BitRoundID:         "rounding.BitRoundID",
}

func idExpression(id h5filter.ID) string {
	if name, ok := roundingIDs[id]; ok {
		return name
	}
	filter := registry.Lookup(uint16(id))
	if filter == nil || filter.Source != nil {
		return fmt.Sprint(uint16(id))
	}
	return filter.Name + ".ID"
}

// Stages returns the pipeline.
func (c Candidate) Stages() []h5filter.Stage {
	stages := make([]h5filter.Stage, len(c))
	for i, s := range c {
		stages[i] = s.stage
	}
	return stages
}

// Spec spells the pipeline as h5filter.Parse reads it.
func (c Candidate) Spec() string { return source.Spec(c.Stages()) }

// Code returns a Go statement. Nothing from a file is in it but numbers.
func (c Candidate) Code() string {
	codes := make([]string, len(c))
	for i, s := range c {
		codes[i] = s.code
	}
	return "stages := []h5filter.Stage{" + strings.Join(codes, ", ") + "}"
}

// include adds a pipeline to the list unless that has it, and returns its place.
func include(list []Candidate, stages []h5filter.Stage) ([]Candidate, int) {
	added := CandidateOf(stages)
	i := slices.IndexFunc(list, func(c Candidate) bool { return c.Spec() == added.Spec() })
	if i >= 0 {
		return list, i
	}
	return append(list, added), len(list)
}
