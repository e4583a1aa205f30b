package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

const (
	unlimited = -1
	oddName   = "odd é\x1b[2J\n\t\xff"
)

// zoo has every kind of dataset and link. All that points out of it points at a
// FIFO, so following any of it hangs the test.
func zoo(t *testing.T) string {
	pipe := fifo(t)
	return build(t, true, func(t *testing.T, file ID) {
		line, tens := []int{100}, []int{10}
		ramp(t, file, "zstd", Spec{Shape: []int{100, 90}, Chunk: []int{32, 32}, Stages: stages(t, "shuffle|zstd,level=5")})
		ramp(t, file, "plain", Spec{Shape: line, Chunk: []int{30}})
		ramp(t, file, "nbit", Spec{Shape: line, Chunk: tens, Stages: stages(t, "nbit")})
		ramp(t, file, "edges", Spec{Shape: line, Chunk: []int{30}, Stages: stages(t, "lz4"),
			Tune: func(list ID) { Must(t, "H5Pset_chunk_opts", list, 2) }})
		ramp(t, file, "contiguous", Spec{Shape: line})
		ramp(t, file, "compact", Spec{Shape: line, Tune: func(list ID) { Must(t, "H5Pset_layout", list, 0) }})
		ramp(t, file, "scalar", Spec{})
		ramp(t, file, oddName, Spec{Shape: line})
		Spec{Shape: []int{0}, MaxShape: []int{unlimited}, Chunk: tens, Stages: stages(t, "lz4")}.Create(t, file, "empty")
		New(t, "H5Dcreate2", file, "null", Global("H5T_NATIVE_UINT8_g"), New(t, "H5Screate", 2), 0, 0, 0)
		unknown := Spec{Shape: line, Chunk: tens, Stages: []h5filter.Stage{{ID: 40000, Params: []uint32{7}, Optional: true}}}
		WriteChunk(t, unknown.Create(t, file, "unknown"), []int{0}, 0, []byte("what"))
		texts(t, file, "texts")

		Spec{Shape: line, Tune: func(list ID) { Must(t, "H5Pset_external", list, pipe, 0, 100) }}.Create(t, file, "external")
		Spec{Shape: line, MaxShape: []int{unlimited}, Tune: func(list ID) {
			space := New(t, "H5Screate_simple", 1, line, []int{unlimited})
			Must(t, "H5Sselect_hyperslab", space, 0, []int{0}, nil, []int{1}, []int{unlimited})
			Must(t, "H5Pset_virtual", list, space, pipe, "d", space)
		}}.Create(t, file, "virtual")
		group := New(t, "H5Gcreate2", file, "group", 0, 0, 0)
		ramp(t, group, "inner", Spec{Shape: line})
		Must(t, "H5Lcreate_hard", file, "/", group, "root", 0, 0)
		Must(t, "H5Lcreate_hard", file, "group", group, "self", 0, 0)
		Must(t, "H5Lcreate_hard", file, "zstd", group, "again", 0, 0)
		Must(t, "H5Lcreate_external", pipe, "/", file, "away", 0, 0)
		for name, target := range map[string]string{"loop": "/loop", "soft": "/zstd", "detour": "/away/d"} {
			Must(t, "H5Lcreate_soft", target, file, name, 0, 0)
		}
	})
}

// texts creates two chunks of variable-length strings.
func texts(t *testing.T, file ID, name string) ID {
	text := New(t, "H5Tcopy", Global("H5T_C_S1_g"))
	Must(t, "H5Tset_size", text, -1)
	ds := Spec{Type: text, Shape: []int{20}, Chunk: []int{10}, Stages: stages(t, "deflate,optional")}.Create(t, file, name)
	OK(t, Write(ds, make([]uintptr, 20)))
	return ds
}

