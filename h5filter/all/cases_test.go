package all_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/blosc"
	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

// codecs are the filters that take any bytes, and packages are all of them.
var (
	codecs   = []string{"bitshuffle", "blosc", "blosc2", "bzip2", "lz4", "lzf", "vbz", "zstd"}
	packages = append([]string{"lzo", "rounding", "zfp"}, codecs...)
)

func eachCodec(t *testing.T, test func(t *testing.T, stage h5filter.Stage)) {
	for _, name := range codecs {
		t.Run(name, func(t *testing.T) {
			stages, err := h5filter.Parse(name)
			OK(t, err)
			test(t, stages[0])
		})
	}
}

// The spy fills all the capacity that a codec reports, and gives it a block with junk past the data.
func TestBufferContract(t *testing.T) {
	eachCodec(t, func(t *testing.T, stage h5filter.Stage) {
		file, _ := File(t, false)
		spy := CFilter(t, CSpy)
		for _, data := range [][]byte{Noise(1, 1), Noise(15, 1), Noise(16, 1), Noise(17, 1), Noise(4096, 1), make([]byte, 1<<20)} {
			n := len(data)
			ds := Spec{Shape: []int{n}, Chunk: []int{n}, NoCache: true, Stages: []h5filter.Stage{spy, stage, spy}}.Create(t, file, fmt.Sprint(n))
			OK(t, Write(ds, data))
			encoded, got := LastSighting(), make([]byte, n)
			OK(t, Read(ds, got))
			if decoded := LastSighting(); encoded.Capacity < encoded.Size || decoded.Capacity < n || decoded.Size != n {
				t.Errorf("%d bytes: encoded %+v, decoded %+v", n, encoded, decoded)
			}
			Equal(t, got, data)
		}
	})
}

