package codectest

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
)

// A spreader runs tasks in a random order on some goroutines.
type spreader struct {
	rng        *rand.Rand
	goroutines int
	tasks      int // how many it has run
}

func (s *spreader) Spread(n int, task func(i int) error) error {
	s.tasks += n
	queue := make(chan int, n)
	for _, i := range s.rng.Perm(n) {
		queue <- i
	}
	close(queue)
	errs := make([]error, n)
	var running sync.WaitGroup
	for range s.goroutines {
		running.Go(func() {
			for i := range queue {
				errs[i] = task(i)
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}

// Spreads checks that a codec hands several tasks to a codec.Spreader in both
// directions, and that their order and timing change no byte.
func Spreads(t *testing.T, c *codec.Codec, params []uint32, src []byte) {
	t.Helper()
	EncodesInParallel(t, c, params, src)
	DecodesInParallel(t, c, params, src)
}

// DecodesInParallel is Spreads for decoding alone.
func DecodesInParallel(t *testing.T, c *codec.Codec, params []uint32, src []byte) {
	t.Helper()
	chunk := Encode(t, c, params, src)
	spreadsTo(t, src, fmt.Sprint("decoding with ", params), func(buf *codec.Buffer) ([]byte, error) {
		return buf.Decode(c.Decode, chunk, params, Limit, len(src), dirty(len(src)))
	})
}

// EncodesInParallel is Spreads for encoding alone. It returns the chunk.
func EncodesInParallel(t *testing.T, c *codec.Codec, params []uint32, src []byte) []byte {
	t.Helper()
	chunk := Encode(t, c, params, src)
	spreadsTo(t, chunk, fmt.Sprint("encoding with ", params), func(buf *codec.Buffer) ([]byte, error) {
		return buf.Encode(c.Encode, src, params, Limit)
	})
	return chunk
}

// spreadsTo checks that a job makes several tasks, and gives want however they are run.
func spreadsTo(t *testing.T, want []byte, name string, job func(*codec.Buffer) ([]byte, error)) {
	t.Helper()
	for _, goroutines := range []int{1, 3} {
		s := &spreader{rng: rand.New(rand.NewPCG(3, uint64(goroutines))), goroutines: goroutines}
		got, err := job(&codec.Buffer{Blocks: codec.Blocks{Spreader: s}})
		if err != nil || s.tasks < 2 {
			t.Fatalf("%s made %d tasks and gave %v", name, s.tasks, err)
		}
		Equal(t, got, want)
	}
}

const dirt = 0xa5

func dirty(n int) []byte { return bytes.Repeat([]byte{dirt}, n) }

// DecodesParts checks that chunk gives the right bytes for ranges of want that
// are asked for with codec.Blocks. It returns the most bytes that the decoder
// changed for the sake of a single one.
func DecodesParts(t *testing.T, c *codec.Codec, params []uint32, chunk, want []byte) (most int) {
	t.Helper()
	n := len(want)
	ranges := [][2]int{{0, 1}, {n / 2, n/2 + 1}, {n - 1, n}, {0, n}}
	rng := rand.New(rand.NewPCG(4, uint64(n)))
	for range 6 {
		from := rng.IntN(n)
		ranges = append(ranges, [2]int{from, from + 1 + rng.IntN(n-from)})
	}
	for _, r := range ranges {
		from, to := r[0], r[1]
		buf := codec.Buffer{Blocks: codec.Blocks{From: from, To: to}}
		got, err := buf.Decode(c.Decode, chunk, params, Limit, n, dirty(n))
		if err != nil || len(got) != n {
			t.Fatalf("bytes %d to %d of %d gave %d bytes and %v", from, to, n, len(got), err)
		}
		Equal(t, got[from:to], want[from:to])
		if to-from == 1 {
			most = max(most, n-bytes.Count(got, []byte{dirt}))
		}
	}
	return most
}
