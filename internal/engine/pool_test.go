package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/engine"
)

func TestJobsComeBackInOrderAndUnderTheCap(t *testing.T) {
	const jobs, maxBytes = 500, 100
	r := rand.New(rand.NewPCG(1, 2))
	pool := engine.New(t.Context(), engine.Config{Workers: 64, MaxBytes: maxBytes}, func(_ context.Context, _ *engine.Worker, job int) error {
		for range job % 7 {
			runtime.Gosched()
		}
		return fmt.Errorf("%d", job)
	})
	defer pool.Stop()
	var costs []int
	held, next := 0, 0
	finish := func(job int, err error) error {
		if job != next || err.Error() != fmt.Sprint(job) {
			t.Fatalf("got job %d with the error %v, want job %d", job, err, next)
		}
		held -= costs[job]
		next++
		return nil
	}
	for job := range jobs {
		cost := 1 + r.IntN(1+r.IntN(2*maxBytes))
		if err := pool.MakeRoom(cost, finish); err != nil {
			t.Fatal(err)
		}
		if held > 0 && held+cost > maxBytes {
			t.Fatalf("there is room for %d bytes beside %d", cost, held)
		}
		costs, held = append(costs, cost), held+cost
		pool.Submit(job, cost)
	}
	if err := pool.Drain(finish); err != nil || next != jobs {
		t.Errorf("%d jobs came back: %v", next, err)
	}
}

// Each goroutine keeps buffers, so their number must follow the cap too.
func TestTheCapBoundsTheWorkers(t *testing.T) {
	var used sync.Map
	pool := engine.New(t.Context(), engine.Config{Workers: 64, MaxBytes: 4}, func(_ context.Context, w *engine.Worker, _ int) error {
		used.Store(w, true)
		runtime.Gosched()
		return nil
	})
	defer pool.Stop()
	for job := range 1000 {
		_ = pool.MakeRoom(1, func(int, error) error { return nil })
		pool.Submit(job, 1)
	}
	workers := 0
	for range used.Range {
		workers++
	}
	if workers > 4 {
		t.Errorf("%d workers ran, with 4 jobs in flight", workers)
	}
}

func spread(t *testing.T, workers, tasks int, task func(int) error) error {
	pool := engine.New(t.Context(), engine.Config{Workers: workers}, func(_ context.Context, w *engine.Worker, _ int) error {
		return w.Runner.Spreader.Spread(tasks, task)
	})
	defer pool.Stop()
	pool.Submit(0, 1)
	_, err := pool.Next()
	return err
}

func TestSpreadUsesIdleWorkers(t *testing.T) {
	const workers = 3
	var inside atomic.Int32
	together := make(chan struct{})
	err := spread(t, workers, 20, func(int) error {
		if inside.Add(1) == workers {
			close(together)
		}
		select {
		case <-together:
			return nil
		case <-time.After(time.Minute):
			return errors.New("the tasks did not run at the same time")
		}
	})
	if err != nil || inside.Load() != 20 {
		t.Errorf("%d tasks ran: %v", inside.Load(), err)
	}
}

func TestSpreadGivesTheFirstFailure(t *testing.T) {
	err := spread(t, 4, 100, func(i int) error {
		if i == 30 {
			panic("thirty")
		}
		if i > 30 {
			return errors.New("later")
		}
		return nil
	})
	if !errors.Is(err, codec.ErrPanic) {
		t.Errorf("got %v", err)
	}
}
