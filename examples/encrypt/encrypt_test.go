package encrypt_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/h5filter/h5go/examples/encrypt"
	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/filtertest"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/h5test"
)

const testKey = "000102030405060708090a0b0c0d0e0f"

var kit = filtertest.Config{Params: []uint32{7}, Nondeterministic: true}

func TestEncrypt(t *testing.T) {
	t.Setenv("H5_KEY_7", testKey)
	kit.Run(t, encrypt.Filter)
}

func FuzzEncrypt(f *testing.F) {
	f.Setenv("H5_KEY_7", testKey)
	kit.Fuzz(f, encrypt.Filter)
}

func TestAFileKeepsItsSecret(t *testing.T) {
	h5test.Library(t)
	t.Setenv("H5_KEY_7", testKey)
	secret := []byte("the plans of the fortress")
	path := filepath.Join(t.TempDir(), "f.h5")
	file, err := h5io.Create(path)
	h5test.OK(t, err)
	defer file.Close()
	create := func(stage h5filter.Stage) (*h5io.Dataset, error) {
		return h5io.CreateDataset[byte](file, "d", h5io.Layout{Shape: []int{len(secret)}, Stages: []h5filter.Stage{stage}})
	}

	optional := encrypt.Stage(7)
	optional.Optional = true
	_, err = create(optional)
	h5test.Fails(t, err, h5filter.ErrUnsupported, "mandatory")
	_, err = create(encrypt.Stage(8))
	h5test.Fails(t, err, encrypt.ErrKey, "H5_KEY_8")

	ds, err := create(encrypt.Stage(7))
	h5test.OK(t, err)
	h5test.OK(t, h5io.Write(t.Context(), ds, secret))
	back, err := h5io.ReadBytes(t.Context(), ds)
	h5test.OK(t, err)
	h5test.Equal(t, back, secret)

	for _, key := range []string{"", "ff" + testKey[2:]} {
		t.Setenv("H5_KEY_7", key)
		_, err := h5io.ReadBytes(t.Context(), ds)
		if !errors.Is(err, encrypt.ErrKey) || errors.Is(err, h5filter.ErrCorrupt) {
			t.Errorf("with the key %q: %v", key, err)
		}
	}

	h5test.OK(t, file.Close())
	stored, err := os.ReadFile(path)
	h5test.OK(t, err)
	if bytes.Contains(stored, secret[:8]) {
		t.Error("the file holds plain text")
	}
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	t.Setenv("H5_KEY_7", testKey)
	params, err := encrypt.Filter.Setup(h5filter.DatasetInfo{Fill: []byte{0}}, []uint32{7})
	h5test.OK(t, err)
	sealed, err := encrypt.Filter.RunEncode(nil, []byte("secret"), params)
	h5test.OK(t, err)
	for i := range sealed {
		changed := bytes.Clone(sealed)
		changed[i] ^= 1
		_, err := encrypt.Filter.RunDecode(nil, changed, params)
		h5test.Fails(t, err, h5filter.ErrCorrupt)
	}
}

func Example() {
	fmt.Println(h5filter.Parse("shuffle|deflate|encrypt,key=7"))
	// Output: [shuffle deflate,level=4 encrypt,key=7] <nil>
}
