package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestThePlanIsEven(t *testing.T) {
	rows := plan(false)
	for _, r := range rows {
		_, err := h5filter.Parse(r.spec)
		h5test.OK(t, err)
	}
	for _, g := range []group{tuning, heldOut} {
		for _, setting := range partsBy(inGroups(rows, g), func(r row) string { return r.spec }) {
			if sizes := partsBy(setting.rows, row.chunkLabel); len(setting.rows) > 6 || len(sizes) < 4 {
				t.Errorf("%s: %s has %d rows and %d chunk sizes", g, setting.title, len(setting.rows), len(sizes))
			}
		}
	}
	for _, r := range slices.Concat(inGroups(rows, classic), inGroups(rows, specialised)) {
		if slices.Contains(heldOutArrays, r.array) {
			t.Errorf("%s uses a held-out array", r.name())
		}
	}
}

func TestWrongDataEndsTheRun(t *testing.T) {
	exact := row{spec: "zfp", best: map[way]*timing{}}
	h5test.OK(t, exact.record(cFilters, &timing{}))
	h5test.Fails(t, exact.record(parallel, &timing{Altered: "1"}), nil, "data written")

	lossy := row{spec: "zfp,rate=8", best: map[way]*timing{}}
	h5test.OK(t, lossy.record(cFilters, &timing{Altered: "1"}))
	h5test.OK(t, lossy.record(parallel, &timing{Altered: "1"}))
	h5test.Fails(t, lossy.record(callback, &timing{Altered: "2"}), nil, "C filter's")
}

func TestARunRefreshesTheManual(t *testing.T) {
	timings := map[way]*timing{
		cFilters: {Seconds: [2]float64{8, 2}, Size: 100 * kib},
		expert:   {Seconds: [2]float64{2, 0.5}, Size: 100 * kib},
		parallel: {Seconds: [2]float64{1, 1}, Size: 110 * kib},
		callback: {Seconds: [2]float64{4, 1}, Size: 100 * kib},
	}
	rows := plan(false)
	for i, r := range rows {
		rows[i].bytes, rows[i].best = mib, map[way]*timing{}
		for _, w := range r.ways() {
			rows[i].best[w] = timings[w]
		}
	}
	dir := t.TempDir()
	read := func(path ...string) string {
		text, err := os.ReadFile(filepath.Join(path...))
		h5test.OK(t, err)
		return string(text)
	}
	original := read(testenv.Root(), "docs", "performance.md")
	h5test.OK(t, os.WriteFile(filepath.Join(dir, "performance.md"), []byte(original), 0o666))
	h5test.OK(t, writeDocs(dir, rows, "A made-up run.\n"))

	page := read(dir, "performance.md")
	before, _, _ := strings.Cut(original, beginMark)
	_, after, _ := strings.Cut(original, endMark)
	if !strings.HasPrefix(page, before+beginMark+"\nA made-up run.") || !strings.HasSuffix(page, endMark+after) {
		t.Errorf("the text around the marks has changed:\n%s", page)
	}
	const want = "| Its held-out arrays | 80 | 4.00x (2.00) | 2.00x (2.00) | 1.00x (0.50) | +10.0% | 80 |"
	if !strings.Contains(page, want) {
		t.Errorf("%s is not in:\n%s", want, page)
	}
	if listed := strings.Count(read(dir, "benchmark-cells.md"), "| 8.00 / 2.00 |"); listed != len(rows) {
		t.Errorf("%d of %d rows are listed", listed, len(rows))
	}
	for _, chart := range []string{"performance.svg", "benchmark-cells.svg"} {
		h5test.OK(t, xml.Unmarshal([]byte(read(dir, chart)), new(struct{})))
	}
}
