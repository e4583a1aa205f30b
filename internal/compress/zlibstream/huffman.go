package zlibstream

import "slices"

// A leaf of the tree is a symbol, with its count above symbolBits.
const (
	symbolBits = 9
	maxSymbols = 288
)

// huffmanLengths sets lengths to those of a complete prefix code for counts, none longer
// than limit, and returns the size in bits of the counted symbols under it. A
// complete code has two symbols or more, so unused ones may get a length too.
// There may be 288 symbols, each counted fewer than 1<<18 times.
func huffmanLengths(lengths []uint8, counts []uint32, limit int) (size int) {
	var space [maxSymbols + 1]uint32
	n := 0
	for symbol, count := range counts {
		space[n] = count<<symbolBits | uint32(symbol)
		n += int(min(count, 1))
	}
	for symbol := 0; n < 2; symbol++ {
		if counts[symbol] == 0 {
			space[n] = uint32(symbol)
			n++
		}
	}
	leaves := space[:n]
	sortLeaves(leaves)
	perLength := leafDepths(leaves, limit)
	clear(lengths)
	for length := limit; length > 0; length-- {
		for _, leaf := range leaves[:perLength[length]] {
			lengths[leaf%(1<<symbolBits)] = uint8(length)
			size += int(leaf>>symbolBits) * length
		}
		leaves = leaves[perLength[length]:]
	}
	return size
}

// sortLeaves orders leaves by count. For many, a radix sort beats comparing.
func sortLeaves(leaves []uint32) {
	if len(leaves) <= 24 {
		slices.Sort(leaves)
		return
	}
	const digitBits = 6
	var sorted [maxSymbols]uint32
	largest := slices.Max(leaves)
	for shift := symbolBits; largest>>shift != 0; shift += digitBits {
		var next [1 << digitBits]uint16
		for _, leaf := range leaves {
			next[leaf>>(shift&31)%(1<<digitBits)]++
		}
		var sum uint16
		for digit, n := range next {
			next[digit], sum = sum, sum+n
		}
		for _, leaf := range leaves {
			at := &next[leaf>>(shift&31)%(1<<digitBits)]
			sorted[*at] = leaf
			*at++
		}
		copy(leaves, sorted[:])
	}
}

// leafDepths returns how many of the sorted leaves belong at each depth.
func leafDepths(leaves []uint32, limit int) (perLength [maxCodeLength + 1]int) {
	// Inner nodes arise in order of weight, so the lightest of all is at the head
	// of the leaves or of the nodes.
	var weight [maxSymbols]uint32
	var parent, depth [maxSymbols]uint16
	leaf, node, root := 0, 0, len(leaves)-2
	for made := 0; made <= root; made++ {
		for range 2 {
			if leaf < len(leaves) && (node == made || leaves[leaf]>>symbolBits <= weight[node]) {
				weight[made] += leaves[leaf] >> symbolBits
				leaf++
			} else {
				weight[made] += weight[node]
				parent[node] = uint16(made)
				node++
			}
		}
	}
	// Each inner node turns one place at its depth into two below it.
	perLength[1] = 2
	for node := root - 1; node >= 0; node-- {
		depth[node] = depth[parent[node]] + 1
		at := min(int(depth[node]), limit-1)
		for perLength[at] == 0 {
			at-- // past the limit, the deepest place above it gives way
		}
		perLength[at]--
		perLength[at+1] += 2
	}
	return perLength
}
