//go:build linux

package faulttest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/hdf/gotype"
)

// These are worse than a failure to read: nobody would notice them.
var (
	errWrongData = errors.New("wrong data")
	errStrayRows = errors.New("the length covers rows that were not stored")
)

// An account is what a child has said.
type account struct {
	ready, closed bool
	done          map[int]bool // by step
	begun         int          // the last step that it may have begun
	noRoom        bool
	failures      []string
}

func readAccount(output string) account {
	a := account{done: map[int]bool{}}
	for line := range strings.Lines(output) {
		var word string
		number := -1
		_, _ = fmt.Sscan(line, &word, &number) // some lines have only the word
		a.begun = max(a.begun, number+1)
		switch word {
		case saidReady:
			a.ready = true
		case saidClosed:
			a.closed = true
		case saidDone:
			a.done[number] = true
		case saidNoRoom:
			a.noRoom = true
		default:
			a.failures = append(a.failures, line)
		}
	}
	return a
}

// A model says what one table may hold.
type model struct {
	table
	leastRows, mostRows int
	// For each row of a table that is written: the oldest version that it may have.
	oldest []byte
}

func (sc scenario) model(t table, a account) model {
	m := model{table: t, leastRows: t.rows, mostRows: t.rows, oldest: make([]byte, t.rows)}
	accepted, written := t.rows, make([]byte, t.rows)
	cover := func(rows bool) {
		copy(m.oldest, written)
		if rows {
			m.leastRows = accepted
		}
	}
	for number, s := range sc.steps[:min(a.begun+1, len(sc.steps))] {
		mine := s.table == t.number
		if mine && s.action == appendRows {
			m.mostRows = s.first + s.rows
		}
		switch {
		case !a.done[number]:
		case s.action == flushFile || s.action == flushAppender:
			cover(mine || s.action == flushFile)
		case mine && s.action == appendRows:
			accepted = s.first + s.rows
		case mine:
			copy(written[s.first:], slices.Repeat([]byte{versionOf(number, s)}, s.rows))
		}
	}
	if a.closed {
		cover(true)
	}
	return m
}

func (m model) check(values []uint32) error {
	rows := len(values) / m.width
	for i, got := range values {
		version := byte(got)
		want := m.value(i, version)
		switch {
		case m.appends:
			want = m.value(i, appended)
		case version < m.oldest[i/m.width]:
			return fmt.Errorf("%w: row %d has version %d, and %d was flushed", errWrongData, i/m.width, version, m.oldest[i/m.width])
		case version == 0:
			want = 0
		}
		if got != want && i/m.width >= m.leastRows {
			return fmt.Errorf("%w: row %d of %d", errStrayRows, i/m.width, rows)
		}
		if got != want {
			return fmt.Errorf("%w: row %d of %d has %#x, not %#x", errWrongData, i/m.width, rows, got, want)
		}
	}
	if rows < m.leastRows || rows > m.mostRows {
		return fmt.Errorf("it has %d rows, and not %d to %d", rows, m.leastRows, m.mostRows)
	}
	return nil
}

// checkFile holds a child's file against the model, and returns a digest of its values.
func checkFile(o order, a account) (digest string, err error) {
	var opts []h5io.FileOption
	if o.Live {
		opts = append(opts, h5io.SWMR())
	}
	file, err := h5io.Open(o.Path, opts...)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	sc := o.scenario()
	for _, t := range sc.tables {
		values, err := readTable(file, t)
		if err == nil {
			err = sc.model(t, a).check(values)
		}
		if err != nil {
			return "", fmt.Errorf("%+v: %w", t, err)
		}
		sum.Write(gotype.Bytes(values))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

func readTable(file *h5io.File, t table) ([]uint32, error) {
	ds, err := h5io.OpenDataset(file, t.name())
	if err != nil {
		return nil, err
	}
	values := make([]uint32, ds.Shape()[0]*t.width)
	return values, h5io.Read(context.Background(), ds, values)
}
