package h5filter

// ID is an HDF5 filter id.
type ID uint16

// A Stage is one step of a dataset's filter pipeline.
type Stage struct {
	ID       ID
	Params   []uint32
	Optional bool
}
