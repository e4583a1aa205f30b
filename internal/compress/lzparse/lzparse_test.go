package lzparse

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/h5filter/h5go/internal/compress/entropy"
	"github.com/h5filter/h5go/internal/test/codectest"
)

var (
	testFormat = Format{MinMatch: 3, SymbolBits: 9, Window: 4096}
	testEffort = Effort{TableBits: 14, Depth: 4, Lazy: 16, Patience: 4}
)

// blocks parses src, checks that the blocks rebuild it, and returns copies of them.
func blocks(t *testing.T, p *Parser, src []byte, format Format, effort Effort) (all []Block) {
	t.Helper()
	p.Reset(src, format, effort)
	defer p.Release()
	var got []byte
	for len(all) == 0 || !all[len(all)-1].Last {
		b := *p.Next()
		start, literals := len(got), b.Literals
		for _, s := range b.Sequences {
			if int(s.Length) < format.MinMatch || s.Distance == 0 || int(s.Distance) > format.Window {
				t.Fatalf("bad sequence %+v", s)
			}
			got, literals = append(got, literals[:s.Literals]...), literals[s.Literals:]
			for range s.Length {
				got = append(got, got[len(got)-int(s.Distance)])
			}
		}
		got = append(got, literals...)
		codectest.Equal(t, got[start:], b.Data)
		var counts entropy.Histogram
		if counts.Count(b.Literals); counts != b.Counts || len(b.Data) > MaxBlock {
			t.Fatalf("the block of %d bytes at %d is too long or has wrong counts", len(b.Data), start)
		}
		b.Sequences = slices.Clone(b.Sequences)
		all = append(all, b)
	}
	codectest.Equal(t, got, src)
	return all
}

func TestBlocksRebuildTheInput(t *testing.T) {
	var p Parser
	for _, kind := range codectest.Kinds {
		for _, n := range []int{0, 1, 8, 9, 10, 100, MaxBlock - 1, MaxBlock, MaxBlock + 1, 300_000} {
			src := codectest.Guarded(t, codectest.Sample(kind, n))
			blocks(t, &p, src, testFormat, testEffort)
			blocks(t, &p, src, Format{MinMatch: 4, SymbolBits: 9, Window: 1 << 20, Repeats: true}, Effort{TableBits: 16, Patience: 2, Hasty: true})
		}
	}
}

func TestEarlierInputsLeaveNoTrace(t *testing.T) {
	src := codectest.Sample(codectest.Text, 50_000)
	sequences := func(p *Parser) (all []Sequence) {
		for _, b := range blocks(t, p, src, testFormat, testEffort) {
			all = append(all, b.Sequences...)
		}
		return all
	}
	var p Parser
	want := sequences(&p)
	p.used = math.MaxUint32 - 220_000 // positions start again on the way
	for i := range 5 {
		blocks(t, &p, src[i*10_000:], Format{MinMatch: 4, SymbolBits: 9, Window: 1 << 20}, Effort{TableBits: 10 + i, Depth: i % 2})
		if !slices.Equal(sequences(&p), want) {
			t.Fatalf("round %d differs from a new parser's", i)
		}
	}
}

func TestBlocksEndAtPlanes(t *testing.T) {
	const plane = 16 << 10
	src := codectest.Sample(codectest.Random, 3*plane)
	for i := range plane {
		src[plane+i] &= 0x3f
	}
	got := blocks(t, new(Parser), src, testFormat, testEffort)
	for _, b := range got {
		if len(b.Data) != plane || len(b.Sequences) > 0 {
			t.Errorf("a block has %d bytes and %d sequences", len(b.Data), len(b.Sequences))
		}
	}
}

func TestRepeatedNoiseIsFound(t *testing.T) {
	const period = 30_011
	noise := codectest.Sample(codectest.Random, period)
	literals := 0
	for _, b := range blocks(t, new(Parser), slices.Repeat(noise, 10), Format{MinMatch: 4, SymbolBits: 9, Window: 32 << 10}, testEffort) {
		literals += len(b.Literals)
	}
	if literals > period+100 {
		t.Errorf("%d literals for a period of %d", literals, period)
	}
}

func TestCopy(t *testing.T) {
	const pos = 100
	for distance := 1; distance <= pos; distance += 1 + distance/20 {
		t.Run(fmt.Sprint(distance), func(t *testing.T) {
			for _, length := range []int{0, 1, 3, 16, 17, 33, 128, 129, 511, 513, 5000} {
				for _, room := range []int{0, 31, 32} {
					want := codectest.Sample(codectest.Random, pos+length+room)
					got := slices.Clip(slices.Clone(want))
					for i := pos; i < pos+length; i++ {
						want[i] = want[i-distance]
					}
					Copy(got, pos, distance, length)
					codectest.Equal(t, got[:pos+length], want[:pos+length])
				}
			}
		})
	}
}
