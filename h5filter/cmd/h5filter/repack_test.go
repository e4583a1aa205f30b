package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/h5filter/internal/source"
	"github.com/h5filter/h5go/h5filter/internal/verify"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// repacked repacks a file, and returns the copy's path and its datasets by name.
func repacked(t *testing.T, in string, args ...string) (string, map[string]repackedRow) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "new é.h5")
	rows := map[string]repackedRow{}
	for _, row := range callJSON[repackSummary](t, exitOK, append([]string{"repack", "--verify", in, out}, args...)...).Datasets {
		rows[row.Name] = row
	}
	return out, rows
}

func read[T any](t *testing.T, path, name string) []T {
	t.Helper()
	file, err := h5io.Open(path)
	OK(t, err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, name)
	OK(t, err)
	layout, err := h5io.LayoutOf(ds)
	OK(t, err)
	data := make([]T, int(source.Elements(layout.Shape)))
	OK(t, h5io.Read(t.Context(), ds, data))
	return data
}

func isEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Fatalf("%v is left behind (%v)", left, err)
	}
}

func fewDatasets(t *testing.T) string {
	return build(t, false, func(t *testing.T, file ID) {
		grid := Spec{Shape: []int{100, 90}, Chunk: []int{32, 32}, Stages: stages(t, "deflate,optional")}
		group := New(t, "H5Gcreate2", file, "group", 0, 0, 0)
		ramp(t, file, "a[1]", grid)
		ramp(t, group, "b", grid)
		ramp(t, group, "line", Spec{Shape: []int{5000}})
		ramp(t, file, "small", Spec{Shape: []int{10}})
		Must(t, "H5Lcreate_hard", group, "b", file, "twin", 0, 0)
	})
}

func TestRepackChoosesDatasets(t *testing.T) {
	in := fewDatasets(t)
	for args, want := range map[string]string{
		"":                       "/a[1] /twin /group/line",
		"--only a[1]":            "/a[1]",
		"--only group":           "/twin /group/line",
		"--only /gr*/ --skip l*": "/twin",
		"--only tw?n":            "/twin",
		"--only line":            "/group/line",
		"--skip /group":          "/a[1]",
		"--only small --only b":  "/twin /small",
	} {
		_, rows := repacked(t, in, append(strings.Fields(args), "lz4")...)
		for name, row := range rows {
			chosen := strings.Contains(want, name)
			if chosen != (row.Action == actionRewritten) || chosen != (row.Filters == "lz4") {
				t.Errorf("%q: got %+v", args, row)
			}
		}
	}
	_, rows := repacked(t, in, "--chunk", "7x1000", "deflate")
	Equal(t, rows["/twin"].Chunk, []int{7, 90})
	Equal(t, rows["/group/line"].Chunk, []int{5000})
	if _, rows = repacked(t, in, "deflate"); rows["/a[1]"].Action != actionCopied {
		t.Errorf("chunks whose pipeline stays were rewritten: %+v", rows)
	}
	if _, rows = repacked(t, in, "AUTO"); rows["/group/line"].BytesAfter*2 > rows["/group/line"].BytesBefore {
		t.Errorf("auto gives %+v", rows)
	}
	if rows["/twin"].BytesAfter > rows["/twin"].BytesBefore {
		t.Errorf("auto makes a dataset larger: %+v", rows)
	}
}

func TestRepackRefusesBadRequests(t *testing.T) {
	in, dir := fewDatasets(t), t.TempDir()
	for args, want := range map[string]string{
		"lz4 --only nothing":           "matches no dataset",
		"lz4 --skip [":                 "syntax error",
		"lz4 --chunk 1x2x3":            "3 dimensions",
		"zfp,rate=4":                   "loses data",
		"zfp,rate=4 --only group":      "loses data",
		"scaleoffset,2,3 --only *":     "loses data",
		"lz4 --keep-bits 9":            "loses data",
		"lz4 --keep-bits small=9":      "not float32 or float64",
		"lz4 --keep-bits nothing=9":    "no such dataset",
		"lzo":                          "read-only",
		"lz4 --only small --chunk 1x1": "2 dimensions",
	} {
		_, errs := call(t, exitUsage, append([]string{"repack", in, filepath.Join(dir, "out")}, strings.Fields(args)...)...)
		contains(t, errs, want)
	}
	for spec, want := range map[string]string{"40000": "unknown filter", "32015,99": "level"} {
		_, errs := call(t, exitUnable, "repack", in, filepath.Join(dir, "out"), spec)
		contains(t, errs, want)
	}
	isEmpty(t, dir)
}

