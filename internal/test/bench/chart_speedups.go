package main

import (
	"fmt"
	"math"
	"slices"
)

// drawSpeedups draws a dot for each cell of the wide benchmark. It has a panel
// for each comparison, with a line for each setting, on one logarithmic scale.
func drawSpeedups(rows []row) string {
	const (
		left, top, gap    = 160.0, 60.0, 30.0
		width, lineHeight = 250.0, 20.0
		lowest, highest   = 0.25, 32.0 // cells beyond these are drawn on them
	)
	bottom := top + lineHeight*float64(len(settings))
	yOf := func(spec string) float64 { return top + lineHeight*(0.5+float64(slices.Index(settings, spec))) }
	c := newCanvas("Our speed over the peers'", left+float64(len(comparisons))*(width+gap), bottom+30)

	for op, name := range opNames {
		x := left + 70*float64(op)
		c.dot(x, 16, 3, colours[op])
		c.text(x+8, 20, "start", name)
	}
	for _, spec := range settings {
		c.text(left-10, yOf(spec)+4, "end", spec)
	}
	for i, comparison := range comparisons {
		x0 := left + float64(i)*(width+gap)
		xOf := func(speedup float64) float64 {
			shown := min(max(speedup, lowest), highest)
			return x0 + width*math.Log(shown/lowest)/math.Log(highest/lowest)
		}
		c.text(x0+width/2, top-10, "middle", comparison.title)
		for _, spec := range settings {
			c.line(x0, yOf(spec), x0+width, yOf(spec), gridColour)
		}
		for speedup := lowest; speedup <= highest; speedup *= 2 {
			c.line(xOf(speedup), top, xOf(speedup), bottom, gridColour)
			c.text(xOf(speedup), bottom+14, "middle", fmt.Sprint(speedup, "x"))
		}
		c.line(xOf(1), top, xOf(1), bottom, "#000")
		for _, cell := range comparison.cells(rows) {
			shift := [...]float64{opWrite: -3, opRead: 3}[cell.op]
			c.dot(xOf(cell.speedup), yOf(cell.row.spec)+shift, 2.5, colours[cell.op])
		}
	}
	return c.finish()
}
