package bloscchunk

// The block size changes a file's size by a tenth or more, one way on some data and
// the other way on other data. So we start from the size that the C library would
// choose, and depart from it only where larger blocks are safe.

// BlockTarget returns the greatest block size for a plan that lacks only its Block.
func (p Plan) BlockTarget() int {
	const lastShortLZ4Level = 3
	size := p.blockOfC(p.Shuffle)
	switch {
	case p.Codec == Zstd:
		return size // Zstandard suits its search to the size
	case p.Format == Blosc2:
		return size // a short stream is more often one run, which takes no room
	case p.Codec == LZ4 && p.Level <= lastShortLZ4Level:
		return size // in streams of up to 64 KiB, LZ4 finds shorter matches too
	case p.Shuffle == BitShuffle:
		return size // in a larger block, like rows of bits are out of a match's reach
	case p.Level > DefaultLevel:
		return max(size, 1<<20)
	}
	// Short streams compress worse, and long blocks leave the cache.
	const stream = 128 << 10
	return max(size, stream*min(max(p.ElemSize, 2), 4))
}

// ArrayBlockTarget is BlockTarget for a Blosc2 array of several dimensions. The C
// filter sizes its blocks as if they were shuffled by byte.
func (p Plan) ArrayBlockTarget() int { return p.blockOfC(ByteShuffle) }

// The C libraries' sizes in KiB, by level.
var (
	quickBlocks   = [MaxLevel + 1]int{8, 16, 32, 64, 128, 128, 256, 256, 256, 256}    // for BloscLZ, LZ4 and Snappy
	deepBlocks    = [MaxLevel + 1]int{16, 32, 64, 128, 256, 256, 512, 512, 512, 1024} // for the other codecs
	blosc2Streams = [MaxLevel + 1]int{32, 32, 32, 32, 64, 64, 64, 128, 256, 512}      // in a split block
)

// blockOfC returns the block size that the C library chooses with that shuffle.
func (p Plan) blockOfC(shuffle Shuffle) int {
	const kib, lastSplitZstdLevel = 1 << 10, 5
	quick := p.Codec == BloscLZ || p.Codec == LZ4 || p.Codec == Snappy
	size := deepBlocks[p.Level] * kib
	if quick {
		size = quickBlocks[p.Level] * kib
	}
	if p.ElemSize > maxStreams {
		return size
	}
	if p.Format == Blosc1 && p.Codec != Zstd {
		split := min(size, 256*kib) * p.ElemSize
		return min(max(split, 64*kib), 1024*kib)
	}
	codecSplits := quick || p.Codec == Zstd && p.Level <= lastSplitZstdLevel
	if p.Format == Blosc2 && codecSplits && shuffle == ByteShuffle {
		return min(blosc2Streams[p.Level]*kib*p.ElemSize, 4096*kib)
	}
	return size
}

// EvenBlock returns a length of about target bytes for the blocks of a chunk of n.
// They are as nearly equal as can be, because a short last one is not split and
// may not be shuffled.
func (p Plan) EvenBlock(n, target int) int {
	count := max(n-1, 0)/target + 1
	block := max(n/count, 1)
	// The bit shuffle takes whole groups. Blosc2 copes with a rest, which costs
	// less than a second block does.
	unit := p.ElemSize * bitGroup
	if p.Shuffle != BitShuffle || block < unit || p.Format == Blosc2 && count == 1 {
		unit = p.ElemSize
	}
	if block < unit {
		return block
	}
	return block - block%unit
}
