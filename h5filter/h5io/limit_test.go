//go:build unix

package h5io_test

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func limitFileSize(t *testing.T, size uint64) {
	OK(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}))
}

func TestOtherDriversMeetNoSizeLimit(t *testing.T) {
	if !testenv.Isolated(t) {
		return
	}
	const limit, truncate = 1 << 20, 2
	Library(t)
	limitFileSize(t, limit)
	data := Noise(4*limit, 1)
	for driver, args := range map[string][]any{"H5Pset_fapl_core": {limit, false}, "H5Pset_fapl_family": {limit / 2, 0}} {
		access := New(t, "H5Pcreate", Global("H5P_CLS_FILE_ACCESS_ID_g"))
		Must(t, driver, append([]any{access}, args...)...)
		file := New(t, "H5Fcreate", filepath.Join(t.TempDir(), "part %d.h5"), truncate, 0, access)
		ds := Spec{Shape: []int{len(data)}, Chunk: []int{limit / 4}, Stages: stages(t, "lz4")}.Create(t, file, "d")
		OK(t, h5io.Write(t.Context(), ds, data))
		holds(t, ds, data)
	}
}

func TestSizeLimitSparesWhatIsThere(t *testing.T) {
	if !testenv.Isolated(t) {
		return
	}
	file, path := newFile(t)
	OK(t, h5io.Write(t.Context(), createIn[byte](t, file, h5io.Layout{Shape: []int{9}}), Noise(9, 1)))
	limitFileSize(t, 1<<20)
	contiguous := Spec{Shape: []int{2 << 20}}.Create(t, file, "contiguous")
	Fails(t, h5io.Write(t.Context(), contiguous, []byte{1}, region(0, 1)), syscall.EFBIG)
	Must(t, "H5Dclose", contiguous)
	OK(t, file.Close())

	limitFileSize(t, 50)
	_, err := h5io.Create(path)
	Fails(t, err, syscall.EFBIG)
	holds(t, reopen(t, path), Noise(9, 1))
}

func TestNoSpaceIsKeptAfterClose(t *testing.T) {
	file, path := newFile(t)
	OK(t, appendTo[byte](t, createIn[byte](t, file, growing(stages(t, "lz4"), 1))).Append([]byte{1}))
	OK(t, file.Close())
	status, err := os.Stat(path)
	OK(t, err)
	if taken := status.Sys().(*syscall.Stat_t).Blocks * 512; taken > status.Size()+32<<10 {
		t.Errorf("a file of %d bytes takes %d", status.Size(), taken)
	}
}

func TestWritesStopBeforeTheSizeLimit(t *testing.T) {
	if !testenv.Isolated(t) {
		return
	}
	const chunk, chunks, room = 1 << 20, 32, 20 << 20
	data := Noise(chunk*chunks, 1)
	limitFileSize(t, room)
	layout := h5io.Layout{Shape: []int{len(data)}, MaxShape: []int{h5io.Unlimited}, Chunk: []int{chunk}, Stages: stages(t, "lz4")}
	eachPath(t, func(t *testing.T, path h5io.Option) {
		file, name := newFile(t)
		var report h5io.Report
		Fails(t, h5io.Write(t.Context(), createIn[byte](t, file, layout), data, path, h5io.WithReport(&report)), syscall.EFBIG, "free")
		noWorkersLeft(t)
		OK(t, file.Close())
		if report.RawBytes < room/2 {
			t.Errorf("it stopped after %d bytes", report.RawBytes)
		}
		holds(t, reopen(t, name), append(slices.Clone(data[:report.RawBytes]), make([]byte, len(data)-int(report.RawBytes))...))

		file, name = newFile(t)
		appender := appendTo[byte](t, createIn[byte](t, file, h5io.Layout{Shape: []int{0}, MaxShape: layout.MaxShape, Stages: layout.Stages}), path)
		Fails(t, appender.Append(data), syscall.EFBIG)
		noWorkersLeft(t)
		Fails(t, file.Close(), syscall.EFBIG)
		ds := reopen(t, name)
		holds(t, ds, data[:max(ds.Shape()[0], room/2)])
	})
}
