package main

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func deflated(t *testing.T, data []byte) []byte {
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	_, err := w.Write(data)
	OK(t, errors.Join(err, w.Close()))
	return stream.Bytes()
}

func TestVerifyChunksOfTheWrongLength(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		store := func(name string, s Spec, chunks ...[]byte) {
			ds := s.Create(t, file, name)
			for i, chunk := range chunks {
				WriteChunk(t, ds, []int{i * s.Chunk[0]}, 0, chunk)
			}
		}
		bytes := func(n int) []byte { return Noise(n, 1) }
		store("huge", Spec{Shape: []int{512}, Chunk: []int{256}}, bytes(1<<20), bytes(1<<20))
		store("short", Spec{Shape: []int{320}, Chunk: []int{160}}, bytes(160), bytes(40))
		store("opposite", Spec{Shape: []int{30}, Chunk: []int{10}}, bytes(15), bytes(10), bytes(5))
		store("trimmed", Spec{Shape: []int{10}, Chunk: []int{8}}, bytes(8), bytes(2))
		gzip := Spec{Shape: []int{10}, Chunk: []int{8}, Stages: stages(t, "deflate")}
		store("z trimmed", gzip, deflated(t, bytes(8)), deflated(t, bytes(2)))
		store("z too short", gzip, deflated(t, bytes(2)), deflated(t, bytes(1)))
	})
	Equal(t, briefs(verdicts(t, exitBadData, path)), []string{
		"/huge bad 0 [0] [256]", "/opposite bad 1 [0] [20]", "/short bad 1 [160]", "/trimmed ok 2",
		"/z too short bad 0 [0] [8]", "/z trimmed ok 2",
	})
	_, errs := call(t, exitBadData, "repack", path, path+"2", "lz4")
	contains(t, errs, "/huge: chunk [0]: corrupt data: the chunk has 1048576 bytes, not 256")
	call(t, exitBadData, "tune", path, "huge")
}

func TestVerifyTheSourcesOfVirtualDatasets(t *testing.T) {
	line := Spec{Shape: []int{20}, Chunk: []int{10}, Stages: stages(t, "zstd")}
	path := build(t, true, func(t *testing.T, file ID) {
		ramp(t, file, "good", line)
		ramp(t, file, "part0", line)
		half, _ := ReadChunk(t, ramp(t, file, "half", Spec{Shape: []int{10}, Chunk: []int{5}, Stages: line.Stages, NoCache: true}), 0)
		WriteChunk(t, ramp(t, file, "part1", line), []int{10}, 0, half)
		unknown := Spec{Shape: line.Shape, Chunk: line.Chunk, Stages: []h5filter.Stage{{ID: 40000, Optional: true}}}
		WriteChunk(t, unknown.Create(t, file, "unknown"), []int{0}, 0, []byte("what"))

		for name, source := range map[string][2]string{
			"v good": {".", "good"}, "v short": {".", "part1"}, "v unknown": {".", "unknown"}, "v absent": {".", "absent"},
			"v by name": {"run é 1.h5", "part1"}, "v cycle": {".", "v cycle"}, "v nested": {".", "v short"},
		} {
			Spec{Shape: line.Shape, Tune: func(list ID) {
				space := New(t, "H5Screate_simple", 1, line.Shape, nil)
				Must(t, "H5Pset_virtual", list, space, source[0], source[1], space)
			}}.Create(t, file, name)
		}
		Spec{Shape: line.Shape, MaxShape: []int{unlimited}, Tune: func(list ID) {
			blocks := New(t, "H5Screate_simple", 1, line.Shape, []int{unlimited})
			Must(t, "H5Sselect_hyperslab", blocks, 0, []int{0}, line.Shape, []int{unlimited}, line.Shape)
			Must(t, "H5Pset_virtual", list, blocks, ".", "part%b", New(t, "H5Screate_simple", 1, line.Shape, nil))
		}}.Create(t, file, "v numbered")
	})
	Equal(t, briefs(verdicts(t, exitBadData, path))[5:], []string{
		"/v absent ok 0", "/v by name bad 0", "/v cycle bad 0", "/v good ok 0", "/v nested bad 0", "/v numbered bad 0",
		"/v short bad 0", "/v unknown unchecked 0",
	})
	out, _ := call(t, exitBadData, "verify", path)
	contains(t, out, "/v unknown: unchecked: filter 40000: unknown filter", "its source part1 is bad")
}

func TestVerifyWhatLibhdf5CannotRead(t *testing.T) {
	data := Noise(10, 1)
	path := build(t, false, func(t *testing.T, file ID) {
		s := Spec{Shape: []int{20}, Chunk: []int{10}, Stages: []h5filter.Stage{{ID: 1, Params: []uint32{10}, Optional: true}}}
		WriteChunk(t, s.Create(t, file, "level 10"), []int{0}, 0, deflated(t, data))
		WriteChunk(t, s.Create(t, file, "skipped"), []int{0}, 1, data)
	})
	out, _ := call(t, exitUnable, "verify", path)
	contains(t, out, "/level 10: unchecked: 1 good chunk; unsupported: libhdf5 cannot read it",
		"/skipped: ok: 1 good chunk; 1 stored with a filter skipped")
	call(t, exitOK, "repack", "--verify", path, path+"2", "deflate")
	call(t, exitOK, "verify", path+"2")
}

