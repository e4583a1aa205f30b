package zlibstream

// An effort says how hard to search. The kernel in _gen/tokenize.go reads it too.
type effort struct {
	longBytes    int // the length of the strings on the long chain, from 4 to 7
	noScore      int // a match must score more than this
	depth        int // how many candidates to try after the nearest of each chain
	crowdedDepth int // depth, where the long chain is no sparser than the short one
	shortDepth   int // the most to try once the short chain is needed
	survey       int // how far into a match to look for a better chain
	leap         int // how far along a run to look for its end; below maxMatch
	lazy         int // a match shorter than this may give way to one that starts a byte later
	lazyDepth    int // depth, for that second search
	lazyGain     int // what the later match must gain, to pay for the literal before it
	tableBits    int // the largest size of the hash tables, as a power of two
	margin       int // tokens must be smaller than plain bytes by one part in this many
	sweptToken   int // a sweep is the quicker search where tokens are this long on average, or shorter
	sweepLoss    int // it is good enough if its tokens are larger by no more than one part in this many
}

// The values of noScore. As in zlib, levels 1 to 3 take the first. Neither is
// better on all data, and this way each level's size follows zlib's.
const (
	anyMatch   = 27
	nearThrees = 31 // a match of three bytes must lie within 4 KiB
)

// efforts is indexed by level. Level 0 does not compress. Each is about the least
// that keeps the result within 5% of zlib's on many kinds of arrays.
var efforts = [MaxLevel + 1]effort{
	// longBytes, noScore, depth, crowdedDepth, shortDepth, survey, leap, lazy, lazyDepth, lazyGain, tableBits, margin, sweptToken, sweepLoss
	1: {7, anyMatch, 0, 0, 1, 0, 0, 5, 0, 7, 15, 32, 5, 50},
	2: {6, anyMatch, 2, 2, 1, 0, 0, 0, 0, 0, 15, 32, 6, 50},
	3: {6, anyMatch, 4, 10, 3, 0, 0, 0, 0, 0, 15, 32, 8, 50},
	4: {6, nearThrees, 8, 16, 4, 0, 0, 64, 2, 4, 15, 64, 8, 50},
	5: {6, nearThrees, 10, 32, 4, 0, 250, 64, 2, 4, 16, 64, 10, 50},
	6: {6, nearThrees, 24, 96, 5, 8, 250, 128, 4, 4, 16, 64, 12, 50},
	7: {6, nearThrees, 48, 192, 8, 32, 250, 258, 12, 4, 16, 256, 12, 50},
	8: {5, nearThrees, 192, 512, 8, 64, 250, 258, 64, 4, 16, 256, 16, 64},
	9: {5, nearThrees, 400, 1024, 8, 128, 250, 258, 160, 4, 16, 256, 16, 64},
}
