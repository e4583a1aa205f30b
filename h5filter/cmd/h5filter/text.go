package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/internal/registry"
)

// escape spells unprintable characters and invalid UTF-8 as Go does.
func escape(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsGraphic(r) && r != utf8.RuneError {
			b.WriteRune(r)
		} else {
			quoted := strconv.Quote(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return b.String()
}

// table aligns and escapes cells.
func table(rows [][]string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = escape(cell)
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a Builder takes everything
	return b.String()
}

// printJSON prints a value on one line, with nothing in it that a terminal acts on.
func (c *console) printJSON(value any) {
	var plain, safe strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // the reports hold only strings and finite numbers
	}
	for _, r := range plain.String() {
		if strconv.IsGraphic(r) || r == '\n' {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	c.print(safe.String())
}

func dims(shape []int) string {
	if len(shape) == 0 {
		return "scalar"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "x")
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// cause is an error's text, less the dataset and chunk that the caller names.
func cause(err error) string {
	id, why := source.FilterOf(err)
	if id == 0 {
		return why.Error()
	}
	return fmt.Sprintf("%s: %v", filterLabel(id), why)
}

func filterLabel(id uint16) string {
	if name := registry.Name(id, ""); name != "" {
		return fmt.Sprintf("filter %d (%s)", id, name)
	}
	return fmt.Sprintf("filter %d", id)
}
