package main

import (
	"math"
	"slices"
)

// speed is in megabytes of raw data a second.
func (r row) speed(w way, op int) float64 { return float64(r.bytes) / 1e6 / r.best[w].Seconds[op] }

// ratio is the compression ratio of a way's file.
func (r row) ratio(w way) float64 { return float64(r.bytes) / float64(r.best[w].Size) }

// growth is how many per cent the larger of our two files is above the C filter's.
func (r row) growth() float64 {
	ours := max(r.best[parallel].Size, r.best[callback].Size)
	return 100 * (float64(ours)/float64(r.best[cFilters].Size) - 1)
}

// where returns the rows that pass a test.
func where(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func inGroups(rows []row, groups ...group) []row {
	return where(rows, func(r row) bool { return slices.Contains(groups, r.group) })
}

// A comparison sets one of our ways against a peer.
type comparison struct {
	title      string
	ours, peer way
}

var comparisons = []comparison{
	{"h5io over the C filters", parallel, cFilters},
	{"The callback over the C filters", callback, cFilters},
	{"h5io over the expert", parallel, expert},
}

// A cell is one comparison of one operation on one row.
type cell struct {
	row     row
	op      int
	speedup float64
}

// cells returns the write and the read of each row that counts in the comparison.
// Deflate does not count for the callback, since libhdf5 runs its own on both sides.
func (c comparison) cells(rows []row) []cell {
	var cells []cell
	for _, r := range rows {
		if r.best[c.peer] == nil || c.ours == callback && r.filter() == "deflate" {
			continue
		}
		for op := range opNames {
			cells = append(cells, cell{r, op, r.speed(c.ours, op) / r.speed(c.peer, op)})
		}
	}
	return cells
}

// meanAndWorst returns the geometric mean of one or more cells, and the lowest of them.
func meanAndWorst(cells []cell) (mean float64, worst cell) {
	worst = cells[0]
	sumOfLogs := 0.0
	for _, c := range cells {
		sumOfLogs += math.Log(c.speedup)
		if c.speedup < worst.speedup {
			worst = c
		}
	}
	return math.Exp(sumOfLogs / float64(len(cells))), worst
}
