package h5io_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// The live dataset of these tests is a ramp in rows of this width. live.py has the same figures.
const liveWidth, liveRows = 6, 600

func newLiveFile(t *testing.T, layout h5io.Layout) (*h5io.File, *h5io.Dataset, string) {
	t.Helper()
	Library(t)
	path := filepath.Join(t.TempDir(), "live é.h5")
	file, err := h5io.Create(path, h5io.SWMR())
	OK(t, err)
	t.Cleanup(func() { _ = file.Close() })
	ds := createIn[int32](t, file, layout)
	OK(t, file.StartSWMR())
	return file, ds, path
}

// follow reads a live dataset until it is complete, and checks every row each time.
func follow(t *testing.T, path string, ready func()) {
	ds := reopen(t, path, h5io.SWMR())
	ready()
	want := ramp[int32](liveRows * liveWidth)
	deadline := time.Now().Add(2 * time.Minute)
	for rows := 0; rows < liveRows; {
		if time.Now().After(deadline) {
			t.Fatalf("only %d rows came", rows)
		}
		OK(t, ds.Refresh())
		rows = ds.Shape()[0]
		holds(t, ds, want[:rows*liveWidth])
		if rows > 0 { // and through the cache of decoded chunks
			holds(t, ds, want[rows*liveWidth-1:][:1], h5io.Region([]int{rows - 1, liveWidth - 1}, []int{1, 1}))
		}
	}
}

func TestOthersFollowALiveFile(t *testing.T) {
	if path := testenv.Role(); path != "" {
		follow(t, path, func() { fmt.Println("ready") })
		return
	}
	for _, spec := range []string{"shuffle|deflate", "fletcher32", "none"} {
		t.Run(spec, func(t *testing.T) {
			file, ds, path := newLiveFile(t, growing(stages(t, spec), liveWidth, 50, liveWidth/2))
			_, err := h5io.CreateDataset[byte](file, "late", h5io.Layout{})
			Fails(t, err, nil, "StartSWMR")
			waitForGo := startChild(t, path)
			waitForPython := start(t, testenv.Peer(t, "testdata/live.py", "follow", path))

			appender := appendTo[int32](t, ds)
			for rows := range slices.Chunk(ramp[int32](liveRows*liveWidth), 3*liveWidth) {
				OK(t, appender.Append(rows))
				OK(t, file.Flush())
				time.Sleep(200 * time.Microsecond)
			}
			waitForGo()
			waitForPython()
		})
	}
}

func TestFollowingH5py(t *testing.T) {
	Library(t)
	path := filepath.Join(t.TempDir(), "live.h5")
	wait := start(t, testenv.Peer(t, "testdata/live.py", "write", path))
	_, err := h5io.Open(path)
	Fails(t, err, nil, "h5io.SWMR")
	follow(t, path, func() { OK(t, os.WriteFile(path+".followed", nil, 0o666)) })
	wait()
}

func TestStartSWMRNeedsTheOption(t *testing.T) {
	file, _ := newFile(t)
	Fails(t, file.StartSWMR(), nil, "h5io.SWMR")

	first, ds, path := newLiveFile(t, growing(stages(t, "lz4"), 1))
	OK(t, appendTo[int32](t, ds).Append([]int32{1}))
	OK(t, first.Close())
	again, err := h5io.Open(path, h5io.ReadWrite(), h5io.SWMR())
	OK(t, err)
	ds, err = h5io.OpenDataset(again, "d")
	OK(t, err)
	appender := appendTo[int32](t, ds)
	OK(t, appender.Append([]int32{2}))
	OK(t, again.Flush())
	OK(t, again.StartSWMR())
	OK(t, appender.Append([]int32{3}))
	OK(t, again.Close())
	holds(t, reopen(t, path), []int32{1, 2, 3})
}

func TestKilledLiveFileOpensAsTheManualSays(t *testing.T) {
	file, ds, path := newLiveFile(t, growing(stages(t, "lz4"), 1))
	OK(t, appendTo[int32](t, ds).Append([]int32{1, 2}))
	OK(t, file.Flush())
	content, err := os.ReadFile(path)
	OK(t, err)
	for _, name := range []string{"read", "cleared"} {
		OK(t, os.WriteFile(path+name, content, 0o666))
	}
	holds(t, reopen(t, path+"read", h5io.SWMR()), []int32{1, 2})

	h5clear := exec.Command(testenv.Tool(t, "h5clear"), "--status", "--increment", path+"cleared")
	h5clear.Env = testenv.Environ()
	testenv.Run(t, h5clear)
	holds(t, reopen(t, path+"cleared", h5io.ReadWrite()), []int32{1, 2})
}

func TestFlushingSingleRowsKeepsALiveFileSmall(t *testing.T) {
	const rows, width = 2000, 4
	data := make([]int32, rows*width)
	for i, b := range Noise(len(data), 1) {
		data[i] = int32(i)<<8 | int32(b)
	}
	for name, c := range map[string]struct {
		stages []h5filter.Stage
		chunk  []int
		growth int // the most that the file may take, in times the raw size
	}{
		"default chunks":     {stages(t, "shuffle|zstd"), nil, 3},
		"a chunk of 64 KiB":  {stages(t, "shuffle|deflate"), []int{4096, width}, 5},
		"an author's filter": {append(probe(t, Invert, Invert), stages(t, "zstd")...), nil, 12},
	} {
		t.Run(name, func(t *testing.T) {
			file, ds, path := newLiveFile(t, growing(c.stages, width, c.chunk...))
			appender := appendTo[int32](t, ds)
			for row := range slices.Chunk(data, width) {
				OK(t, appender.Append(row))
				OK(t, appender.Flush())
			}
			if strings.Contains(name, "author") { // it might be a cipher
				_, mask := ReadChunk(t, ds, 0, 0)
				Equal(t, []uint32{mask}, []uint32{0})
			}
			OK(t, file.Close())

			status, err := os.Stat(path)
			OK(t, err)
			t.Logf("%d bytes of rows take %d", 4*len(data), status.Size())
			if status.Size() > int64(c.growth*4*len(data)) {
				t.Errorf("that is more than %d times as much", c.growth)
			}
			var report h5io.Report
			holds(t, reopen(t, path), data, h5io.WithReport(&report))
			if report.Unfiltered != 0 {
				t.Errorf("after Close: %+v", report)
			}
		})
	}
}
