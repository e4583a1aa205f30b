package h5io_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// startChild is start for the same test in another role.
func startChild(t *testing.T, role string) (finish func()) { return start(t, testenv.Child(t, role)) }

// start starts a program, and waits until it says "ready". finish ends its input,
// and checks that it then ends well.
func start(t *testing.T, program *exec.Cmd) (finish func()) {
	input, err := program.StdinPipe()
	OK(t, err)
	output, err := program.StdoutPipe()
	OK(t, err)
	program.Stderr = program.Stdout
	OK(t, program.Start())
	t.Cleanup(func() { _ = program.Process.Kill() })
	lines := bufio.NewScanner(output)
	for lines.Scan() && lines.Text() != "ready" {
		t.Log(lines.Text())
	}
	return func() {
		OK(t, input.Close())
		for lines.Scan() {
			t.Log(lines.Text())
		}
		OK(t, program.Wait())
	}
}

// waitForParent is the child's side of startChild.
func waitForParent() {
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestCreateSparesAFileThatIsBeingWritten(t *testing.T) {
	if path := testenv.Role(); path != "" {
		file, err := h5io.Create(path, h5io.SWMR())
		OK(t, err)
		OK(t, h5io.Write(t.Context(), createIn[byte](t, file, h5io.Layout{Shape: []int{99}}), Noise(99, 1)))
		OK(t, file.Flush())
		if filepath.Base(path) == "live" {
			OK(t, file.StartSWMR())
		}
		waitForParent()
		OK(t, file.Close())
		return
	}
	Library(t)
	refusals := map[string]string{"plain": "already open", "live": "SWMR"}
	if runtime.GOOS == "windows" {
		refusals["live"] = "already open" // the system knows that, without a lock
	}
	for name, words := range refusals {
		path := filepath.Join(t.TempDir(), name)
		stop := startChild(t, path)
		before, err := os.ReadFile(path)
		OK(t, err)
		_, err = h5io.Create(path)
		Fails(t, err, nil, words)
		after, err := os.ReadFile(path)
		OK(t, err)
		Equal(t, after, before)
		stop()
		holds(t, reopen(t, path), Noise(99, 1))
	}
}

func TestAChildProcessDoesNotHoldTheFile(t *testing.T) {
	if testenv.Role() != "" {
		waitForParent()
		return
	}
	file, path := newFile(t)
	OK(t, h5io.Write(t.Context(), createIn[byte](t, file, h5io.Layout{Shape: []int{1}}), []byte{1}))
	defer startChild(t, "idle")()
	OK(t, file.Close())
	holds(t, reopen(t, path, h5io.ReadWrite()), []byte{1})
}

func TestOverlappingClosesWaitAndAgree(t *testing.T) {
	entered, proceed := make(chan struct{}), make(chan struct{})
	var once sync.Once
	list := probe(t, func(*h5filter.Chunk) ([]byte, error) {
		once.Do(func() { close(entered) })
		<-proceed
		return nil, errBoom
	}, Identity)
	file, path := newFile(t)
	appender := appendTo[byte](t, createIn[byte](t, file, growing(list, 1)))
	OK(t, appender.Append([]byte{1}))

	results := make(chan error)
	go func() { results <- file.Close() }()
	<-entered
	go func() { results <- file.Close() }()
	select {
	case err := <-results:
		t.Fatalf("a Close returned %v while the file was open", err)
	case <-time.After(200 * time.Millisecond):
	}
	close(proceed)
	Fails(t, <-results, errBoom)
	Fails(t, <-results, errBoom)
	Fails(t, appender.Flush(), errBoom)
	Fails(t, file.Flush(), nil, "closed")
	Equal(t, reopen(t, path).Shape(), []int{0, 1})
}

func TestOpeningRacesClose(t *testing.T) {
	file, path := newFile(t)
	createIn[byte](t, file, h5io.Layout{Shape: []int{1}})
	OK(t, file.Close())
	for range 200 {
		file, err := h5io.Open(path, h5io.ReadWrite())
		OK(t, err)
		var opener sync.WaitGroup
		var ds *h5io.Dataset
		opener.Go(func() { ds, _ = h5io.OpenDataset(file, "d") })
		OK(t, file.Close())
		opener.Wait()
		if ds != nil && ds.ID() != -1 {
			t.Fatal("a dataset outlives its file")
		}
	}
	again, err := h5io.Create(path) // it would refuse a file that is still open
	OK(t, err)
	OK(t, again.Close())
}

func TestCloseSaysWhenTheFileStaysOpen(t *testing.T) {
	file, _ := newFile(t)
	New(t, "H5Gopen2", file, "/", 0)
	Fails(t, file.Close(), nil, "stays open", "another binding")
	Fails(t, file.Close(), nil, "stays open")
}

// The time for each dataset should not grow with their number.
func BenchmarkCloseManyDatasets(b *testing.B) {
	for _, count := range []int{10_000, 20_000} {
		b.Run(fmt.Sprint("datasets=", count), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				file, _ := newFile(b)
				for i := range count {
					ds, err := h5io.CreateDataset[byte](file, fmt.Sprint(i), h5io.Layout{Shape: []int{1}})
					OK(b, errors.Join(err, h5io.Write(b.Context(), ds, []byte{1})))
				}
				b.StartTimer()
				OK(b, file.Close())
			}
		})
	}
}
