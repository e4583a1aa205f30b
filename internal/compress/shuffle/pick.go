package shuffle

// Pick is Gather for elements whose bytes lie otherwise than the shuffled ones' did,
// as when packed records become Go's structs. Byte j of each element of dst comes
// from plane sources[j], or is zero if that number is negative.
func Pick(dst, planes []byte, stride int, sources []int) {
	size := len(sources)
	n := len(dst) / size
	done := pickVector(dst, planes, stride, sources)
	for i := done; i < n; i++ {
		element := dst[i*size:][:size]
		for j, source := range sources {
			element[j] = 0
			if source >= 0 {
				element[j] = planes[source*stride+i]
			}
		}
	}
}
