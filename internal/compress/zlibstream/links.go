package zlibstream

import (
	"encoding/binary"
	"math/bits"
)

const (
	// A multiplication by shortFactor pushes out the last of four bytes.
	shortFactor = 0x9e377900
	longFactor  = 0x85ebca87
	// Positions are linked in whole groups, but for the last few.
	linkGroup = 8
	// linkMargin is how far past its last group the kernel reads.
	linkMargin   = 3 * linkGroup
	maxTableBits = 16
	ringMask     = maxDistance - 1
	// hashReach is how many bytes hashing a position reads.
	hashReach = 8
)

// The two chains that each position is on. The long one tells candidates apart
// where there are few byte values.
const (
	shortChain = iota // of strings of minMatch bytes
	longChain         // of strings of effort.longBytes bytes
	chainCount
)

// A link is the distance, less 1, from a position to the last with the same hash.
// It wraps around at 16 bits, so it is only a hint, and the bytes must be compared.
type link uint16

// linkTo returns the link from pos to the position whose low bits are earlier.
func linkTo(earlier uint16, pos int) link { return link(uint16(pos) - earlier - 1) }

// nearest returns a distance for l that lies within the window.
func (l link) nearest() int { return int(l&ringMask) + 1 }

// chains are the hash chains of RFC 1951, section 4. They are built in batches,
// ahead of the search, which takes no branches and lets a search follow the chain
// of the bytes at the end of a match.
type chains struct {
	links  [chainCount][maxDistance]link         // a ring, by position
	latest [chainCount][1 << maxTableBits]uint16 // the low bits of each hash's last position

	longOffset int // where the last four bytes of a long string start
	shift      int // takes a product's top bits as its hash
	linked     int // the first position that has been neither linked nor passed over
}

// reset empties the chains for an input of n bytes.
func (c *chains) reset(n int, e effort) {
	// A short input is not worth clearing a large table for.
	tableBits := min(e.tableBits, bits.Len(uint(n-1))+1)
	for chain := range chainCount {
		clear(c.latest[chain][:1<<tableBits])
	}
	c.longOffset, c.shift, c.linked = e.longBytes-4, 32-tableBits, 0
}

// wholeGroups rounds a position down to the start of its group.
func wholeGroups(pos int) int { return pos &^ (linkGroup - 1) }

// passOver leaves the groups before pos out, if they are not linked yet.
func (c *chains) passOver(pos int) {
	pos = max(c.linked, wholeGroups(pos))
	// A search may still read their links, which must owe nothing to an earlier input.
	for chain := range chainCount {
		clear(c.links[chain][min(c.linked, maxDistance):min(pos, maxDistance)])
	}
	c.linked = pos
}

// linkUpTo links the groups before end, but for the last few positions of src.
func (c *chains) linkUpTo(src []byte, end int) {
	end = wholeGroups(end)
	kernelEnd := min(end, wholeGroups(len(src)-linkMargin))
	if useKernels && c.linked < kernelEnd {
		linkKernel(&src[0], &c.links[0][0], &c.latest[0][0], c.linked, kernelEnd, c.longOffset, c.shift)
		c.linked = kernelEnd
	}
	end = min(end, len(src)-hashReach+1)
	c.link(src, c.linked, end)
	c.linked = max(c.linked, end)
}

func (c *chains) link(src []byte, start, end int) {
	longShift, shift := 8*c.longOffset&63, c.shift&31
	for pos := start; pos < end; pos++ {
		word := load64(src, pos)
		shortProduct := uint32(word) * shortFactor
		longProduct := shortProduct + uint32(word>>longShift)*longFactor
		short := &c.latest[shortChain][uint16(shortProduct>>shift)]
		long := &c.latest[longChain][uint16(longProduct>>shift)]
		c.links[shortChain][pos&ringMask] = linkTo(*short, pos)
		c.links[longChain][pos&ringMask] = linkTo(*long, pos)
		*short, *long = uint16(pos), uint16(pos)
	}
}

func load64(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }
func load32(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[i : i+4]) }
