// Package engine runs jobs on several goroutines and hands them back in order,
// with a cap on the bytes that they hold. It knows nothing of what a job is.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/h5filter/h5go/internal/codec"
)

const (
	// DefaultMaxBytes is the cap on the bytes in flight, unless Config sets one.
	DefaultMaxBytes = 256 << 20

	maxWorkers = 1024

	// jobsPerWorker keeps the workers busy while the owner, who alone submits and
	// finishes jobs, is busy with a job of its own.
	jobsPerWorker = 3
)

// Config says how much a Pool may use. The zero value gives the defaults.
type Config struct {
	// Workers counts the goroutines that run jobs, the owner's included. Below 1
	// it means GOMAXPROCS.
	Workers int
	// MaxBytes caps the sum of the costs of the jobs in flight. A job that costs
	// more runs alone. Below 1 it means DefaultMaxBytes.
	MaxBytes int
	// Eager says that the owner has other things to do, so that even a single job
	// gets a goroutine of its own.
	Eager bool
}

// withDefaults returns the Config with every field in its range.
func (c Config) withDefaults() Config {
	c.Workers = min(cmp.Or(max(c.Workers, 0), runtime.GOMAXPROCS(0)), maxWorkers)
	c.MaxBytes = cmp.Or(max(c.MaxBytes, 0), DefaultMaxBytes)
	return c
}

// A Pool runs jobs of type J. One goroutine owns it and calls its methods. The
// owner is one of the workers: it runs jobs whenever it would otherwise wait.
type Pool[J any] struct {
	ctx    context.Context
	cancel context.CancelFunc
	config Config
	work   Work[J]
	crew   crew
	own    *Worker

	// The jobs in flight lie in a ring, the oldest at head.
	ring        []slot[J]
	head, count int
	bytes       int

	queue   chan *slot[J]
	started int // goroutines
	running sync.WaitGroup
	stopped atomic.Bool
}

// Work runs one job. It should return early once ctx has ended.
type Work[J any] func(ctx context.Context, w *Worker, job J) error

type slot[J any] struct {
	job  J
	cost int
	err  error
	done chan struct{}
}

// New returns a Pool, which must be stopped.
func New[J any](ctx context.Context, config Config, work Work[J]) *Pool[J] {
	config = config.withDefaults()
	depth := jobsPerWorker * config.Workers
	if config.Workers == 1 {
		depth = 1
	}
	p := &Pool[J]{config: config, work: work, ring: make([]slot[J], depth), queue: make(chan *slot[J], depth)}
	p.ctx, p.cancel = context.WithCancel(ctx)
	p.crew.size = int64(config.Workers)
	p.own = p.crew.hire()
	return p
}

// Empty reports whether no job is in flight.
func (p *Pool[J]) Empty() bool { return p.count == 0 }

// HasRoom reports whether a job that costs that many bytes may be submitted. An
// empty Pool has room for any job.
func (p *Pool[J]) HasRoom(cost int) bool {
	return p.Empty() || p.count < len(p.ring) && cost <= p.config.MaxBytes-p.bytes
}

// Ready reports whether Next would return at once.
func (p *Pool[J]) Ready() bool { return !p.Empty() && len(p.ring[p.head].done) > 0 }

// Own returns the owner's Worker, for work that it does outside any job.
func (p *Pool[J]) Own() *Worker { return p.own }

// Submit queues a job, for which there must be room. Its cost is the memory that
// it holds until Next returns it, and what a Worker needs to run it.
func (p *Pool[J]) Submit(job J, cost int) {
	s := &p.ring[(p.head+p.count)%len(p.ring)]
	s.job, s.cost = job, cost
	if s.done == nil {
		s.done = make(chan struct{}, 1)
	}
	p.count++
	p.bytes += cost
	p.crew.busy.Add(1)

	// A goroutine keeps its Worker's buffers, so there are never more goroutines
	// than jobs that have been in flight together.
	wanted := p.count - 1
	if p.config.Eager {
		wanted = p.count
	}
	if p.started < min(wanted, p.config.Workers-1) {
		p.started++
		p.running.Go(p.serve)
	}
	p.queue <- s
}

// Next waits for the oldest job, and returns it with the error of its work.
func (p *Pool[J]) Next() (J, error) {
	oldest := &p.ring[p.head]
	for len(oldest.done) == 0 { // a finished job goes before more work
		select {
		case <-oldest.done:
			return p.pop()
		case s := <-p.queue:
			p.run(p.own, s)
		}
	}
	<-oldest.done
	return p.pop()
}

func (p *Pool[J]) pop() (J, error) {
	oldest := &p.ring[p.head]
	job, err := oldest.job, oldest.err
	p.head = (p.head + 1) % len(p.ring)
	p.count--
	p.bytes -= oldest.cost
	*oldest = slot[J]{done: oldest.done}
	return job, err
}

func (p *Pool[J]) serve() {
	w := p.crew.hire()
	defer w.dismiss()
	for s := range p.queue {
		p.run(w, s)
	}
}

var errGoexit = fmt.Errorf("%w: it called runtime.Goexit, as t.Fatal does; return an error instead", codec.ErrPanic)

func (p *Pool[J]) run(w *Worker, s *slot[J]) {
	s.err = errGoexit // unless the work returns
	defer func() {
		p.crew.busy.Add(-1)
		s.done <- struct{}{}
	}()
	if err := p.ctx.Err(); err != nil {
		s.err = err
		return
	}
	s.err = p.work(p.ctx, w, s.job)
}

// Stop drops the jobs in flight. When it returns, no goroutine is left and
// nothing touches the jobs' memory. It may be called again.
func (p *Pool[J]) Stop() {
	if p.stopped.Swap(true) {
		return
	}
	p.cancel()
	close(p.queue)
	p.running.Wait()
	clear(p.ring)
	p.count, p.bytes = 0, 0
	p.own.dismiss()
}

// MakeRoom gives finished jobs to finish, in order, until one that costs that
// many bytes may be submitted. It stops at the first error that finish returns.
func (p *Pool[J]) MakeRoom(cost int, finish func(job J, err error) error) error {
	for !p.HasRoom(cost) {
		if err := finish(p.Next()); err != nil {
			return err
		}
	}
	return nil
}

// Drain gives every job in flight to finish, in order. It stops at the first
// error that finish returns.
func (p *Pool[J]) Drain(finish func(job J, err error) error) error {
	for !p.Empty() {
		if err := finish(p.Next()); err != nil {
			return err
		}
	}
	return nil
}
