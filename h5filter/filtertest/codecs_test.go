package filtertest_test

import (
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/filtertest"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func builtin(t testing.TB, spec string) (h5filter.Filter, []uint32) {
	t.Helper()
	stages, err := h5filter.Parse(spec)
	OK(t, err)
	f, _ := h5filter.Lookup(stages[0].ID)
	return f, stages[0].Params
}

func TestOurCodecs(t *testing.T) {
	for _, spec := range []string{
		"zstd", "zstd,level=-5", "zstd,level=12",
		"lz4", "lz4,block=100",
		"lzf",
		"bitshuffle", "bitshuffle,codec=zstd", "bitshuffle,codec=none", "bitshuffle,block=16",
		"blosc", "blosc,codec=blosclz,shuffle=bit", "blosc,codec=lz4hc,shuffle=none", "blosc,codec=snappy",
		"blosc,codec=zlib,level=1", "blosc,codec=zstd", "blosc,level=0",
		"bzip2",
	} {
		t.Run(spec, func(t *testing.T) {
			if testing.Short() && (strings.Contains(spec, ",") || spec == "bzip2") {
				t.Skip("-short takes only the fast filters, with their default options")
			}
			t.Parallel()
			f, params := builtin(t, spec)
			filtertest.Run(t, f, params...)
		})
	}
}

func FuzzBlosc(f *testing.F) {
	filter, params := builtin(f, "blosc")
	filtertest.Fuzz(f, filter, params...)
}
