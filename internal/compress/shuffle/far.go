package shuffle

// An ordinary store first fetches the memory that it overwrites. For a result that is
// too large to stay in the cache that is wasted, and halves the speed. So these
// functions write past the cache where the processor allows.

// leastStreamed is the length of a row that repays waiting for its stores to drain.
const leastStreamed = 4 << 10

// GatherFar is Gather for a dst that nobody will read soon.
func GatherFar(dst, planes []byte, stride, size int) {
	moveBytes(toFarElements, planes, stride, dst, size)
}

// UnbytesFar is Unbytes for a dst that nobody will read soon.
func UnbytesFar(dst, src []byte, size int) { unbytes(toFarElements, dst, src, size) }

// UnbitsFar is Unbits for a dst that nobody will read soon.
func (t *Transposer) UnbitsFar(dst, src []byte, size int) { t.unbits(toFarElements, dst, src, size) }

func gatherFar(elems, planes []byte, stride, size int) {
	first, end := streamVector(elems, planes, stride, size)
	Gather(elems[:first*size], planes, stride, size)
	Gather(elems[end*size:], planes[end:], stride, size)
}
