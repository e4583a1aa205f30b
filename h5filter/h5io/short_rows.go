package h5io

import (
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/grid"
)

const (
	// A window smaller than nearBytes is likely to be in the processor's cache.
	nearBytes = 1 << 20

	// These bound how many rows are being fetched while one is moved.
	aheadBytes   = 4 << 10
	maxAheadRows = 64
)

// rows calls visit for each row of a chunk's part, as grid.Rows does. The window's
// elements have size bytes.
//
// The rows of a chunk with several dimensions lie far apart in the window, where the
// processor cannot guess them. So each is prefetched, and visited some rows later.
func (w window) rows(part, chunk grid.Box, size int, visit func(inChunk, inWindow, n int)) {
	if len(w.data) < nearBytes {
		grid.Rows(part, chunk, w.box, visit)
		return
	}
	var ring [maxAheadRows]struct{ inChunk, inWindow int }
	var listed, visited, ahead uint
	var length int // all rows have the same
	visitOldest := func() {
		row := ring[visited%maxAheadRows]
		visit(row.inChunk, row.inWindow, length)
		visited++
	}
	grid.Rows(part, chunk, w.box, func(inChunk, inWindow, n int) {
		if listed == 0 {
			length, ahead = n, uint(min(aheadBytes/(n*size), maxAheadRows-1))
		}
		if ahead > 0 {
			shuffle.Prefetch(w.data[inWindow*size:][:n*size])
		}
		row := &ring[listed%maxAheadRows]
		row.inChunk, row.inWindow = inChunk, inWindow
		listed++
		if listed-visited > ahead {
			visitOldest()
		}
	})
	for visited < listed {
		visitOldest()
	}
}
