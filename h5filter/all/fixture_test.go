package all_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	. "github.com/h5filter/h5go/internal/test/h5test"
)

var addFixtures = flag.String("add-fixtures", "", "write testdata/go-`NAME`.h5 and c-NAME.h5, which must not exist yet")

// The fixtures hold what was stored once, so they are added to and never rewritten.
func TestFixtures(t *testing.T) {
	if *addFixtures != "" {
		writeFixtures(t, *addFixtures)
	}
	for _, writer := range []string{"go", "c"} {
		files, _ := filepath.Glob("testdata/" + writer + "-*.h5")
		if len(files) == 0 {
			t.Errorf("the fixtures of the %s filters are missing", writer)
		}
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) { seesEveryFilter(t, checkFile(t, file)) })
		}
	}
}

func writeFixtures(t *testing.T, name string) {
	smooth := sample{"smooth", 4, 611, 523, false}
	cases := []pairing{pair(t, "fletcher32|shuffle|zstd", smooth), pair(t, "shuffle|deflate|fletcher32", smooth)}
	for _, spec := range everySpec() {
		cases = append(cases, pair(t, spec, smooth))
	}
	for _, spec := range []string{"zstd", "lz4", "lzf", "bzip2", "bitshuffle", "blosc"} {
		cases = append(cases, pair(t, spec, sample{"random", 3, 50, 50, false}))
	}
	ours, theirs := writeBoth(t, cases)
	for writer, path := range map[string]string{"go": ours, "c": theirs} {
		content, err := os.ReadFile(path)
		OK(t, err)
		file, err := os.OpenFile(filepath.Join("testdata", writer+"-"+name+".h5"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		OK(t, err)
		_, err = file.Write(content)
		OK(t, err)
		OK(t, file.Close())
	}
}
