package filtertest

import (
	"bytes"
	"errors"
	"fmt"
	"time"
	"weak"

	"github.com/h5filter/h5go/internal/codec"
	"github.com/h5filter/h5go/internal/pipeline"
)

// A direction is the name of one of the filter's two Funcs.
type direction string

const (
	encode direction = "Encode"
	decode direction = "Decode"
)

// An outcome is what came of one call.
type outcome struct {
	data  []byte // a copy of the result
	err   error  // the filter's own, which may be the right answer
	fault error  // what no input excuses
	// result is the filter's own slice, and with it the memory of the call.
	result []byte
	loans  []loan
}

// call runs a Func on Go memory, under the process's limit.
func (k *kit) call(dir direction, data []byte, params []uint32) outcome {
	return k.callWithin(codec.Limit(), dir, data, params)
}

func (k *kit) callWithin(limit int, dir direction, data []byte, params []uint32) outcome {
	f := k.codec.Encode
	if dir == decode {
		f = k.codec.Decode
	}
	var o outcome
	fault := k.guard(func() {
		memory := &lender{limit: limit}
		src := memory.lend("c.Data", len(data))
		copy(src, data)
		o.result, o.err = f(memory, src, params)
		o.loans = memory.loans
	})
	switch {
	case fault != nil:
		return outcome{fault: fmt.Errorf("%s %w", dir, fault)}
	case o.err != nil:
	case len(o.result) == 0:
		o.err = errors.New("it returned no bytes, which HDF5 cannot store")
	case len(o.result) > limit:
		o.fault = fmt.Errorf("%s returned %d bytes when c.Limit() was %d; take the output from c.Alloc, "+
			"or stop with ErrTooLarge at c.Limit()", dir, len(o.result), limit)
	default:
		o.data = bytes.Clone(o.result)
	}
	return o
}

// guard runs the filter's code, and says so if that does not return. A call
// that hangs is left running.
func (k *kit) guard(fn func()) error {
	if k.hung.Load() {
		return errors.New("was not called, since an earlier call has hung")
	}
	done := make(chan error, 1)
	go func() {
		fault := errors.New("called runtime.Goexit, as t.Fatal does; return an error instead")
		defer func() { done <- fault }()
		if fault = catchPanic(fn); fault != nil {
			fault = fmt.Errorf("must check lengths and parameters before it uses them, and return an error: %w", fault)
		}
	}()
	timeout := time.NewTimer(k.patience)
	defer timeout.Stop()
	select {
	case fault := <-done:
		return fault
	case <-timeout.C:
		k.hung.Store(true)
		return k.errHung()
	}
}

func (k *kit) errHung() error {
	return fmt.Errorf("has not returned after %v; make every loop advance or fail, and every path release its locks", k.patience)
}

func catchPanic(fn func()) (err error) {
	defer pipeline.Recover(&err)
	fn()
	return nil
}

// A loan watches memory that the filter was given, without keeping it alive.
type loan struct {
	what  string
	block weak.Pointer[byte]
}

// A lender is the codec.Output of one call.
type lender struct {
	limit int
	loans []loan
}

func (l *lender) lend(what string, n int) []byte {
	// The runtime packs smaller objects together, and frees them together.
	const ownBlock = 16
	block := make([]byte, max(n, ownBlock))
	l.loans = append(l.loans, loan{what, weak.Make(&block[0])})
	return block[:n:n]
}

func (l *lender) Get(n int) ([]byte, error) { return l.lend("a slice from c.Alloc", n), nil }
func (l *lender) Limit() int                { return l.limit }
func (l *lender) Expected() int             { return 0 }
