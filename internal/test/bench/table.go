package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

var opNames = [2]string{"write", "read"}

func printTables(rows []row) {
	for _, part := range []struct {
		title     string
		synthetic bool
	}{{"Synthetic arrays", true}, {"Real data", false}} {
		if rows := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.synthetic() != part.synthetic }); len(rows) > 0 {
			fmt.Printf("\n### %s\n\n", part.title)
			printSummary(rows)
			printRows(rows)
		}
	}
}

func code(pipeline string) string { return "`" + strings.ReplaceAll(pipeline, "|", `\|`) + "`" }

func printSummary(rows []row) {
	fmt.Println("| Path | Geometric mean | Worst cell | Cells below 1.0x |\n|---|---|---|---|")
	for w := parallel; w < ways; w++ {
		logSum, worst, where, losses := 0.0, math.Inf(1), "", 0
		for _, r := range rows {
			for op, name := range opNames {
				speedup := r.speedup(w, op)
				if logSum += math.Log(speedup); speedup < worst {
					worst, where = speedup, fmt.Sprintf("%s, %s, %s", r.array, code(r.pipeline), name)
				}
				if speedup < 1 {
					losses++
				}
			}
		}
		cells := 2 * len(rows)
		fmt.Printf("| %s | %.2fx | %.2fx (%s) | %d of %d |\n", wayNames[w], math.Exp(logSum/float64(cells)), worst, where, losses, cells)
	}
}

// printRows gives write / read in each cell, in bold where C is faster, and our
// largest file against C's.
func printRows(rows []row) {
	fmt.Println("\n| Array | Pipeline | C, MB/s | C's ratio | Parallel | One worker | Callback | File size |\n|---|---|---|---|---|---|---|---|")
	for _, r := range rows {
		fmt.Printf("| %s | %s | %.0f / %.0f | %.2f |", r.array, code(r.pipeline), r.speed(inC, 0), r.speed(inC, 1), r.ratio(inC))
		var largest int64
		for w := parallel; w < ways; w++ {
			fmt.Printf(" %s / %s |", times(r.speedup(w, 0)), times(r.speedup(w, 1)))
			largest = max(largest, r.best[w].size)
		}
		fmt.Printf(" %+.1f%% |\n", 100*(float64(largest)/float64(r.best[inC].size)-1))
	}
}

func times(speedup float64) string {
	if speedup < 1 {
		return fmt.Sprintf("**%.2f**", speedup)
	}
	return fmt.Sprintf("%.2f", speedup)
}
