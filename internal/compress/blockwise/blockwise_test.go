package blockwise

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/h5filter/h5go/internal/codec"
)

// ordered is a codec.Spreader that runs tasks in the order that it gives.
type ordered func(n int) []int

func (order ordered) Spread(n int, task func(i int) error) error {
	for _, i := range order(n) {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}

// lengths is an Encoder whose block i is lengths[i] bytes of the value i. It
// scribbles on all the room that it gets.
type lengths []int

const blockRoom = 9

func (lengths) Room(end int) int { return end * blockRoom }

func (l lengths) Encode(dst []byte, blocks Range) int {
	copy(dst, bytes.Repeat([]byte{0xff}, len(dst)))
	written := dst[:0]
	for i := blocks.First; i < blocks.End; i++ {
		written = append(written, bytes.Repeat([]byte{byte(i)}, l[i])...)
	}
	return len(written)
}

func TestPackInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	out := &codec.Buffer{Blocks: codec.Blocks{Spreader: ordered(rng.Perm)}}
	for range 300 {
		blocks := make(lengths, rng.IntN(20))
		var want []byte
		for i := range blocks {
			blocks[i] = rng.IntN(blockRoom + 1)
			want = append(want, bytes.Repeat([]byte{byte(i)}, blocks[i])...)
		}
		dst := make([]byte, blocks.Room(len(blocks)))
		n, err := Pack(out, dst, len(blocks), taskBytes/(1+rng.IntN(4)), blocks)
		if err != nil || !bytes.Equal(dst[:n], want) {
			t.Fatalf("blocks of %v bytes gave %v, %v", blocks, dst[:n], err)
		}
	}
}

type jobFunc func(Range) error

func (f jobFunc) Do(blocks Range) error { return f(blocks) }

func TestEachVisitsTheCoveringBlocksOnce(t *testing.T) {
	const block = taskBytes / 2
	visits := make([]byte, 9)
	err := Each(new(codec.Buffer), Covering(2*block-1, 7*block+1, block), block, jobFunc(func(blocks Range) error {
		for i := blocks.First; i < blocks.End; i++ {
			visits[i]++
		}
		return nil
	}))
	if err != nil || !bytes.Equal(visits, []byte{0, 1, 1, 1, 1, 1, 1, 1, 0}) {
		t.Errorf("got %v, %v", visits, err)
	}

	fail := jobFunc(func(Range) error { return codec.ErrCorrupt })
	for end, want := range []error{nil, codec.ErrCorrupt, codec.ErrCorrupt} {
		if err := Each(new(codec.Buffer), Range{End: end}, taskBytes, fail); !errors.Is(err, want) {
			t.Errorf("%d failing blocks gave %v", end, err)
		}
	}
}
