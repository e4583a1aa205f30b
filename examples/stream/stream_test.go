package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// It finds the data as a NeXus viewer does.
const checkInPython = `
import sys, h5py, hdf5plugin, numpy
file = h5py.File(sys.argv[1])
entry = file[file.attrs["default"]]
data = entry[entry.attrs["default"]]
frames, times = data[data.attrs["signal"]], data["timestamps"]
assert numpy.array_equal(times["frame"], numpy.arange(len(frames))) and (numpy.diff(times["time"]) >= 0).all()
print(entry.attrs["NX_class"], data.attrs["NX_class"], frames.attrs["units"], times.attrs["units"], frames.shape,
      {int(frame.sum()) for frame in frames})
`

func TestH5pyReadsTheRecording(t *testing.T) {
	h5test.Library(t)
	path := filepath.Join(t.TempDir(), "run é.nxs")
	h5test.OK(t, run(t.Context(), []string{path}))
	got := strings.TrimSpace(testenv.Run(t, testenv.Peer(t, "-c", checkInPython, path)))
	if want := "NXentry NXdata counts s (1000, 256, 256) {8192}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
