package lz77

// CompressLZ4Thoroughly is CompressLZ4 without acceleration, with a larger table and
// a search that thins out less. dst must hold the longest block for src.
func CompressLZ4Thoroughly(dst, src []byte) int {
	t := tuning{hashBytes: 5, tableBits: 14, step: groupSize, patience: 6, maxSkip: 64}
	if len(src) < lz4Window {
		// A short block has few matches to choose from, and short stretches of noise.
		t.hashBytes, t.patience, t.maxSkip = lz4MinMatch, 7, 24
	}
	s := newSearch(src, formatLZ4, lz4Window, t)
	defer s.release()
	d := 0
	for {
		literals, m, at := s.next(dst, d)
		d = len(appendLZ4(dst[:at], literals, m))
		if m.length == 0 {
			return d
		}
	}
}
