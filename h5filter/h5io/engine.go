package h5io

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/h5filter/h5go/h5filter"
)

// batchesPerWorker keeps the workers busy while the caller's goroutine, which
// alone can fetch and store chunks, is busy with a batch of its own.
const batchesPerWorker = 3

// An engine runs a function on batches in parallel and hands them back in order.
// The goroutine that owns it is one of the workers: it works whenever it would
// otherwise wait.
type engine struct {
	t    *transfer
	work func(w *worker, b *batch, i int) error // on one chunk
	own  *worker

	flight      []*batch // a ring
	head, count int
	queue       chan *batch

	unstarted int  // goroutines
	eager     bool // the owner has other things to do, so even one batch gets a goroutine
	stopping  atomic.Bool
	running   sync.WaitGroup
}

func newEngine(t *transfer, eager bool, work func(*worker, *batch, int) error) *engine {
	depth, others := batchesPerWorker*t.workers, t.workers-1
	if others == 0 {
		depth = 1
	}
	return &engine{
		t: t, work: work, own: workers.Get().(*worker), unstarted: others, eager: eager,
		flight: make([]*batch, depth), queue: make(chan *batch, depth),
	}
}

func (e *engine) full() bool  { return e.count == len(e.flight) }
func (e *engine) empty() bool { return e.count == 0 }

// ready reports whether next would return at once.
func (e *engine) ready() bool { return !e.empty() && len(e.flight[e.head].done) > 0 }

// submit queues a batch. The engine must not be full.
func (e *engine) submit(b *batch) {
	if e.unstarted > 0 && (e.eager || !e.empty()) {
		e.unstarted--
		e.running.Go(e.serve)
	}
	e.flight[(e.head+e.count)%len(e.flight)] = b
	e.count++
	e.queue <- b
}

// next returns the oldest batch, finished. The caller must release it.
func (e *engine) next() *batch {
	oldest := e.flight[e.head]
	for len(oldest.done) == 0 { // a finished batch goes before more work
		select {
		case <-oldest.done:
			return e.pop()
		case b := <-e.queue:
			e.run(e.own, b)
		}
	}
	<-oldest.done
	return e.pop()
}

func (e *engine) pop() *batch {
	oldest := e.flight[e.head]
	e.head, e.count = (e.head+1)%len(e.flight), e.count-1
	return oldest
}

// readAhead keeps the engine full of a span's batches, which fetch reads from
// chunk number first on, and gives them to finish in order. It stops the engine.
func (e *engine) readAhead(sp *span, fetch func(first int) (*batch, error), finish func(*batch) (more bool, err error)) error {
	defer e.stop()
	for next, total := 0, sp.Len(); next < total || !e.empty(); {
		if next < total && !e.full() {
			b, err := fetch(next)
			if err != nil {
				return err
			}
			next += b.count
			e.submit(b)
		} else if more, err := finish(e.next()); !more {
			return err
		}
	}
	return nil
}

func (e *engine) serve() {
	w := workers.Get().(*worker)
	defer workers.Put(w)
	for b := range e.queue {
		e.run(w, b)
	}
}

var errGoexit = fmt.Errorf("%w: it called runtime.Goexit, as t.Fatal does; return an error instead", h5filter.ErrPanic)

func (e *engine) run(w *worker, b *batch) {
	b.err = errGoexit // unless the work returns
	defer func() { b.done <- struct{}{} }()
	var err error
	for i := 0; i < b.count && err == nil && !e.stopping.Load(); i++ {
		if err = e.t.ctx.Err(); err == nil {
			err = e.work(w, b, i)
		}
	}
	b.err = err
}

// stop drops the batches in flight. When it returns, no goroutine is left and
// nothing touches the caller's memory. It may be called again.
func (e *engine) stop() {
	if e.stopping.Swap(true) {
		return
	}
	close(e.queue)
	e.running.Wait()
	for !e.empty() {
		e.pop().release()
	}
	workers.Put(e.own)
}
