package main

import (
	"fmt"
	"math"
	"slices"
)

const panelWidth, panelHeight = 250.0, 230.0

// drawSpeedAgainstRatio has a panel for each classic array and operation. Speeds
// share one logarithmic scale.
func drawSpeedAgainstRatio(rows []row) string {
	const left, top, gap = 60.0, 80.0, 60.0
	c := newCanvas("Speed against compression ratio", left+3*(panelWidth+gap)-gap/2, top+2*(panelHeight+gap))

	x := left
	for i, spec := range classicSettings {
		c.mark(x, 16, parallel, colours[i])
		c.text(x+9, 20, "start", spec)
		x += 28 + 6*float64(len(spec))
	}
	for i, w := range []way{cFilters, callback, parallel} {
		x := left + 100*float64(i)
		c.mark(x, 38, w, "#666")
		c.text(x+9, 42, "start", string(w))
	}
	for column, array := range partsBy(rows, func(r row) string { return r.array }) {
		for op := range opNames {
			c.panel(left+float64(column)*(panelWidth+gap), top+float64(op)*(panelHeight+gap), array.rows, op)
		}
	}
	return c.finish()
}

func (c *canvas) mark(x, y float64, w way, colour string) {
	switch w {
	case cFilters:
		c.square(x, y, colour)
	case callback:
		c.dot(x, y, 2.5, colour)
	default:
		c.dot(x, y, 5, colour)
	}
}

func (c *canvas) panel(x0, y0 float64, rows []row, op int) {
	const slowest, fastest = 30.0, 20000.0
	low, high := math.Inf(1), 0.0
	for _, r := range rows {
		low = min(low, r.ratio(cFilters), r.ratio(parallel))
		high = max(high, r.ratio(cFilters), r.ratio(parallel))
	}
	// The axis ends at halves, with a little room.
	low, high = math.Floor(low*2-0.1)/2, math.Ceil(high*2+0.1)/2
	xOf := func(ratio float64) float64 { return x0 + panelWidth*(ratio-low)/(high-low) }
	yOf := func(speed float64) float64 {
		return y0 + panelHeight*math.Log(fastest/speed)/math.Log(fastest/slowest)
	}

	c.text(x0+panelWidth/2, y0-8, "middle", fmt.Sprintf("%s: %s, MB/s", rows[0].array, opNames[op]))
	c.text(x0+panelWidth/2, y0+panelHeight+28, "middle", "compression ratio")
	for _, speed := range []float64{30, 100, 300, 1000, 3000, 10000} {
		c.line(x0, yOf(speed), x0+panelWidth, yOf(speed), gridColour)
		c.text(x0-5, yOf(speed)+4, "end", fmt.Sprint(speed))
	}
	for ratio := low; ratio <= high; ratio += 0.5 {
		c.line(xOf(ratio), y0, xOf(ratio), y0+panelHeight, gridColour)
		c.text(xOf(ratio), y0+panelHeight+14, "middle", fmt.Sprint(ratio))
	}
	for _, r := range rows {
		colour := colours[slices.Index(classicSettings, r.spec)]
		place := func(w way) (x, y float64) { return xOf(r.ratio(w)), yOf(r.speed(w, op)) }
		x1, y1 := place(cFilters)
		x2, y2 := place(parallel)
		c.line(x1, y1, x2, y2, colour)
		for _, w := range r.ways() {
			x, y := place(w)
			c.mark(x, y, w, colour)
		}
	}
}
