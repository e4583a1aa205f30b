//go:build linux

package faulttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// An order tells a child what to do.
type order struct {
	Seed uint64
	Path string
	Live bool // it uses SWMR

	KillIdle  bool   // it kills itself between two calls
	FillDisk  bool   // between two calls, another file takes all the space
	SizeLimit uint64 // as ulimit -f sets it
	Small     bool   // it carries out smallScenario
}

func (o order) scenario() scenario {
	if o.Small {
		return smallScenario
	}
	return drawScenario(o.Seed, o.Live)
}

// The words that start a child's lines.
const (
	saidReady  = "ready"   // the datasets exist, and are flushed
	saidDone   = "done"    // a step has succeeded
	saidNoRoom = "no-room" // a step has failed for want of space
	saidFailed = "failed"  // or for another reason
	saidClosed = "closed"
)

func TestMain(m *testing.M) {
	if testenv.Role() == "" {
		os.Exit(m.Run())
	}
	var o order
	err := json.Unmarshal([]byte(testenv.Role()), &o)
	if err == nil {
		err = carryOut(o)
	}
	if err != nil {
		say(-1, err)
	}
}

func say(stepNumber int, err error) {
	switch {
	case err == nil:
		fmt.Println(saidDone, stepNumber)
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EFBIG):
		fmt.Println(saidNoRoom, stepNumber)
	default:
		fmt.Printf("%s %d %q\n", saidFailed, stepNumber, err)
	}
}

// A recording is a child's open file.
type recording struct {
	scenario
	file      *h5io.File
	datasets  []*h5io.Dataset
	appenders map[int]*h5io.Appender[uint32]
}

func carryOut(o order) error {
	if o.SizeLimit > 0 {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: o.SizeLimit, Max: o.SizeLimit}); err != nil {
			return err
		}
	}
	r := &recording{scenario: o.scenario(), appenders: map[int]*h5io.Appender[uint32]{}}
	if err := r.begin(o); err != nil {
		return errors.Join(err, r.file.Close())
	}
	fmt.Println(saidReady)
	for number, s := range r.steps {
		if number == r.faultAt {
			makeFault(o)
		}
		say(number, r.take(number, s))
	}
	err := r.file.Close()
	if err == nil {
		fmt.Println(saidClosed)
	}
	return err
}

func (r *recording) begin(o order) (err error) {
	var opts []h5io.FileOption
	if o.Live {
		opts = append(opts, h5io.SWMR())
	}
	// A relative path must not lose the guard when the directory changes.
	if err := os.Chdir(filepath.Dir(o.Path)); err != nil {
		return err
	}
	if r.file, err = h5io.Create(filepath.Base(o.Path), opts...); err != nil {
		return err
	}
	if err := os.Chdir("/"); err != nil {
		return err
	}
	for _, t := range r.tables {
		if err := r.create(t); err != nil {
			return err
		}
	}
	if o.Live {
		return r.file.StartSWMR()
	}
	return r.file.Flush()
}

func (r *recording) create(t table) error {
	layout, err := t.layout()
	if err != nil {
		return err
	}
	ds, err := h5io.CreateDataset[uint32](r.file, t.name(), layout)
	r.datasets = append(r.datasets, ds)
	if err == nil && t.appends {
		r.appenders[t.number], err = h5io.NewAppender[uint32](context.Background(), ds, t.path())
	}
	return err
}

func (t table) path() h5io.Option {
	if t.viaLibrary {
		return h5io.ViaLibrary()
	}
	return h5io.Workers(2)
}

func (r *recording) take(number int, s step) error {
	t := r.tables[s.table]
	switch s.action {
	case appendRows:
		return r.appenders[t.number].Append(t.values(s.first, s.rows, versionOf(number, s)))
	case writeRows:
		box := h5io.Region([]int{s.first, 0}, []int{s.rows, t.width})
		return h5io.Write(context.Background(), r.datasets[t.number], t.values(s.first, s.rows, versionOf(number, s)), box, t.path())
	case flushAppender:
		return r.appenders[t.number].Flush()
	default:
		return r.file.Flush()
	}
}

func makeFault(o order) {
	if o.KillIdle {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	if o.FillDisk {
		ballast, err := os.Create(o.Path + ".ballast")
		for size := 1 << 20; err == nil && size >= 512; {
			if _, full := ballast.Write(make([]byte, size)); full != nil {
				size /= 2
			}
		}
	}
}
