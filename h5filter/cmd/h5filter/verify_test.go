package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/internal/verify"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func verdicts(t *testing.T, want exitCode, path string) []verdict {
	t.Helper()
	return callJSON[struct{ Files []fileVerdict }](t, want, "verify", path).Files[0].Datasets
}

func (v verdict) brief() string {
	text := fmt.Sprint(v.Name, " ", v.Status, " ", v.Chunks)
	for _, bad := range v.BadChunks {
		text += fmt.Sprint(" ", bad.Offset)
	}
	return text
}

func briefs(list []verdict) (texts []string) {
	for _, v := range list {
		texts = append(texts, v.brief())
	}
	return texts
}

func TestVerifyEveryKind(t *testing.T) {
	path := zoo(t)
	Equal(t, briefs(verdicts(t, exitUnable, path)), []string{
		"/compact ok 0", "/contiguous ok 0", "/edges ok 4", "/empty ok 0", "/external skipped 0", "/group/inner ok 0",
		"/nbit ok 10", "/null ok 0", "/" + string([]rune(oddName)) + " ok 0", "/plain ok 4", "/scalar ok 0", "/texts ok 2",
		"/unknown unchecked 0", "/virtual skipped 0", "/zstd ok 12",
	})
	out, _ := call(t, exitUnable, "verify", path)
	contains(t, out, "/unknown: unchecked: filter 40000: unknown filter", `\x1b[2J\n`,
		"15 datasets, 12 ok, 1 unchecked, 2 skipped")
}

func TestVerifyNamesEachBadChunk(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		for name, spec := range map[string]string{"a": "zstd", "b": "shuffle|lz4|fletcher32", "c": "nbit|fletcher32"} {
			ds := ramp(t, file, name, Spec{Shape: []int{100, 100}, Chunk: []int{10, 30}, Stages: stages(t, spec)})
			for _, at := range [][]int{{0, 30}, {90, 90}} {
				data, _ := ReadChunk(t, ds, at...)
				WriteChunk(t, ds, at, 0, data[:len(data)-5])
			}
		}
		short := ramp(t, file, "short", Spec{Shape: []int{20}, Chunk: []int{10}, Stages: stages(t, "lzf,optional")})
		WriteChunk(t, short, []int{10}, 0, []byte{0, 'x'})
		WriteChunk(t, texts(t, file, "texts"), []int{10}, 0, []byte("not deflate"))
	})
	Equal(t, briefs(verdicts(t, exitBadData, path)), []string{
		"/a bad 38 [0 30] [90 90]", "/b bad 38 [0 30] [90 90]", "/c bad 38 [0 30] [90 90]", "/short bad 1 [10]", "/texts bad 1 [10]",
	})
	quiet, _ := call(t, exitBadData, "verify", "--quiet", zoo(t), path)
	if strings.Contains(quiet, ": ok") || strings.Contains(quiet, "datasets") || !strings.Contains(quiet, "/unknown: unchecked") {
		t.Errorf("a quiet verify prints %s", quiet)
	}
	out, _ := call(t, exitBadData, "verify", zoo(t), path)
	contains(t, out, "/a: bad chunk [90 90]: filter 32015 (zstd): corrupt data", "/a: bad: 2 bad chunks; 38 good chunks")
}

func TestVerifyADamagedIndex(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		ramp(t, file, "a", Spec{Shape: []int{100}, Chunk: []int{10}, Stages: stages(t, "lz4")})
	})
	damage(t, path, func(data []byte) int { return bytes.Index(data, []byte("TREE\x01")) })
	out, _ := call(t, exitBadData, "verify", path)
	contains(t, out, "/a: bad: cannot read the chunk index")
}

// Every stored chunk is bad here, so that verify has to name each position.
func TestVerifyFindsTheChunksOfEveryIndex(t *testing.T) {
	const vast = 2_000_000
	for name, c := range map[string]struct {
		latest          bool
		shape, maxShape []int
	}{
		"B-tree 1":                  {false, []int{vast, vast}, nil},
		"past an int":               {false, []int{1 << 31, 1 << 31, 3}, nil},
		"B-tree 2":                  {true, []int{vast, vast}, []int{unlimited, unlimited}},
		"fixed array":               {true, []int{101, 99}, []int{200, 300}},
		"extensible array":          {true, []int{101, 99}, []int{unlimited, 300}},
		"extensible array, swapped": {true, []int{9, 99, 21}, []int{30, unlimited, 21}},
		"single chunk":              {true, []int{2, 2}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var want [][]int
			for range 100 {
				at := make([]int, len(c.shape))
				for dim, size := range c.shape {
					at[dim] = random.IntN(size) &^ 1
				}
				want = append(want, at)
			}
			slices.SortFunc(want, slices.Compare)
			want = slices.CompactFunc(want, slices.Equal)
			path := build(t, c.latest, func(t *testing.T, file ID) {
				s := Spec{Shape: c.shape, MaxShape: c.maxShape, Chunk: slices.Repeat([]int{2}, len(c.shape)), Stages: stages(t, "zstd")}
				ds := s.Create(t, file, "d")
				for _, at := range want {
					WriteChunk(t, ds, at, 0, []byte("not zstd"))
				}
			})
			got := verdicts(t, exitBadData, path)[0]
			if got.Note != "" || !slices.EqualFunc(got.BadChunks, want, func(b badChunk, at []int) bool { return slices.Equal(b.Offset, at) }) {
				t.Errorf("got %s (%s), want %v", got.brief(), got.Note, want)
			}
		})
	}
}

func TestCorpus(t *testing.T) {
	Library(t)
	dir := testenv.Corpus(t)
	table, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	OK(t, err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if len(rows) == 0 {
		t.Fatal("EXPECTED.tsv has no rows")
	}
	statuses := map[string]verify.Status{}
	for _, row := range rows {
		cell := strings.Split(row, "\t")
		path, name := filepath.Join(dir, cell[0]), cell[1]
		if statuses[path+name] == "" {
			call(t, exitOK, "ls", path)
			file, err := verifyFile(t.Context(), &request{json: true}, path, func(float64) {})
			OK(t, err)
			for _, v := range file.Datasets {
				statuses[path+v.Name] = v.Status
			}
		}
		if got, want := statuses[path+name], corpusStatus(t, path, name, strings.Split(cell[2], ",")); got != want {
			t.Errorf("%s%s is %q, want %q", cell[0], name, got, want)
		}
	}
}

func corpusStatus(t *testing.T, path, name string, ids []string) verify.Status {
	has := func(any ...string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(any, id) })
	}
	if has("4", "6") { // what szip and scale-offset can read depends on the libhdf5
		file, err := h5io.Open(path)
		OK(t, err)
		defer file.Close()
		ds, err := h5io.OpenDataset(file, name)
		OK(t, err)
		if _, err := h5io.ReadBytes(t.Context(), ds); err != nil {
			return verify.Failed(err).Status
		}
	}
	return verify.OK
}
