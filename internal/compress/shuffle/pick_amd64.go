//go:build !purego && !noasm

package shuffle

// pickTile is the most elements per call of the kernel.
const pickTile = 4 << 10

// zeros is the plane for the bytes that have no source. Nothing writes to it.
var zeros [pickTile]byte

// pickVector does the work of Pick for as many of the first elements as the kernel
// can, and returns that number.
func pickVector(dst, planes []byte, stride int, sources []int) int {
	size := len(sources)
	if size == 1 {
		return 0
	}
	n := vectorCount(size, len(dst)/size)
	eachWindow(size, n, pickTile, func(first, count, column int) {
		var picked [window]*byte
		for j, source := range sources[column:min(column+window, size)] {
			plane := zeros[:]
			if source >= 0 {
				plane = planes[source*stride+first : len(planes) : len(planes)]
			}
			picked[j] = &plane[:count][0]
		}
		pickBytes(&picked, &dst[first*size+column], size, count, reach(column, size, n))
	})
	return n
}

// pickBytes is gatherBytes for planes that may lie anywhere.
//
//go:noescape
func pickBytes(planes *[window]*byte, elems *byte, size, n, ahead int)
