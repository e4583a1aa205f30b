// Command gen writes the vector kernels of package shuffle.
//
// All kernels are one network. Take k registers of 16 bytes, and number their
// bytes in order. Interleaving register r with register r+k/2, for each r,
// rotates the bits of every byte's number left by one. So log2(k) such rounds
// turn k planes into 16 elements of k bytes, and four rounds turn them back.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

const (
	constraint = "!purego && !noasm"
	laneBytes  = 16
)

// A kernel is one assembly function. Package shuffle declares and documents them.
type kernel struct {
	name   string
	gather bool // from planes to elements
	bits   bool // also transposes the 8x8 bits of each 8-byte element
	picks  bool // takes a list of the planes' addresses, and no stride
}

var kernels = []kernel{
	{name: "scatterBytes"},
	{name: "gatherBytes", gather: true},
	{name: "scatterBits", bits: true},
	{name: "gatherBits", gather: true, bits: true},
}

// pickKernel is for AVX2 alone.
var pickKernel = kernel{name: "pickBytes", gather: true, picks: true}

// packedSizes are the element sizes that fill registers exactly. For any other,
// a register holds a 16-byte window on one element.
var packedSizes = []int{2, 4, 8}

// bitSwaps are the steps of an 8x8 bit transpose across eight registers: the
// bits outside mask in register r trade places with those inside it in register
// r+distance.
var bitSwaps = []struct {
	distance int
	mask     uint8
}{{4, 0x0f}, {2, 0x33}, {1, 0x55}}

func main() {
	build.ConstraintExpr("!purego,!noasm")
	for _, k := range kernels {
		avx2Function(k)
	}
	avx2Function(pickKernel)
	streamFunction()
	prefetchFunction()
	build.Generate()
	if err := os.WriteFile("../kernels_arm64.s", neonFile(), 0o644); err != nil {
		log.Fatal(err)
	}
}
