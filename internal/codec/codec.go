// Package codec is the form in which the module holds a filter. The built-in
// filters are written against it, and package h5filter adapts a user's to it.
package codec

// A Func transforms one chunk and returns the result: part of a slice from
// out.Get, or part of src. A built-in Func never writes to src or params, which
// may be the caller's own data, and keeps neither. It runs on several
// goroutines at once, and equal inputs give equal bytes.
type Func func(out Output, src []byte, params []uint32) ([]byte, error)

// Output supplies the memory for a Func's result.
type Output interface {
	// Get returns n bytes of undefined content, with cap equal to len. They may
	// be C memory or the reader's final destination, so nothing may be written
	// past them, and they stay valid only until the Func returns. A decoder that
	// asks for more than Limit gets ErrTooLarge; an encoder may ask for its
	// worst case. Get may be called again, and earlier slices stay valid.
	Get(n int) ([]byte, error)
	// Limit is the largest result allowed.
	Limit() int
	// Expected is the length that a decoder's result should have, or 0 where
	// that is unknown. Asking Get for exactly that much spares a copy.
	Expected() int
}

// Dataset is what Setup learns about a dataset that is being created.
type Dataset struct {
	Chunk      []int // shape in elements
	ChunkBytes int
	Type       Type
	Fill       []byte // one element; nil for a type that is Variable
	FillSet    bool   // the creator chose Fill; otherwise it is zero
	Optional   bool   // the stage that is being set up is optional
}

// Input is what an encoder needs of the bytes that it gets.
type Input int

// The kinds of input, from the least demanding to the most.
const (
	AnyBytes      Input = iota
	WholeElements       // the length is a multiple of the element's size
	Values              // the chunk's own elements, so no stage may come before
)

// Codec describes one filter.
type Codec struct {
	ID             uint16
	Name           string
	Encode, Decode Func
	// Setup returns the parameters to store, or refuses the dataset. It may be
	// nil, and may be given its own output again. It is skipped for groups and
	// some variable-length types, so Encode checks its parameters too.
	Setup func(ds Dataset, params []uint32) ([]uint32, error)
	// Input is what Encode needs. A pipeline that cannot give it is refused.
	Input Input
	// Lossy reports whether Decode gives only an approximation. Nil means never.
	Lossy func(params []uint32) bool
	// UserParams strips from stored parameters what Setup has added. ofDataset
	// says that Setup has run; on a creation list it may have. It may be nil.
	UserParams func(params []uint32, ofDataset bool) []uint32
	// Parse turns named options, with lower-case keys, into parameters.
	Parse func(options map[string]string) ([]uint32, error)
	// Format is the inverse of Parse: "level=3", or "codec=lz4,level=5". Its
	// answer is used only where Parse turns it back into the same parameters.
	Format func(params []uint32) string
	// Usage lists the named options on one line: "level=1..9 (default 9)".
	Usage string
	// Source is the h5filter.Filter behind a user's codec, and nil for a
	// built-in one.
	Source any
}
