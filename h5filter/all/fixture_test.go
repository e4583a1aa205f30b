package all_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/registry"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
	"github.com/h5filter/h5go/internal/test/twintest"
)

var (
	addFixtures     = flag.String("add-fixtures", "", "write testdata/go-`NAME`.h5, c-NAME.h5 and c-NAME-lzo.h5, which must not exist yet")
	roundingPlugins = flag.String("rounding-plugins", "", "add the roundings to new fixtures, with the HDF Group's three plugin `files`, separated by commas")
)

// The fixtures hold what was stored once, so they are added to and never rewritten.
// The first pair is laid out as writeBoth does it, and the later ones as twintest does.
func TestFixtures(t *testing.T) {
	if *addFixtures != "" {
		writeFixtures(t, *addFixtures)
	}
	for _, writer := range []string{"go", "c"} {
		t.Run(writer, func(t *testing.T) {
			first := filepath.Join("testdata", writer+"-1.h5")
			seen := checkFile(t, first)
			seesEveryFilter(t, seen)

			files, _ := filepath.Glob(filepath.Join("testdata", writer+"-*.h5"))
			for _, path := range files {
				if path != first {
					checkTwin(t, path, seen)
				}
			}
			for _, filter := range registry.All() {
				canWrite := writer == "c" || filter.Encode != nil
				if canWrite && !seen[h5filter.ID(filter.ID)] {
					t.Errorf("no fixture has %s", filter.Name)
				}
			}
		})
	}
}

// checkTwin reads each filtered dataset of a file, and adds its filters to seen.
func checkTwin(t *testing.T, path string, seen map[h5filter.ID]bool) {
	file := twintest.OpenFile(t, path)
	paths, err := h5io.Datasets(file)
	OK(t, err)
	for _, path := range paths {
		name, filtered := strings.CutPrefix(path, "/written/")
		if !filtered {
			continue
		}
		t.Run(name, func(t *testing.T) {
			twintest.Values(t, file, name)
			ds, err := h5io.OpenDataset(file, path)
			OK(t, err)
			defer ds.Close()
			stages, err := h5filter.Stages(ds)
			OK(t, err)
			for _, stage := range stages {
				seen[stage.ID] = true
			}
		})
	}
}

// wave returns a case whose values are a slow wave with a little noise.
func wave(t *testing.T, spec, datatype string, shape, chunk []int) twintest.Case {
	stages, err := h5filter.Parse(spec)
	OK(t, err)
	c := twintest.Case{Name: fmt.Sprint(spec, " ", datatype, " ", shape), Type: datatype, Shape: shape, Chunk: chunk, Stages: stages}
	count := 1
	for _, side := range shape {
		count *= side
	}
	for i, noise := range Noise(count, 1) {
		value := 100*math.Sin(float64(i)/30) + float64(noise%4)/3
		byType := map[string]any{
			"STD_I8LE": int8(value), "STD_I16LE": int16(30 * value), "STD_I32LE": int32(1000 * value), "STD_I64LE": int64(1e9 * value),
			"IEEE_F32LE": float32(value), "IEEE_F64LE": value,
		}
		c.Data, err = binary.Append(c.Data, binary.LittleEndian, byType[datatype])
		OK(t, err)
	}
	return c
}

func fixtureCases(t *testing.T) (cases []twintest.Case) {
	add := func(spec, datatype string, shape, chunk []int) {
		cases = append(cases, wave(t, spec, datatype, shape, chunk))
	}
	long, longChunk := []int{611}, []int{523}

	for _, spec := range []string{
		"zstd,level=-5", "shuffle|zstd", "shuffle|zstd,level=19|fletcher32", "bitshuffle,codec=zstd", "blosc,codec=zstd",
		"bitshuffle", "blosc", "shuffle|lz4", "shuffle|lzf", "shuffle|deflate", "bzip2",
		"blosc2,codec=blosclz", "blosc2,codec=lz4hc", "blosc2,codec=zlib,shuffle=none", "blosc2,level=0",
	} {
		add(spec, "STD_I32LE", long, longChunk)
	}
	for _, spec := range []string{"blosc2", "blosc2,codec=zstd,shuffle=bit"} {
		add(spec, "STD_I16LE", long, longChunk)
		add(spec, "STD_I32LE", []int{23, 31}, []int{20, 19})
	}
	add("blosc2,block=4096", "STD_I16LE", []int{5, 19, 27}, []int{5, 19, 27})

	shapes := [][]int{{103}, {9, 14}, {5, 6, 7}, {3, 5, 2, 6}}
	types := []string{"IEEE_F32LE", "IEEE_F64LE", "STD_I32LE", "STD_I64LE"}
	for i, spec := range []string{"zfp", "zfp,rate=11.5", "zfp,precision=30", "zfp,accuracy=0.01", "zfp,minbits=30,maxbits=900,maxprec=40,minexp=-9"} {
		for j, shape := range shapes {
			add(spec, types[(i+j)%len(types)], shape, shape)
		}
	}

	add("vbz,size=2", "STD_I16LE", long, longChunk)
	add("vbz,size=2,level=0", "STD_I16LE", long, longChunk)
	add("vbz,size=4,delta=false", "STD_I32LE", long, longChunk)
	add("vbz,size=1", "STD_I8LE", long, longChunk)
	add("vbz,size=1,version=1", "STD_I8LE", long, longChunk)

	if *roundingPlugins != "" {
		for _, spec := range []string{"bitgroom", "granularbitround,digits=2", "bitround"} {
			add(spec, "IEEE_F32LE", []int{99}, []int{64})
			add(spec+"|shuffle|deflate", "IEEE_F64LE", []int{99}, []int{64})
		}
	}
	return cases
}

func writeFixtures(t *testing.T, name string) {
	plugins := []string{testenv.VBZPlugin(t)}
	if *roundingPlugins != "" {
		plugins = append(plugins, strings.Split(*roundingPlugins, ",")...)
	}
	cases := fixtureCases(t)
	files := twintest.WriteBoth(t, cases, plugins...)

	// The C filters must read the same from both, and a lossless filter's own input.
	ours, theirs := twintest.OpenFile(t, files.Ours), twintest.OpenFile(t, files.Theirs)
	for _, c := range cases {
		values := twintest.Values(t, ours, c.Name)
		Equal(t, values, twintest.Values(t, theirs, c.Name))
		first, _ := h5filter.Lookup(c.Stages[0].ID)
		if first.Lossy == nil || !first.Lossy(c.Stages[0].Params) {
			Equal(t, values, c.Data)
		}
	}

	fromPyTables := filepath.Join(t.TempDir(), "lzo.h5")
	testenv.Run(t, testenv.PyTablesWithLZO(t, "../lzo/testdata/pytables.py", fromPyTables, "200"))
	keep(t, files.Ours, "go-"+name)
	keep(t, files.Theirs, "c-"+name)
	keep(t, fromPyTables, "c-"+name+"-lzo")
}

// keep copies a file to a fixture that does not exist yet.
func keep(t *testing.T, path, name string) {
	content, err := os.ReadFile(path)
	OK(t, err)
	file, err := os.OpenFile(filepath.Join("testdata", name+".h5"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	OK(t, err)
	_, err = file.Write(content)
	OK(t, err)
	OK(t, file.Close())
}