func TestRepackAppliesALossyStageToNamedDatasets(t *testing.T) {
	in := fewDatasets(t)
	out, rows := repacked(t, in, "zfp,rate=2", "--only", "twin")
	if rows["/twin"].Action != actionRewritten || rows["/a[1]"].Action != actionCopied {
		t.Errorf("got %+v", rows)
	}
	// The comparison behind --verify must be able to fail.
	open := func(path string) *source.Dataset {
		f, err := source.Open(path)
		OK(t, err)
		t.Cleanup(f.Close)
		d, err := f.OpenDataset("twin")
		OK(t, err)
		t.Cleanup(d.Close)
		return d
	}
	Fails(t, verify.Copy(t.Context(), open(in), open(out), true), verify.ErrDiffers)
}

func TestRepackKeepsWhatItCannotChange(t *testing.T) {
	stage := h5filter.Stage{ID: 40003, Params: []uint32{7}}
	in := build(t, false, func(t *testing.T, file ID) {
		Register(t, h5filter.Filter{ID: stage.ID, Name: "gone", Encode: Invert, Decode: Invert})
		ramp(t, file, "missing", Spec{Shape: []int{100}, Chunk: []int{30}, Stages: []h5filter.Stage{stage}})
		OK(t, Write(Spec{Shape: []int{9000}}.Create(t, file, "bytes"), Noise(9000, 1)))
	})
	out := filepath.Join(t.TempDir(), "out.h5")
	stdout, errs := call(t, exitOK, "repack", "--verify", in, out, "zfp")
	contains(t, errs, "/missing: warning: filter 40003: unknown filter")
	contains(t, stdout, "40003,7  (kept: filter 40003", "none  (kept: filter 32013 (zfp): unsupported", "0 rewritten, 2 copied")
	Register(t, h5filter.Filter{ID: stage.ID, Name: "gone", Decode: Invert})
	Equal(t, read[int32](t, out, "missing"), read[int32](t, in, "missing"))

	// Now the filter is read-only.
	out, _ = repacked(t, in, "lz4", "--skip", "missing")
	Equal(t, read[int32](t, out, "missing"), read[int32](t, in, "missing"))
}

func TestRepackGuardsItsOutput(t *testing.T) {
	in, dir := fewDatasets(t), t.TempDir()
	original, err := os.ReadFile(in)
	OK(t, err)
	out, alias := filepath.Join(dir, "out.h5"), filepath.Join(dir, "alias.h5")
	OK(t, os.WriteFile(out, []byte("precious"), 0o600))
	link := os.Symlink
	if runtime.GOOS == "windows" {
		link = os.Link // a symbolic link needs a privilege there
	}
	OK(t, link(in, alias))
	nowhere := filepath.Join(dir, "absent", "out.h5")
	for _, c := range []struct {
		code exitCode
		want string
		args []string
	}{
		{exitUnable, "--force", []string{out}},
		{exitUsage, "is the input file", []string{in, "--force"}},
		{exitUsage, "is the input file", []string{alias, "--force"}},
		{exitUnable, "not a regular file", []string{dir, "--force"}},
		{exitUnable, testenv.WhyAbsent(filepath.Dir(nowhere)), []string{nowhere}},
	} {
		_, errs := call(t, c.code, append(append([]string{"repack", in}, c.args...), "lz4")...)
		contains(t, errs, c.want, c.args[0])
	}

	broken := build(t, false, func(t *testing.T, file ID) {
		ds := ramp(t, file, "d", Spec{Shape: []int{100}, Chunk: []int{10}, Stages: stages(t, "zstd")})
		WriteChunk(t, ds, []int{70}, 0, []byte("not zstd"))
	})
	_, errs := call(t, exitBadData, "repack", "--force", broken, out, "lz4")
	contains(t, errs, "/d: chunk [70]: filter 32015 (zstd): corrupt data")
	for path, want := range map[string][]byte{out: []byte("precious"), in: original} {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s has changed: %v", path, err)
		}
	}

	call(t, exitOK, "repack", "--force", in, out, "lz4")
	call(t, exitOK, "verify", out)
	OK(t, os.Remove(out))
	OK(t, os.Remove(alias))
	isEmpty(t, dir)
}

func TestRepackKeepsBits(t *testing.T) {
	const fill = -999.9
	values := []float32{0, fill, 1.3, 1000.7, float32(math.Inf(1))}
	in := build(t, false, func(t *testing.T, file ID) {
		for _, name := range []string{"a=b", "other"} {
			ds, err := h5io.CreateDataset[float32](file, name, h5io.Layout{Shape: []int{len(values)}, Fill: fill})
			OK(t, err)
			OK(t, h5io.Write(t.Context(), ds, values))
			OK(t, ds.Close())
		}
	})
	recorded := func(path string) []int32 {
		file := Open("H5Fopen", path, 0, 0)
		defer Must(t, "H5Fclose", file)
		attribute := Open("H5Aopen_by_name", file, "a=b", "_QuantizeBitRoundNumberOfSignificantBits", 0, 0)
		defer Must(t, "H5Aclose", attribute)
		bits := make([]int32, 1)
		Must(t, "H5Aread", attribute, Global("H5T_NATIVE_INT32_g"), bits)
		return bits
	}
	out, _ := repacked(t, in, "zstd", "--keep-bits", "a=b=3")
	Equal(t, read[float32](t, out, "a=b"), []float32{0, fill, 1.25, 1024, values[4]})
	Equal(t, read[float32](t, out, "other"), values)
	Equal(t, recorded(out), []int32{3})
	again, _ := repacked(t, out, "zstd", "--keep-bits", "9", "--only", "a=b")
	Equal(t, recorded(again), []int32{3})
	again, _ = repacked(t, out, "zstd", "--keep-bits", "1", "--only", "a=b")
	Equal(t, recorded(again), []int32{1})
}

