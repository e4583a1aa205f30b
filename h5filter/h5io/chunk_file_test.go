package h5io_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// These tests read enough of a read-only file for the workers to read the disk themselves.

const (
	noiseChunks     = 16
	noiseChunkBytes = 256 << 10
)

// closedNoise returns the path and the content of a file of checksummed chunks.
func closedNoise(t *testing.T) (path string, data []byte) {
	data = Noise(noiseChunks*noiseChunkBytes, 1)
	file, path := newFile(t)
	ds := createIn[byte](t, file, h5io.Layout{Shape: []int{len(data)}, Chunk: []int{noiseChunkBytes}, Stages: stages(t, "fletcher32")})
	OK(t, h5io.Write(t.Context(), ds, data))
	OK(t, file.Close())
	return path, data
}

func TestReadOnlyFilesGiveWhatWasWritten(t *testing.T) {
	shape := []int{1100, 1000}
	r := rand.New(rand.NewPCG(3, 4))
	for _, chunk := range [][]int{{50, 100}, {300, 400}, {1100, 1000}} {
		t.Run(fmt.Sprint(chunk), func(t *testing.T) {
			file, path := newFile(t)
			ds := createIn[float32](t, file, h5io.Layout{Shape: shape, Chunk: chunk, Stages: stages(t, "shuffle|fletcher32")})
			// The last rows come first in the file, and those in the middle are never written.
			want := ramp[float32](shape[0] * shape[1])
			clear(want[300*shape[1] : 600*shape[1]])
			for _, rows := range [][2]int{{600, 1100}, {0, 300}} {
				box := h5io.Region([]int{rows[0], 0}, []int{rows[1] - rows[0], shape[1]})
				OK(t, h5io.Write(t.Context(), ds, want[rows[0]*shape[1]:rows[1]*shape[1]], box))
			}
			var written, read h5io.Report
			OK(t, h5io.Read(t.Context(), ds, dirty[float32](len(want)), h5io.WithReport(&written)))
			OK(t, file.Close())

			ds = reopen(t, path)
			holds(t, ds, want)
			OK(t, h5io.Read(t.Context(), ds, dirty[float32](len(want)), h5io.WithReport(&read)))
			Equal(t, []h5io.Report{read}, []h5io.Report{written})
			for range 3 {
				top, left := r.IntN(200), r.IntN(200)
				rows, columns := shape[0]-top-r.IntN(100), shape[1]-left-r.IntN(100)
				var part []float32
				for row := top; row < top+rows; row++ {
					part = append(part, want[row*shape[1]+left:][:columns]...)
				}
				holds(t, ds, part, h5io.Region([]int{top, left}, []int{rows, columns}))
			}
		})
	}
}

// A user block may be put before a finished file, and its addresses then stay as they were.
func TestReadBehindAUserBlock(t *testing.T) {
	path, data := closedNoise(t)
	content, err := os.ReadFile(path)
	OK(t, err)
	const userBlockBytes = 512
	OK(t, os.WriteFile(path, slices.Concat(make([]byte, userBlockBytes), content), 0o600))
	holds(t, reopen(t, path), data)
}

func TestReadOfAChunkThatLiesOutsideTheFile(t *testing.T) {
	const damaged = 5
	path, data := closedNoise(t)
	content, err := os.ReadFile(path)
	OK(t, err)
	address := bytes.Index(content, data[damaged*noiseChunkBytes:][:noiseChunkBytes])
	entry := bytes.Index(content, binary.LittleEndian.AppendUint64(nil, uint64(address)))
	for _, outside := range []uint64{uint64(len(content)) - 1, 1 << 40, 1<<64 - 2} {
		t.Run(fmt.Sprint(outside), func(t *testing.T) {
			binary.LittleEndian.PutUint64(content[entry:], outside)
			OK(t, os.WriteFile(path, content, 0o600))
			err := h5io.Read(t.Context(), reopen(t, path), make([]byte, len(data)))
			Fails(t, err, nil, fmt.Sprint([]int{damaged * noiseChunkBytes}))
		})
	}
}

// libhdf5 would give zeros for what is missing.
func TestReadOfAFileThatIsCutShortMeanwhile(t *testing.T) {
	testenv.Linux(t, "to shorten an open file")
	path, data := closedNoise(t)
	cut := h5io.Progress(func(_, _ int64) { OK(t, os.Truncate(path, int64(len(data)/2))) })
	err := h5io.Read(t.Context(), reopen(t, path), make([]byte, len(data)), cut, h5io.Workers(1))
	Fails(t, err, h5filter.ErrCorrupt, "cut short", fmt.Sprint([]int{len(data)/2 - noiseChunkBytes}))
}

func TestClosingEndsAReadAndLetsGoOfTheFile(t *testing.T) {
	path, data := closedNoise(t)
	file, err := h5io.Open(path)
	OK(t, err)
	ds, err := h5io.OpenDataset(file, "d")
	OK(t, err)
	closeFile := h5io.Progress(func(_, _ int64) { _ = file.Close() })
	Fails(t, h5io.Read(t.Context(), ds, make([]byte, len(data)), closeFile, h5io.Workers(2)), nil, "closed")
	// A descriptor that was left open would still hold the reader's lock.
	holds(t, reopen(t, path, h5io.ReadWrite()), data)
}

// The chunks must come from the file that holds the dataset, and not from the one that was opened.
func TestReadOfADatasetInAnotherFile(t *testing.T) {
	childPath, data := closedNoise(t)
	parent, parentPath := newFile(t)
	decoy := createIn[byte](t, parent, h5io.Layout{Shape: []int{2 * len(data)}, Chunk: []int{noiseChunkBytes}, Stages: stages(t, "fletcher32")})
	OK(t, h5io.Write(t.Context(), decoy, Noise(2*len(data), 2)))
	_, err := h5io.CreateGroup(parent, "mounted")
	OK(t, err)
	Must(t, "H5Lcreate_external", childPath, "d", parent, "linked", 0, 0)
	OK(t, parent.Close())

	const readOnly = 0
	opened, child := New(t, "H5Fopen", parentPath, readOnly, 0), New(t, "H5Fopen", childPath, readOnly, 0)
	Must(t, "H5Fmount", opened, "mounted", child, 0)
	for _, name := range []string{"linked", "mounted/d"} {
		holds(t, New(t, "H5Dopen2", opened, name, 0), data)
	}
}
