package source

// A Meter is told the fraction of some work that is done.
type Meter func(fraction float64)

// Silent is the Meter that shows nothing.
func Silent(float64) {}

// Part returns the Meter for part i of n.
func (m Meter) Part(i, n int) Meter {
	return func(fraction float64) { m((float64(i) + fraction) / float64(n)) }
}
