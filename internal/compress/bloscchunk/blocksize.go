package bloscchunk

// BlockTarget returns the greatest block size to use where nothing speaks for
// another. Short streams compress worse, and long blocks leave the cache.
func (s Settings) BlockTarget(elemSize int) int {
	if s.Level > DefaultLevel {
		return 1 << 20
	}
	const stream = 128 << 10
	return stream * min(max(elemSize, 2), 4)
}

// deepBlocks holds, by level, the KiB in the blocks that both C libraries give
// LZ4HC, zlib and Zstandard when they do not split them.
var deepBlocks = [MaxLevel + 1]int{16, 32, 64, 128, 256, 256, 512, 512, 512, 1024}

// DeepBlock returns the C libraries' size of an unsplit block for the slower codecs.
// Zstandard suits its search to the size, and on some data does a tenth worse in
// a larger block.
func (s Settings) DeepBlock() int { return deepBlocks[s.Level] << 10 }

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
