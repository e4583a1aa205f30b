package registry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/h5filter/h5go/internal/codec"
)

// NoFilters is the spec of an empty pipeline.
const NoFilters = "none"

type known struct {
	id    uint16
	names []string // the usual one first
	pkg   string   // the module's package that registers it, if there is one
	// keepsElements is false for a compressor, whose output has any length.
	keepsElements bool
	// prepends is the number of values that the filter's C plugin puts before any
	// parameters that it is given, even before its own. The other plugins overwrite
	// theirs, so what a file stores is safe to give them again.
	prepends int
}

// Where one name holds another, the longer comes first.
var knownFilters = []known{
	{id: Deflate, names: []string{"deflate", "gzip", "zlib"}},
	{id: Shuffle, names: []string{"shuffle"}, keepsElements: true},
	{id: Fletcher32, names: []string{"fletcher32"}, keepsElements: true},
	{id: Szip, names: []string{"szip"}},
	{id: Nbit, names: []string{"nbit"}},
	{id: ScaleOffset, names: []string{"scaleoffset"}},
	{id: 305, names: []string{"lzo"}, pkg: "lzo"},
	{id: 307, names: []string{"bzip2"}, pkg: "bzip2"},
	{id: 32026, names: []string{"blosc2"}, pkg: "blosc2"},
	{id: 32001, names: []string{"blosc"}, pkg: "blosc"},
	// Bitshuffle compresses or not, as its parameters say.
	{id: 32008, names: []string{"bitshuffle"}, pkg: "bitshuffle", keepsElements: true, prepends: 3},
	{id: 32000, names: []string{"lzf"}, pkg: "lzf"},
	{id: 32004, names: []string{"lz4"}, pkg: "lz4"},
	{id: 32013, names: []string{"zfp"}, pkg: "zfp"},
	{id: 32015, names: []string{"zstd", "zstandard"}, pkg: "zstd"},
	{id: 32020, names: []string{"vbz"}, pkg: "vbz"},
	{id: 32022, names: []string{"bitgroom"}, pkg: "rounding", keepsElements: true},
	{id: 32023, names: []string{"granularbitround", "granular bitround"}, pkg: "rounding", keepsElements: true},
	{id: 32032, names: []string{"bitround"}, pkg: "rounding", keepsElements: true},
}

// Compresses reports whether a filter is a well-known compressor.
func Compresses(id uint16) bool {
	k, ok := findKnown(func(k known) bool { return k.id == id })
	return ok && !k.keepsElements
}

func findKnown(match func(known) bool) (known, bool) {
	if i := slices.IndexFunc(knownFilters, match); i >= 0 {
		return knownFilters[i], true
	}
	return known{}, false
}

// KnownID returns the id of a well-known filter, registered or not.
func KnownID(name string) (uint16, bool) {
	k, ok := findKnown(func(k known) bool { return slices.Contains(k.names, strings.ToLower(name)) })
	return k.id, ok
}

// LibraryID returns the id of one of libhdf5's own filters.
func LibraryID(name string) (uint16, bool) {
	id, ok := KnownID(name)
	return id, ok && id < firstUserID
}

// GuessID returns the well-known filter that a stored name speaks of, or 0.
// Writers store whole sentences as names.
func GuessID(storedName string) uint16 {
	text := strings.ToLower(storedName)
	k, _ := findKnown(func(k known) bool {
		return k.id >= firstUserID && slices.ContainsFunc(k.names, func(name string) bool { return strings.Contains(text, name) })
	})
	return k.id
}

// Name returns a filter's registered or well-known name, or else fallback.
func Name(id uint16, fallback string) string {
	if c := Lookup(id); c != nil {
		return c.Name
	}
	if k, ok := findKnown(func(k known) bool { return k.id == id }); ok {
		return k.names[0]
	}
	return fallback
}

// Missing returns the ErrUnknownFilter that says how to get a filter.
func Missing(id uint16) error {
	k, _ := findKnown(func(k known) bool { return k.id == id })
	switch {
	case k.pkg != "":
		return fmt.Errorf(`%w: add import _ "github.com/h5filter/h5go/h5filter/%s"`, codec.ErrUnknownFilter, k.pkg)
	case id != 0 && id < firstUserID:
		return fmt.Errorf("%w: this libhdf5 was built without it", codec.ErrUnknownFilter)
	}
	return fmt.Errorf("%w: import a package that registers it, or put its C plugin on HDF5_PLUGIN_PATH", codec.ErrUnknownFilter)
}

// UserParams strips what a filter's set_local adds to its parameters. ofDataset
// says that set_local has run; on a creation list it may have.
//
// Only a filter's Go package knows its layout. Without that package a C plugin is
// in use, and this strips just what the plugin must not be given again.
func UserParams(id uint16, params []uint32, ofDataset bool) []uint32 {
	if id < firstUserID {
		return libraryUserParams(id, params)
	}
	c := Lookup(id)
	if c != nil && c.UserParams != nil {
		return c.UserParams(params, ofDataset)
	}
	k, _ := findKnown(func(k known) bool { return k.id == id })
	if len(params) > k.prepends || ofDataset && len(params) == k.prepends {
		return params[k.prepends:]
	}
	return params
}
