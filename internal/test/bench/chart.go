package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// The chart has a panel for each synthetic array and operation. Speeds share
// one logarithmic scale.
const (
	panelWidth, panelHeight = 250.0, 230.0
	left, top, gap          = 60.0, 80.0, 60.0
	slowest, fastest        = 30.0, 20000.0
)

var colours = []string{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000"} // one for each pipeline

var shownWays = []way{inC, callback, parallel}

type canvas struct{ bytes.Buffer }

func (c *canvas) text(x, y float64, anchor, text string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, text)
}

func (c *canvas) line(x1, y1, x2, y2 float64, colour string) {
	fmt.Fprintf(c, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`+"\n", x1, y1, x2, y2, colour)
}

func (c *canvas) mark(x, y float64, w way, colour string) {
	switch w {
	case inC:
		fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="8" height="8" fill="#fff" stroke="%s" stroke-width="1.5"/>`+"\n", x-4, y-4, colour)
	case callback:
		fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="2.5" fill="%s"/>`+"\n", x, y, colour)
	default:
		fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="5" fill="%s"/>`+"\n", x, y, colour)
	}
}

func drawChart(rows []row) []byte {
	var c canvas
	width, height := left+3*(panelWidth+gap)-gap/2, top+2*(panelHeight+gap)
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %.0f" font-family="sans-serif" font-size="11">`+"\n", width, height)
	fmt.Fprintln(&c, `<title>Speed against compression ratio</title><rect width="100%" height="100%" fill="#fff"/>`)
	c.legend()
	for column, array := range synthetic {
		rows := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.array != array })
		for op := range opNames {
			if len(rows) > 0 {
				c.panel(left+float64(column)*(panelWidth+gap), top+float64(op)*(panelHeight+gap), rows, op)
			}
		}
	}
	fmt.Fprintln(&c, "</svg>")
	return c.Bytes()
}

func (c *canvas) legend() {
	x := left
	for i, pipeline := range pipelines {
		c.mark(x, 16, parallel, colours[i])
		c.text(x+9, 20, "start", pipeline)
		x += 28 + 6*float64(len(pipeline))
	}
	for i, w := range shownWays {
		c.mark(left+100*float64(i), 38, w, "#666")
		c.text(left+100*float64(i)+9, 42, "start", wayNames[w])
	}
}

func (c *canvas) panel(x0, y0 float64, rows []row, op int) {
	low, high := math.Inf(1), 0.0
	for _, r := range rows {
		low, high = min(low, r.ratio(inC), r.ratio(parallel)), max(high, r.ratio(inC), r.ratio(parallel))
	}
	low, high = math.Floor(low*2-0.1)/2, math.Ceil(high*2+0.1)/2
	xOf := func(ratio float64) float64 { return x0 + panelWidth*(ratio-low)/(high-low) }
	yOf := func(speed float64) float64 {
		return y0 + panelHeight*math.Log(fastest/speed)/math.Log(fastest/slowest)
	}

	c.text(x0+panelWidth/2, y0-8, "middle", fmt.Sprintf("%s: %s, MB/s", rows[0].array, opNames[op]))
	c.text(x0+panelWidth/2, y0+panelHeight+28, "middle", "compression ratio")
	for _, speed := range []float64{30, 100, 300, 1000, 3000, 10000} {
		c.line(x0, yOf(speed), x0+panelWidth, yOf(speed), "#ddd")
		c.text(x0-5, yOf(speed)+4, "end", fmt.Sprint(speed))
	}
	for ratio := low; ratio <= high; ratio += 0.5 {
		c.line(xOf(ratio), y0, xOf(ratio), y0+panelHeight, "#ddd")
		c.text(xOf(ratio), y0+panelHeight+14, "middle", fmt.Sprint(ratio))
	}
	for _, r := range rows {
		colour := colours[slices.Index(pipelines, r.pipeline)]
		c.line(xOf(r.ratio(inC)), yOf(r.speed(inC, op)), xOf(r.ratio(parallel)), yOf(r.speed(parallel, op)), colour)
		for _, w := range shownWays {
			c.mark(xOf(r.ratio(w)), yOf(r.speed(w, op)), w, colour)
		}
	}
}
