package codec

// Blocks is what a caller offers to a filter that cuts a chunk into independent
// blocks. The zero value offers nothing. Filters use it through the functions below.
type Blocks struct {
	// Spreader lends other goroutines to the filter. It may be nil.
	Spreader Spreader
	// From and To bound the bytes of a decoder's result that will be used. If To
	// is 0, all of them will.
	From, To int
	// Far says that the result is part of an array too large for the processor's
	// cache, and that nothing reads it before that array is whole.
	Far bool
}

// A Spreader runs numbered tasks on the goroutines that have nothing else to do.
type Spreader interface {
	// Spread calls task once for each number below n, perhaps at the same time,
	// and returns the error of the lowest number that failed. After a failure it
	// may leave out higher numbers.
	Spread(n int, task func(i int) error) error
}

// Spread calls task for each number below n: on idle workers where out has some,
// and otherwise in order. A task must not call out's methods.
func Spread(out Output, n int, task func(i int) error) error {
	if MaySpread(out) {
		return out.(*Buffer).Blocks.Spreader.Spread(n, task)
	}
	for i := range n {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}

// MaySpread reports whether out has any workers to lend, busy or not.
func MaySpread(out Output) bool {
	buffer, ok := out.(*Buffer)
	return ok && buffer.Blocks.Spreader != nil
}

// Wanted returns the range of a result of size bytes that the caller will use. A
// decoder still returns all size bytes, but may leave the others undefined.
func Wanted(out Output, size int) (from, to int) {
	buffer, ok := out.(*Buffer)
	if !ok || buffer.Blocks.To == 0 {
		return 0, size
	}
	return min(buffer.Blocks.From, size), min(buffer.Blocks.To, size)
}

// Far reports whether a decoder does best to write its result past the cache.
func Far(out Output) bool {
	buffer, ok := out.(*Buffer)
	return ok && buffer.Blocks.Far
}
