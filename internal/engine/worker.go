package engine

import (
	"sync"
	"sync/atomic"

	"github.com/h5filter/h5go/csrc/pages"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A Worker holds the buffers of one goroutine. They outlive the Pool, so that
// many small transfers do not each allocate their own.
type Worker struct {
	// Runner runs filters, and lends them the Pool's idle workers.
	Runner pipeline.Runner

	scratch [3][]byte
}

var idleWorkers = sync.Pool{New: func() any { return new(Worker) }}

// Scratch returns size bytes of undefined content from buffer 0, 1 or 2. They last
// until the next call for that buffer.
func (w *Worker) Scratch(buffer, size int) []byte {
	w.scratch[buffer] = pages.Resize(w.scratch[buffer], size)
	return w.scratch[buffer][:size:size]
}

func (w *Worker) dismiss() {
	w.Runner.Spreader = nil
	idleWorkers.Put(w)
}

// A crew counts how many of a Pool's workers have something to do.
type crew struct {
	size int64
	busy atomic.Int64 // unfinished jobs, and the goroutines that help with them
}

func (c *crew) hire() *Worker {
	w := idleWorkers.Get().(*Worker)
	w.Runner.Spreader = c
	return w
}

// claimIdle counts one more worker as busy, if there is an idle one.
func (c *crew) claimIdle() bool {
	busy := c.busy.Load()
	return busy < c.size && c.busy.CompareAndSwap(busy, busy+1)
}

// Spread implements codec.Spreader. Before each task of its own, the caller looks
// for an idle worker, so the last chunks of a long transfer get help too.
func (c *crew) Spread(n int, task func(i int) error) error {
	tasks := &taskList{count: n, task: task, failedAt: n}
	var helpers sync.WaitGroup
	help := func() {
		defer c.busy.Add(-1)
		for tasks.runNext() {
		}
	}
	for more := true; more; more = tasks.runNext() {
		for spare := tasks.left() - 1; spare > 0 && c.claimIdle(); spare-- {
			helpers.Go(help)
		}
	}
	helpers.Wait()
	return tasks.err
}

// A taskList hands out numbered tasks in order, and keeps the first one's failure.
type taskList struct {
	count int
	task  func(i int) error
	next  atomic.Int64

	mu       sync.Mutex
	failedAt int
	err      error
}

func (l *taskList) left() int { return l.count - int(l.next.Load()) }

// runNext runs one task, and reports whether there may be more.
func (l *taskList) runNext() bool {
	i := int(l.next.Add(1)) - 1
	if i >= l.count {
		return false
	}
	err := l.guarded(i)
	if err == nil {
		return true
	}
	l.next.Store(int64(l.count))
	l.mu.Lock()
	defer l.mu.Unlock()
	if i < l.failedAt {
		l.failedAt, l.err = i, err
	}
	return false
}

func (l *taskList) guarded(i int) (err error) {
	defer pipeline.Recover(&err)
	return l.task(i)
}
