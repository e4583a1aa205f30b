package zfpstream

// Each transform works on every line of four values along one axis, and then on
// the next axis. All sums wrap.

// lineStarts lists, for each axis, where a block's lines along it start. A block
// of n values has the first n/4.
var lineStarts = func() (starts [MaxRank][]uint8) {
	for axis := range MaxRank {
		for i := range maxBlock {
			place := i >> (2 * axis) % 4
			if place == 0 {
				starts[axis] = append(starts[axis], uint8(i))
			}
		}
	}
	return starts
}()

// lines returns the starts of the lines along an axis, and the distance between
// the values of one.
func lines(axis, rank int) (starts []uint8, stride uint8) {
	return lineStarts[axis][:1<<(2*rank-2)], 1 << (2 * axis)
}

// forwardLossy applies zfp's nearly orthogonal transform, which drops low bits.
func forwardLossy[I integer](b *block[I], rank int) {
	for axis := range rank {
		starts, stride := lines(axis, rank)
		for _, i := range starts {
			j, k, l := i+stride, i+2*stride, i+3*stride
			x, y, z, w := b[i], b[j], b[k], b[l]
			x = (x + w) >> 1
			w -= x
			z = (z + y) >> 1
			y -= z
			x = (x + z) >> 1
			z -= x
			w = (w + y) >> 1
			y -= w
			w += y >> 1
			y -= w >> 1
			b[i], b[j], b[k], b[l] = x, y, z, w
		}
	}
}

func inverseLossy[I integer](b *block[I], rank int) {
	for axis := rank - 1; axis >= 0; axis-- {
		starts, stride := lines(axis, rank)
		for _, i := range starts {
			j, k, l := i+stride, i+2*stride, i+3*stride
			x, y, z, w := b[i], b[j], b[k], b[l]
			y += w >> 1
			w -= y >> 1
			y += w
			w = 2*w - y
			z += x
			x = 2*x - z
			y += z
			z = 2*z - y
			w += x
			x = 2*x - w
			b[i], b[j], b[k], b[l] = x, y, z, w
		}
	}
}

// forwardReversible leaves the first value of a line, and its first, second and
// third differences.
func forwardReversible[I integer](b *block[I], rank int) {
	for axis := range rank {
		starts, stride := lines(axis, rank)
		for _, i := range starts {
			j, k, l := i+stride, i+2*stride, i+3*stride
			x, y, z, w := b[i], b[j], b[k], b[l]
			y, z, w = y-x, z-y, w-z
			z, w = z-y, w-z
			w -= z
			b[j], b[k], b[l] = y, z, w
		}
	}
}

func inverseReversible[I integer](b *block[I], rank int) {
	for axis := rank - 1; axis >= 0; axis-- {
		starts, stride := lines(axis, rank)
		for _, i := range starts {
			j, k, l := i+stride, i+2*stride, i+3*stride
			x, y, z, w := b[i], b[j], b[k], b[l]
			w += z
			z += y
			w += z
			y += x
			z += y
			w += z
			b[j], b[k], b[l] = y, z, w
		}
	}
}
