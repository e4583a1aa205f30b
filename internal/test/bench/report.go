package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The summary replaces what stands between these lines of performance.md.
const (
	beginMark = "<!-- make bench writes from here -->\n"
	endMark   = "<!-- make bench writes up to here -->\n"
)

// notableGrowth is the growth, in per cent, above which files are counted.
const notableGrowth = 5

// writeDocs refreshes everything in the manual that holds the benchmark's figures.
func writeDocs(dir string, rows []row, conditions string) error {
	page, err := os.ReadFile(filepath.Join(dir, "performance.md"))
	if err != nil {
		return err
	}
	before, rest, hasBegin := strings.Cut(string(page), beginMark)
	_, after, hasEnd := strings.Cut(rest, endMark)
	if !hasBegin || !hasEnd {
		return fmt.Errorf("performance.md lacks the line %q or %q", beginMark, endMark)
	}
	files := map[string]string{
		"performance.md":      before + beginMark + "\n" + summary(rows, conditions) + "\n" + endMark + after,
		"performance.svg":     drawSpeedups(inGroups(rows, tuning, heldOut)),
		"benchmark-cells.md":  cellsPage(rows, conditions),
		"benchmark-cells.svg": drawSpeedAgainstRatio(inGroups(rows, classic)),
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return err
}

// A page is Markdown under construction.
type page struct{ strings.Builder }

func (p *page) tableRow(cells ...string) { fmt.Fprintf(p, "| %s |\n", strings.Join(cells, " | ")) }

func (p *page) tableHead(titles ...string) {
	p.WriteString("\n")
	p.tableRow(titles...)
	p.tableRow(slices.Repeat([]string{"---"}, len(titles))...)
}

func code(spec string) string { return "`" + strings.ReplaceAll(spec, "|", `\|`) + "`" }

func (r row) label() string { return fmt.Sprintf("%s, %s, %s", r.array, code(r.spec), r.chunkLabel()) }

// A part is some rows with a title.
type part struct {
	title string
	rows  []row
}

// summary returns the section of performance.md.
func summary(rows []row, conditions string) string {
	var p page
	p.WriteString(conditions)
	wide := inGroups(rows, tuning, heldOut)
	p.summaryTable("Arrays", []part{
		{"**The wide benchmark**", wide},
		{"Its tuning arrays", inGroups(rows, tuning)},
		{"Its held-out arrays", inGroups(rows, heldOut)},
		{"Its real arrays", where(wide, func(r row) bool { return slices.Contains(realArrays, r.array) })},
		{"The classic arrays", inGroups(rows, classic)},
	})
	p.summaryTable("Filter", partsBy(inGroups(rows, specialised), func(r row) string { return code(r.filter()) }))
	p.extremes(wide)
	return p.String()
}

// partsBy splits rows by a title of each, in the order in which the titles first occur.
func partsBy(rows []row, title func(row) string) []part {
	var parts []part
	for _, r := range rows {
		i := slices.IndexFunc(parts, func(p part) bool { return p.title == title(r) })
		if i < 0 {
			i = len(parts)
			parts = append(parts, part{title: title(r)})
		}
		parts[i].rows = append(parts[i].rows, r)
	}
	return parts
}

// summaryTable has a line for each part that has rows.
func (p *page) summaryTable(heading string, parts []part) {
	parts = slices.DeleteFunc(parts, func(p part) bool { return len(p.rows) == 0 })
	if len(parts) == 0 {
		return
	}
	titles := []string{heading, "Rows"}
	for _, c := range comparisons {
		titles = append(titles, c.title)
	}
	p.tableHead(append(titles, "Largest file", fmt.Sprintf("Files over +%d%%", notableGrowth))...)
	for _, part := range parts {
		line := []string{part.title, fmt.Sprint(len(part.rows))}
		for _, c := range comparisons {
			line = append(line, meanText(c.cells(part.rows)))
		}
		grown := where(part.rows, func(r row) bool { return r.growth() > notableGrowth })
		p.tableRow(append(line, fmt.Sprintf("%+.1f%%", largestFile(part.rows).growth()), fmt.Sprint(len(grown)))...)
	}
}

func meanText(cells []cell) string {
	if len(cells) == 0 {
		return ""
	}
	mean, worst := meanAndWorst(cells)
	return fmt.Sprintf("%.2fx (%.2f)", mean, worst.speedup)
}

func largestFile(rows []row) row {
	return slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.growth(), b.growth()) })
}

// extremes names the worst cells of the wide benchmark.
func (p *page) extremes(rows []row) {
	if len(rows) == 0 {
		return
	}
	p.tableHead("In the wide benchmark", "Cells below 1.0x", "The worst")
	for _, c := range comparisons {
		cells := c.cells(rows)
		if len(cells) == 0 {
			continue
		}
		losses := 0
		for _, cell := range cells {
			if cell.speedup < 1 {
				losses++
			}
		}
		_, worst := meanAndWorst(cells)
		p.tableRow(c.title, fmt.Sprintf("%d of %d", losses, len(cells)), worst.row.label()+", "+opNames[worst.op])
	}
	p.tableRow("File size", "", largestFile(rows).label())
}

const cellsIntroduction = `# The benchmark's cells

` + "`make bench`" + ` writes this page. [Performance](performance.md) gives the method and the summary.

%s
A pair of figures is write / read. Ours are multiples of the peer's speed, in bold where we lose. A single figure is a
geometric mean, with the worst cell in brackets. File size is that of our larger file against the C filter's.
`

// cellsPage returns benchmark-cells.md.
func cellsPage(rows []row, conditions string) string {
	var p page
	fmt.Fprintf(&p, cellsIntroduction, conditions)

	wide := inGroups(rows, tuning, heldOut)
	if len(wide) > 0 {
		p.WriteString("\n## The wide benchmark, by setting and by chunk size\n")
		slices.SortStableFunc(wide, func(a, b row) int { return slices.Index(settings, a.spec) - slices.Index(settings, b.spec) })
		p.summaryTable("Setting", partsBy(wide, func(r row) string { return code(r.spec) }))
		slices.SortStableFunc(wide, func(a, b row) int { return a.chunkBytes - b.chunkBytes })
		p.summaryTable("Chunk", partsBy(wide, row.chunkLabel))
	}
	for _, g := range []group{tuning, heldOut, classic, specialised} {
		members := inGroups(rows, g)
		if len(members) == 0 {
			continue
		}
		fmt.Fprintf(&p, "\n## %s\n", g)
		if g == classic {
			p.WriteString("\n![Speed against compression ratio](benchmark-cells.svg)\n")
		}
		p.cellsTable(members)
	}
	return p.String()
}

func (p *page) cellsTable(rows []row) {
	p.tableHead("Array", "Setting", "Chunk", "C, MB/s", "h5io over C", "Callback over C", "h5io over expert",
		"C's ratio", "File size")
	for _, r := range rows {
		speeds := fmt.Sprintf("%.0f / %.0f", r.speed(cFilters, opWrite), r.speed(cFilters, opRead))
		line := []string{r.array, code(r.spec), r.chunkLabel(), speeds}
		for _, c := range comparisons {
			line = append(line, pairText(c.cells([]row{r})))
		}
		p.tableRow(append(line, fmt.Sprintf("%.2f", r.ratio(cFilters)), fmt.Sprintf("%+.1f%%", r.growth()))...)
	}
}

func pairText(cells []cell) string {
	var texts []string
	for _, c := range cells {
		text := fmt.Sprintf("%.2f", c.speedup)
		if c.speedup < 1 {
			text = "**" + text + "**"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " / ")
}
