//go:build linux

// Package faulttest shows the promises about faults, by making the faults. A child
// process carries out a scenario that is drawn from a seed, and meets a fault. The
// parent then holds the file against a model of what the child had flushed.
package faulttest

import (
	"fmt"
	"math/rand/v2"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/h5io"
)

var pipelines = []string{"none", "shuffle|zstd", "lz4", "shuffle|deflate,level=1", "bitshuffle", "blosc", "fletcher32"}

// A table is one dataset of uint32 rows. An Appender fills it, or else Writes do.
type table struct {
	number      int
	spec        string
	width       int
	chunk       []int
	appends     bool
	rows        int // of a table that is written
	viaLibrary  bool
	varyingBits uint32
}

func (t table) name() string { return fmt.Sprintf("group/table %d", t.number) }

func (t table) layout() (h5io.Layout, error) {
	stages, err := h5filter.Parse(t.spec)
	return h5io.Layout{Shape: []int{t.rows, t.width}, MaxShape: []int{h5io.Unlimited, t.width}, Chunk: t.chunk, Stages: stages}, err
}

// value returns an element as step number version writes it. The low byte is the
// version, so the element tells which step it came from.
func (t table) value(index int, version byte) uint32 {
	mixed := uint32((uint64(index+t.number+1) * 0x9e3779b97f4a7c15) >> 32)
	return mixed&t.varyingBits<<8 | uint32(version)
}

func (t table) values(firstRow, rows int, version byte) []uint32 {
	values := make([]uint32, rows*t.width)
	for i := range values {
		values[i] = t.value(firstRow*t.width+i, version)
	}
	return values
}

type action int

const (
	appendRows action = iota
	writeRows
	flushAppender
	flushFile
)

// A step is one call.
type step struct {
	action      action
	table       int
	first, rows int
}

// appended is the version of every row that an Appender adds.
const appended = 255

// versionOf returns the version that a step writes.
func versionOf(stepNumber int, s step) byte {
	if s.action == appendRows {
		return appended
	}
	return byte(stepNumber + 1)
}

type scenario struct {
	tables []table
	steps  []step
	// faultAt is the step before which the fault comes, where that is a moment.
	faultAt int
}

// scenarioBytes is about what a scenario writes, before compression.
const scenarioBytes = 12 << 20

func drawScenario(seed uint64, live bool) scenario {
	r := rand.New(rand.NewPCG(seed, 0))
	var sc scenario
	for number := range 1 + r.IntN(4) {
		sc.tables = append(sc.tables, drawTable(r, number, live))
	}
	const steps = 60
	lengths := make([]int, len(sc.tables))
	for len(sc.steps) < steps {
		t := sc.tables[r.IntN(len(sc.tables))]
		s := step{table: t.number}
		mostRows := max(6*scenarioBytes/steps/(4*t.width), 1)
		s.rows = 1 + r.IntN(1+r.IntN(mostRows))
		if r.IntN(3) == 0 {
			s.rows = 1 + r.IntN(3)
		}
		switch choice := r.IntN(10); {
		case choice == 0:
			s.action = flushFile
		case choice < 3 && t.appends:
			s.action = flushAppender
		case t.appends:
			s.action, s.first = appendRows, lengths[t.number]
			lengths[t.number] += s.rows
		default:
			s.action, s.first = writeRows, r.IntN(t.rows)
			s.rows = min(s.rows, t.rows-s.first)
		}
		sc.steps = append(sc.steps, s)
	}
	sc.faultAt = 1 + r.IntN(steps-1)
	return sc
}

func drawTable(r *rand.Rand, number int, live bool) table {
	t := table{
		number:      number,
		spec:        pipelines[r.IntN(len(pipelines))],
		width:       []int{1, 7, 300, 20000}[r.IntN(4)],
		appends:     live || number == 0 || r.IntN(3) > 0,
		viaLibrary:  r.IntN(5) == 0,
		varyingBits: []uint32{0xf, 0xfff, 0xffffff}[r.IntN(3)],
	}
	chunkElements := []int{128, 4096, 256 << 10}[r.IntN(3)]
	columns := min(1+(t.width-1)/(1+r.IntN(4)), chunkElements)
	t.chunk = []int{chunkElements / columns, columns}
	if !t.appends {
		t.rows = max(scenarioBytes/4/(4*t.width), 1)
	}
	return t
}