// h5py can neither write nor read these, so the test calls libhdf5 itself.
func TestRepackTheReferencesOf112(t *testing.T) {
	if Library(t).Before(1, 12, 0) {
		t.Skip("this libhdf5 lacks H5T_STD_REF")
	}
	type reference [8]int64
	const allFiles, files = 0x1f, 1 // H5F_OBJ_ALL, H5F_OBJ_FILE
	in := build(t, true, func(t *testing.T, file ID) {
		ds := ramp(t, file, "z", Spec{Shape: []int{9000}})
		scalar, datatype := New(t, "H5Screate", 0), Global("H5T_STD_REF_g")
		about := New(t, "H5Acreate2", ds, "about", datatype, scalar, 0, 0)
		region := New(t, "H5Dget_space", ds)
		Must(t, "H5Sselect_hyperslab", region, 0, []int{3}, nil, []int{40}, nil)
		references := make([]reference, 5)
		Must(t, "H5Rcreate_object", file, "z", 0, &references[0])
		Must(t, "H5Rcreate_region", file, "z", region, 0, &references[1])
		Must(t, "H5Rcreate_attr", file, "z", "about", 0, &references[2])
		Must(t, "H5Rcreate_object", file, "/", 0, &references[3])
		OK(t, Write(Spec{Type: datatype, Shape: []int{5}, Chunk: []int{2}}.Create(t, file, "a"), references))
		Must(t, "H5Awrite", about, datatype, &references[0])
		for i := range references[:4] {
			Must(t, "H5Rdestroy", &references[i])
		}
	})
	before := Must(t, "H5Fget_obj_count", allFiles, files)
	out, _ := repacked(t, in, "lz4")
	if open := Must(t, "H5Fget_obj_count", allFiles, files) - before; open > 0 {
		t.Errorf("%d files are still open", open)
	}
	OK(t, os.Remove(in))

	references := make([]reference, 6)
	OK(t, Read(New(t, "H5Dopen2", New(t, "H5Fopen", out, 0, 0), "a", 0), references))
	target := New(t, "H5Ropen_object", &references[0], 0, 0)
	Must(t, "H5Aread", New(t, "H5Ropen_attr", &references[2], 0, 0), Global("H5T_STD_REF_g"), &references[5])
	points := Must(t, "H5Sget_select_npoints", New(t, "H5Ropen_region", &references[1], 0, 0))
	filters := Must(t, "H5Pget_nfilters", New(t, "H5Dget_create_plist", target))
	Equal(t, []int{points, filters, Must(t, "H5Requal", &references[0], &references[5])}, []int{40, 1, 1})
	Equal(t, references[4:5], []reference{{}})
	for _, i := range []int{0, 1, 2, 3, 5} {
		Must(t, "H5Rdestroy", &references[i])
	}

	external := build(t, true, func(t *testing.T, file ID) {
		other, _ := File(t, true)
		away := make([]reference, 1)
		Must(t, "H5Rcreate_object", other, "/", 0, &away[0])
		OK(t, Write(Spec{Type: Global("H5T_STD_REF_g"), Shape: []int{1}}.Create(t, file, "a"), away))
		Must(t, "H5Rdestroy", &away[0])
	})
	_, errs := call(t, exitUnable, "repack", external, external+"2", "lz4")
	contains(t, errs, "/a: unsupported: it holds a reference into another file")
}

func TestRepackWarnsOfReferencesToNothing(t *testing.T) {
	in := build(t, false, func(t *testing.T, file ID) {
		OK(t, Write(Spec{Type: Global("H5T_STD_REF_OBJ_g"), Shape: []int{1}}.Create(t, file, "d"), []uint64{12345}))
	})
	_, errs := call(t, exitOK, "repack", in, in+"2", "lz4")
	contains(t, errs, "/d: warning: it holds references to objects that the file no longer has")
	got := []uint64{1}
	OK(t, Read(New(t, "H5Dopen2", New(t, "H5Fopen", in+"2", 0, 0), "d", 0), got))
	Equal(t, got, []uint64{0})
}