func TestLs(t *testing.T) {
	path := zoo(t)
	out, _ := call(t, exitOK, "ls", path)
	var got []string
	for line := range strings.Lines(out) {
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	listings := callJSON[struct{ Datasets []listing }](t, exitOK, "ls", path).Datasets
	ratio := func(i int) string { return listings[i].row()[3] }
	Equal(t, got, []string{
		"DATASET SHAPE CHUNK RATIO DECODER FILTERS TYPE",
		"/compact 100 compact 1.00 libhdf5 none int32",
		"/contiguous 100 contiguous 1.00 libhdf5 none int32",
		"/edges 100 30 " + ratio(2) + " go lz4 int32",
		"/empty 0 10 - go lz4 uint8",
		"/external 100 external - unknown none uint8",
		"/group/inner 100 contiguous 1.00 libhdf5 none int32",
		"/nbit 100 10 1.00 libhdf5 nbit int32",
		"/null null contiguous - libhdf5 none uint8",
		`/odd é\x1b[2J\n\t\xff 100 contiguous 1.00 libhdf5 none int32`,
		"/plain 100 30 0.83 libhdf5 none int32",
		"/scalar scalar contiguous 1.00 libhdf5 none int32",
		"/texts 20 10 - go deflate,level=4,optional string",
		"/unknown 100 10 2.50 missing 40000,7,optional uint8",
		"/virtual 100? virtual - unknown none uint8",
		"/zstd 100x90 32x32 " + ratio(14) + " go shuffle|zstd,level=5 int32",
		"? the shape may be stale: it grows with the dataset's sources, which are not opened",
	})
	if l := listings[14]; *l.Ratio < 2 || *l.Ratio != 100*90*4/float64(l.StoredBytes) {
		t.Errorf("a ratio of %v for %d stored bytes", *l.Ratio, l.StoredBytes)
	}
}

func TestLsOfSeveralFiles(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) { ramp(t, file, "d", Spec{Shape: []int{10}}) })
	out, errs := call(t, exitBadData, "ls", path, "absent", path)
	if strings.Count(out, path+":\nDATASET") != 2 || !strings.Contains(errs, "absent: "+testenv.WhyAbsent("absent")) {
		t.Errorf("got %s%s", out, errs)
	}
	files := callJSON[struct{ Files []fileListing }](t, exitBadData, "ls", "absent", path).Files
	if files[0].Error == "" || files[1].File != path || files[1].Datasets[0].Name != "/d" {
		t.Errorf("got %+v", files)
	}
}

func TestNothingChangesTheFile(t *testing.T) {
	path := zoo(t)
	before, err := os.ReadFile(path)
	OK(t, err)
	call(t, exitOK, "ls", path)
	call(t, exitUnable, "verify", path)
	call(t, exitOK, "tune", path, "plain")
	call(t, exitOK, "repack", "--verify", path, path+"2", "auto")
	after, err := os.ReadFile(path)
	OK(t, err)
	Equal(t, after, before)
}

func TestADamagedObjectHidesNoOther(t *testing.T) {
	path := build(t, true, func(t *testing.T, file ID) {
		ramp(t, file, "a", Spec{Shape: []int{10}})
		ramp(t, file, "b", Spec{Shape: []int{10}})
	})
	damage(t, path, func(data []byte) int { // the first header is the root's
		root := bytes.Index(data, []byte("OHDR")) + 4
		return root + bytes.Index(data[root:], []byte("OHDR")) + 20
	})
	out, errs := call(t, exitBadData, "ls", path)
	contains(t, errs, "/a: cannot read the object")
	contains(t, out, "/b ")
	out, _ = call(t, exitBadData, "verify", path)
	contains(t, out, "/a: bad", "/b: ok")
}

// damage inverts one byte of a file.
func damage(t *testing.T, path string, where func(data []byte) int) {
	data, err := os.ReadFile(path)
	OK(t, err)
	data[where(data)] ^= 0xff
	OK(t, os.WriteFile(path, data, 0o600))
}
