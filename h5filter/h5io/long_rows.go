package h5io

import (
	"github.com/h5filter/h5go/internal/compress/shuffle"
	"github.com/h5filter/h5go/internal/engine"
)

// shareBytes is how much of a long row a worker shuffles at a time. A chunk that lies
// in the caller's memory in one piece is a single row, whatever its shape.
const shareBytes = 512 << 10

// A gatherFunc is shuffle.Gather or shuffle.GatherFar.
type gatherFunc func(dst, planes []byte, stride, size int)

// gatherRow is gather, with the help of idle workers.
func gatherRow(w *engine.Worker, gather gatherFunc, row, planes []byte, stride, size int) {
	if len(row) <= 2*shareBytes {
		gather(row, planes, stride, size)
		return
	}
	shareRow(w, row, size, func(part []byte, first int) { gather(part, planes[first:], stride, size) })
}

// scatterRow is shuffle.Scatter, with the help of idle workers.
func scatterRow(w *engine.Worker, planes []byte, stride int, row []byte, size int) {
	if len(row) <= 2*shareBytes {
		shuffle.Scatter(planes, stride, row, size)
		return
	}
	shareRow(w, row, size, func(part []byte, first int) { shuffle.Scatter(planes[first:], stride, part, size) })
}

// shareRow is shareParts for a move that cannot fail.
func shareRow(w *engine.Worker, row []byte, size int, move func(part []byte, first int)) {
	err := shareParts(w, row, size, func(part []byte, first int) error {
		move(part, first)
		return nil
	})
	if err != nil {
		panic(err) // it stands for a panic in move, which must not pass for a shuffled row
	}
}

// shareParts cuts a row of elements of size bytes into parts, and calls move with each
// and the number of its first element.
func shareParts(w *engine.Worker, row []byte, size int, move func(part []byte, first int) error) error {
	each := max(shareBytes/size, 1)
	partBytes := each * size
	return w.Runner.Spreader.Spread((len(row)-1)/partBytes+1, func(i int) error {
		return move(row[i*partBytes:min((i+1)*partBytes, len(row))], i*each)
	})
}