func TestVerifyBlamesTheDataOnlyForDamage(t *testing.T) {
	var failure error
	stage := Register(t, h5filter.Filter{ID: 40002, Name: "cipher", Encode: Identity,
		Decode: func(*h5filter.Chunk) ([]byte, error) { return nil, failure }})
	path := build(t, false, func(t *testing.T, file ID) {
		ramp(t, file, "d", Spec{Shape: []int{10}, Chunk: []int{10}, Stages: []h5filter.Stage{stage}})
		ramp(t, file, "mixed", Spec{Shape: []int{10}, Chunk: []int{10}, Stages: append(stages(t, "nbit"), stage)})
	})
	failure = errors.New("no key")
	Equal(t, briefs(verdicts(t, exitUnable, path)), []string{"/d unchecked 0", "/mixed unchecked 0"})
	failure = h5filter.ErrCorrupt
	Equal(t, briefs(verdicts(t, exitBadData, path)), []string{"/d bad 0 [0]", "/mixed bad 0 [0]"})
}

func TestVerifyFollowsVariableLengthValues(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		text := New(t, "H5Tcopy", Global("H5T_C_S1_g"))
		Must(t, "H5Tset_size", text, -1)
		RoundTripStrings(t, Spec{Type: text, Shape: []int{3}}.Create(t, file, "contiguous"), []string{"a", "b", "c"})
		RoundTripStrings(t, texts(t, file, "texts"), slices.Repeat([]string{"text"}, 20))
	})
	Equal(t, briefs(verdicts(t, exitOK, path)), []string{"/contiguous ok 0", "/texts ok 2"})
	damage(t, path, func(data []byte) int { return bytes.Index(data, []byte("GCOL")) })
	Equal(t, briefs(verdicts(t, exitBadData, path)), []string{"/contiguous bad 0", "/texts bad 0 [0] [10]"})
}

// A killed writer may leave chunks where the dataset was about to grow.
func TestVerifyPassesOverChunksBeyondTheShape(t *testing.T) {
	path := build(t, false, func(t *testing.T, file ID) {
		ds := ramp(t, file, "d", Spec{Shape: []int{30, 20}, MaxShape: []int{30, unlimited}, Chunk: []int{10, 10}, Stages: stages(t, "lz4")})
		WriteChunk(t, ds, []int{0, 20}, 0, []byte("ahead"))
		WriteChunk(t, ds, []int{20, 20}, 0, []byte("ahead"))
	})
	Equal(t, briefs(verdicts(t, exitOK, path)), []string{"/d ok 6"})
	call(t, exitOK, "repack", "--verify", "--chunk", "7x7", path, path+"2", "lz4")
}

func TestAFileThatIsNewerThanTheLibrary(t *testing.T) {
	if !Library(t).Before(2, 0, 0) {
		t.Skip("no file is newer than this libhdf5")
	}
	path := filepath.Join(t.TempDir(), "new.h5")
	const script = `import h5py, sys; h5py.File(sys.argv[1], "w", libver="latest").create_dataset("d", data=range(99), compression="gzip")`
	testenv.Run(t, testenv.Peer(t, "-c", script, path))
	out, _ := call(t, exitUnable, "verify", path)
	_, errs := call(t, exitUnable, "ls", path)
	contains(t, out, "/d: unchecked", "probably newer than this libhdf5", "H5FILTER_LIBHDF5")
	contains(t, errs, "probably newer than this libhdf5")
}

// liveWriter holds the file locked until it gets a line, and then appends with SWMR.
const liveWriter = `
import h5py, sys, time
f = h5py.File(sys.argv[1], "w", libver=("v110", "v110"))
datasets = [f.create_dataset(str(c), (1, 50), "i4", maxshape=(None, 50), chunks=(3, 20), compression=c) for c in ("gzip", None)]
print(flush=True)
sys.stdin.readline()
f.swmr_mode = True
for row in range(20000):
    for d in datasets:
        d.resize(row + 1, 0)
        d[row] = row
        d.flush()
    if row == 5:
        print(flush=True)
    time.sleep(0.001)
`

func TestAFileThatIsBeingWritten(t *testing.T) {
	Library(t)
	path := filepath.Join(t.TempDir(), "live.h5")
	writer := testenv.Peer(t, "-c", liveWriter, path)
	writer.Stderr = os.Stderr
	stdin, err := writer.StdinPipe()
	OK(t, err)
	stdout, err := writer.StdoutPipe()
	OK(t, err)
	OK(t, writer.Start())
	kill := func() { _, _ = writer.Process.Kill(), writer.Wait() }
	defer kill()
	lines := bufio.NewScanner(stdout)

	lines.Scan()
	_, errs := call(t, exitUnable, "verify", path)
	contains(t, errs, "another process has the file open")
	_, err = stdin.Write([]byte("\n"))
	OK(t, err)
	lines.Scan()
	for range 30 {
		call(t, exitOK, "verify", path)
		out, _ := call(t, exitOK, "ls", path)
		contains(t, out, "/gzip", "x50")
	}
	_, errs = call(t, exitUnable, "repack", path, path+"2", "lz4")
	contains(t, errs, "SWMR")
	kill()
	out, _ := call(t, exitOK, "verify", path)
	contains(t, out, "2 datasets, 2 ok")
}
