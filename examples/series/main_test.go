package main

import (
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// checkInPython holds the output on its standard input against netCDF4's own
// unpacking, and prints how many values there are and how many are missing.
const checkInPython = `
import sys, netCDF4, numpy
path, name, lat, lon = sys.argv[1:]
file = netCDF4.Dataset(path)
row, column = (abs(file[axis][:] - float(x)).argmin() for axis, x in (("lat", lat), ("lon", lon)))
want = numpy.ma.filled(file[name][:, row, column].astype(float), numpy.nan)
title, units, *lines = sys.stdin.read().splitlines()
assert title == '"%s" at %.4f, %.4f' % (name, file["lat"][row], file["lon"][column]), title
assert units == '"%s"\t"%s"' % (file["time"].units, file[name].units), units
got = numpy.array([line.replace("missing", "nan").split() for line in lines], float)
numpy.testing.assert_array_equal(got[:, 0], file["time"][:])
numpy.testing.assert_allclose(got[:, 1], want, rtol=1e-6)
print(len(want), "values,", numpy.isnan(want).sum(), "missing")
`

const writePacked = `
import sys, netCDF4, numpy
with netCDF4.Dataset(sys.argv[1], "w") as file:
    for name, values in (("time", [0, 6, 12, 18]), ("lat", [45.0, 46.0]), ("lon", [-75.0, -74.0, -73.0])):
        file.createDimension(name, len(values))
        file.createVariable(name, numpy.array(values).dtype, name)[:] = values
    file["time"].units = "hours since 2000-01-01"
    v = file.createVariable("t2m", ">i2", ("time", "lat", "lon"), zlib=True, fill_value=-32767, endian="big")
    v.units, v.scale_factor, v.add_offset = "°C", 0.01, numpy.float32(10)
    v[:] = numpy.ma.masked_equal(numpy.arange(24.0).reshape(4, 2, 3), 11) / 4
`

func agrees(t *testing.T, path, name, summary string) {
	t.Helper()
	var out strings.Builder
	h5test.OK(t, printSeries(t.Context(), &out, path, name, 45.9, -73.2))
	check := testenv.OlderPeer(t, "-c", checkInPython, path, name, "45.9", "-73.2")
	check.Stdin = strings.NewReader(out.String())
	if got := testenv.Run(t, check); !strings.Contains(got, summary) {
		t.Errorf("got %q, want %q", got, summary)
	}
}

func TestPublicFile(t *testing.T) {
	h5test.Library(t)
	path := filepath.Join(testenv.Corpus(t), "Ouranosinc-xclim-testdata/NRCAN_SECan_1981-2010.nc")
	agrees(t, path, "tg_mean", "30 values, 0 missing")
}

func TestPackedFile(t *testing.T) {
	h5test.Library(t)
	path := filepath.Join(t.TempDir(), "packed.nc")
	testenv.Run(t, testenv.OlderPeer(t, "-c", writePacked, path))
	agrees(t, path, "t2m", "4 values, 1 missing")
	h5test.Fails(t, printSeries(t.Context(), io.Discard, path, "absent", 0, 0), fs.ErrNotExist)
}
