package h5io_test

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func appendTo[T any](t testing.TB, ds h5filter.Handle, opts ...h5io.Option) *h5io.Appender[T] {
	t.Helper()
	appender, err := h5io.NewAppender[T](t.Context(), ds, opts...)
	OK(t, err)
	return appender
}

func growing(list []h5filter.Stage, width int, chunk ...int) h5io.Layout {
	return h5io.Layout{Shape: []int{0, width}, MaxShape: []int{h5io.Unlimited, width}, Chunk: chunk, Stages: list}
}

func TestAppendInBatchesOfAnySize(t *testing.T) {
	for seed := range 24 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			width := 1 + r.IntN(400)
			layout := growing(stages(t, []string{"shuffle|zstd", "blosc", "none"}[seed%3]), width, 1+r.IntN(200), 1+r.IntN(width))
			layout.Shape[0] = r.IntN(3)
			file, _ := File(t, seed%2 == 0)
			ds := createIn[int32](t, file, layout)
			defer ds.Close()
			data, rows := ramp[int32](1000*width), layout.Shape[0]
			OK(t, h5io.Write(t.Context(), ds, data[:rows*width]))

			var report h5io.Report
			appender := appendTo[int32](t, ds, h5io.Workers(1+r.IntN(4)), h5io.WithReport(&report))
			for rows < 1000 {
				n := min(r.IntN(1+r.IntN(400)), 1000-rows)
				OK(t, appender.Append(data[rows*width:][:n*width]))
				if rows += n; r.IntN(4) == 0 {
					OK(t, appender.Flush())
					holds(t, ds, data[:rows*width])
				}
			}
			OK(t, appender.Close())
			OK(t, appender.Close())
			noWorkersLeft(t)
			Equal(t, ds.Shape(), []int{1000, width})
			holds(t, ds, data)
			if report.RawBytes != int64(4*width*(1000-layout.Shape[0])) || report.Direct != (seed%3 != 2) {
				t.Errorf("%+v", report)
			}
		})
	}
}

func TestAppenderRefuses(t *testing.T) {
	refuses := func(l h5io.Layout, words string, opts ...h5io.Option) {
		t.Helper()
		_, err := h5io.NewAppender[int32](t.Context(), create[int32](t, l), opts...)
		Fails(t, err, nil, words)
	}
	refuses(h5io.Layout{Shape: []int{4}}, "cannot grow")
	refuses(h5io.Layout{}, "cannot grow")
	refuses(growing(nil, 0), "empty")
	refuses(growing(nil, 2), "Region", h5io.Region([]int{0, 0}, []int{0, 2}))

	ds := create[int32](t, h5io.Layout{Shape: []int{0, 2}, MaxShape: []int{3, 2}, Stages: stages(t, "lz4")})
	appender := appendTo[int32](t, ds)
	Fails(t, appender.Append([]int32{1, 2, 3}), nil, "whole rows")
	Fails(t, appender.Append(ramp[int32](8)), h5filter.ErrTooLarge, "maximum is 3")
	OK(t, appender.Append(ramp[int32](6)))
	OK(t, appender.Close())
	Fails(t, appender.Append(nil), nil, "closed")
	holds(t, ds, ramp[int32](6))
}

func TestSecondAppenderDoesNotOverwrite(t *testing.T) {
	ds := create[int32](t, growing(stages(t, "lz4"), 1))
	first, second := appendTo[int32](t, ds), appendTo[int32](t, ds)
	OK(t, first.Append([]int32{1}))
	OK(t, second.Append([]int32{2}))
	OK(t, first.Close())
	Fails(t, second.Close(), nil, "changed the dataset's length")
	holds(t, ds, []int32{1})
}

func TestAppenderKeepsOnlyStoredRows(t *testing.T) {
	const width = 1 << 20 // in four chunks, so that a row can be partly stored
	eachPath(t, func(t *testing.T, path h5io.Option) {
		ds := create[byte](t, growing(failing(t, func() error { return errBoom }), width, 1, width/4))
		data := filledWith[byte](6*width, 1)
		data[3*width+width/2] = 2
		appender := appendTo[byte](t, ds, path)
		if err := appender.Append(data); err != nil {
			Fails(t, err, errBoom)
		}
		Fails(t, appender.Flush(), errBoom)
		noWorkersLeft(t)
		Fails(t, appender.Append(data[:width]), errBoom)
		Fails(t, appender.Close(), errBoom)
		holds(t, ds, data[:3*width])
	})
}

func TestAppenderCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ds := create[int32](t, growing(stages(t, "lz4"), 1))
	appender, err := h5io.NewAppender[int32](ctx, ds)
	OK(t, err)
	OK(t, appender.Append([]int32{1}))
	OK(t, appender.Flush())
	cancel()
	Fails(t, appender.Append([]int32{2}), context.Canceled)
	noWorkersLeft(t)
	holds(t, ds, []int32{1})
}

func TestKillAfterFlush(t *testing.T) {
	data := ramp[int32](100 * 1234)
	if path := testenv.Role(); path != "" {
		file, err := h5io.Create(path)
		OK(t, err)
		appender := appendTo[int32](t, createIn[int32](t, file, growing(stages(t, "shuffle|zstd"), 100, 64, 100)))
		for _, rows := range [][]int32{data[:100*500], data[100*500:]} {
			OK(t, appender.Append(rows))
			OK(t, appender.Flush())
		}
		fmt.Println("flushed")
		time.Sleep(time.Hour)
	}
	Library(t)
	path := filepath.Join(t.TempDir(), "killed.h5")
	child := testenv.Child(t, path)
	out, err := child.StdoutPipe()
	OK(t, err)
	OK(t, child.Start())
	for lines := bufio.NewScanner(out); lines.Scan() && lines.Text() != "flushed"; {
		t.Log(lines.Text())
	}
	OK(t, child.Process.Kill())
	death := "killed"
	if runtime.GOOS == "windows" {
		death = "exit status 1"
	}
	Fails(t, child.Wait(), nil, death)
	holds(t, reopen(t, path), data)
}
