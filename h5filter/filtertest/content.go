package filtertest

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/h5filter/h5go/h5filter"
)

// addSamples gives the dataset chunks that compress fully, well and not at all,
// and for numbers some that look like measurements.
func (d *dataset) addSamples() {
	size, t := d.size(), d.elem.Type
	d.add("zeros", make([]byte, size))
	d.add("a ramp", ramp(size, t))
	d.add("noise", noise(size))
	if isNumber(t) {
		d.add("a noisy wave", wave(size, t))
	}
	if isNumber(t) && t.Class == h5filter.ClassFloat {
		d.add("a wave with NaN and infinities", withSpecials(wave(size, t), t))
	}
}

// ramp returns elements whose lowest bytes count up in steps of three elements.
func ramp(size int, t h5filter.Type) []byte {
	data := make([]byte, size)
	for i := range data {
		element, place := i/t.Size, i%t.Size
		if t.Order == binary.BigEndian {
			place = t.Size - 1 - place
		}
		data[i] = byte((1 + element/3) >> (8 * place))
	}
	return data
}

func noise(size int) []byte {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], uint64(size))
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(seed).Read(data) // it never fails
	return data
}

// wave returns numbers from about 10 to 110, which every numeric type can hold.
func wave(size int, t h5filter.Type) []byte {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	data := make([]byte, size)
	for i := range size / t.Size {
		x := 60 + 50*math.Sin(float64(i)/40) + random.Float64()
		putNumber(data[i*t.Size:], t, x)
	}
	return data
}

// withSpecials replaces every third float with one that needs care.
func withSpecials(data []byte, t h5filter.Type) []byte {
	specials := []float64{math.NaN(), math.Inf(1), math.Copysign(0, -1), math.Inf(-1), -math.MaxFloat32, math.SmallestNonzeroFloat32}
	for i := 0; 3*i*t.Size < len(data); i++ {
		putNumber(data[3*i*t.Size:], t, specials[i%len(specials)])
	}
	return data
}