func TestHalvedChunk(t *testing.T) {
	eachCodec(t, func(t *testing.T, stage h5filter.Stage) {
		file, _ := File(t, false)
		ds := Spec{Shape: []int{4096}, Chunk: []int{4096}, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
		OK(t, h5io.Write(t.Context(), ds, sample{"smooth", 1, 4096, 4096, false}.data()))
		stored, _ := ReadChunk(t, ds, 0)
		WriteChunk(t, ds, []int{0}, 0, stored[:len(stored)/2])

		// While the dataset stays open, libhdf5 1.10.5 remembers the old chunk.
		Must(t, "H5Dclose", ds)
		ds = New(t, "H5Dopen2", file, "d", 0)
		for _, opts := range paths {
			_, err := h5io.ReadBytes(t.Context(), ds, opts...)
			Fails(t, err, h5filter.ErrCorrupt, fmt.Sprint(stage.ID), "[0]")
		}
	})
}

// Some libraries skip Setup for these, so a codec may get parameters that it has never seen.
func TestVariableLengthStrings(t *testing.T) {
	eachCodec(t, func(t *testing.T, stage h5filter.Stage) {
		file, _ := File(t, false)
		text := New(t, "H5Tcopy", Global("H5T_C_S1_g"))
		Must(t, "H5Tset_size", text, -1)
		for i, s := range []h5filter.Stage{
			stage, {ID: stage.ID, Params: stage.Params, Optional: true},
			{ID: stage.ID, Optional: true}, {ID: stage.ID, Params: make([]uint32, 7), Optional: true},
		} {
			spec := Spec{Type: text, Shape: []int{100}, Chunk: []int{32}, NoCache: true, Stages: []h5filter.Stage{s}}
			ds, err := spec.TryCreate(t, file, fmt.Sprint(i))
			switch {
			case err != nil && !s.Optional:
				Fails(t, err, h5filter.ErrUnsupported, "variable-length datatype")
			case err != nil && i == 3:
				Fails(t, err, nil, "setup")
			default:
				OK(t, err)
				Equal(t, RoundTripStrings(t, ds, slices.Repeat([]string{"a", "bé"}, 50)), slices.Repeat([]string{"a", "bé"}, 50))
			}
		}
	})
}

func TestBloscStoresItsSettings(t *testing.T) {
	file, _ := File(t, false)
	stage := blosc.Options{Codec: blosc.Zstd, Level: 9}.Stage()
	ds := Spec{Type: Global("H5T_NATIVE_UINT32_g"), Shape: []int{5000}, Chunk: []int{5000}, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
	OK(t, Write(ds, sample{"smooth", 4, 5000, 5000, false}.data()))
	values, count := make([]uint32, 16), uint64(16)
	Must(t, "H5Pget_filter_by_id2", New(t, "H5Dget_create_plist", ds), blosc.ID, nil, &count, values, 0, nil, nil)
	Equal(t, values[:count], []uint32{2, 2, 4, 20000, 9, 1, 5})
	if stored, _ := ReadChunk(t, ds, 0); len(stored) > 5000 {
		t.Errorf("%d bytes are stored", len(stored))
	}
}

func TestOursBeatsAnInstalledPlugin(t *testing.T) {
	if testenv.Role() == "" {
		testenv.NativeLinux(t, "to load hdf5plugin's C filters")
		plugins, _ := filepath.Glob(filepath.Join(testenv.Conda(t, "peer", "lib"), "python3.*/site-packages/hdf5plugin/plugins"))
		testenv.Run(t, testenv.Child(t, "with plugins", "HDF5_PLUGIN_PATH="+plugins[0], "H5FILTER_LIBHDF5="+testenv.Conda(t, "peer", "lib/libhdf5.so")))
		return
	}
	eachCodec(t, func(t *testing.T, stage h5filter.Stage) {
		ours, _ := h5filter.Lookup(stage.ID)
		if ours.Name == "lzf" || ours.Name == "vbz" {
			return // hdf5plugin has neither
		}
		// Let libhdf5 load the plugin first.
		OK(t, h5filter.Unregister(stage.ID))
		if Library(t); Call("H5Zfilter_avail", stage.ID) <= 0 {
			t.Fatal("libhdf5 found no plugin")
		}
		OK(t, h5filter.Register(ours))
		file, _ := File(t, false)
		ds := Spec{Shape: []int{64}, Chunk: []int{64}, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
		WriteChunk(t, ds, []int{0}, 0, []byte("x"))
		Fails(t, h5filter.Do(func() error { return Read(ds, make([]byte, 64)) }), h5filter.ErrCorrupt, ours.Name)
	})
}

func TestOneCodecLinksNoOther(t *testing.T) {
	const prefix = "github.com/h5filter/h5go/h5filter/"
	for _, name := range packages {
		deps := strings.Fields(testenv.Run(t, exec.Command(testenv.Tool(t, "go"), "list", "-deps", prefix+name, prefix+"h5io")))
		for _, other := range packages {
			if slices.Contains(deps, prefix+other) != (other == name) {
				t.Errorf("%s and h5io: is %s linked?", name, other)
			}
		}
	}
}

func TestOneElementChunksPrintNothing(t *testing.T) {
	if testenv.Role() == "" {
		Library(t)
		child := testenv.Child(t, "quiet")
		var stderr bytes.Buffer
		child.Stderr = &stderr
		if out, err := child.Output(); err != nil || stderr.Len() > 0 && os.Getenv("LD_PRELOAD") == "" {
			t.Errorf("%v\n%s%s", err, out, &stderr)
		}
		return
	}
	eachCodec(t, func(t *testing.T, stage h5filter.Stage) {
		file, _ := File(t, false)
		ds := Spec{Type: Global("H5T_NATIVE_FLOAT_g"), Shape: []int{3}, Chunk: []int{1}, NoCache: true, Stages: []h5filter.Stage{stage}}.Create(t, file, "d")
		got := make([]float32, 3)
		OK(t, Write(ds, []float32{1, 2, 3}))
		OK(t, Read(ds, got))
		Equal(t, got, []float32{1, 2, 3})
	})
}
