package gotype_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/internal/hdf"
	"github.com/h5filter/h5go/internal/hdf/gotype"
	"github.com/h5filter/h5go/internal/hdf/padding"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

// randomRecord returns a struct, and a compound of its fields in another order,
// with other gaps and byte orders. Some members are wider than their fields.
func randomRecord(t *testing.T, random *rand.Rand, depth int) (reflect.Type, ID) {
	integers := []string{"STD_I8", "STD_I16", "STD_I32", "STD_I64"}
	fields := make([]reflect.StructField, 1+random.IntN(8))
	members := make([]ID, len(fields))
	for i := range fields {
		width := random.IntN(len(integers))
		goType := reflect.TypeOf(numbers[integers[width]].zero)
		if random.IntN(4) == 0 {
			width = min(width+1, len(integers)-1)
		}
		member := Global("H5T_" + integers[width] + []string{"LE", "BE"}[random.IntN(2)] + "_g")
		if depth > 0 && random.IntN(5) == 0 {
			goType, member = randomRecord(t, random, depth-1)
		}
		if length := random.IntN(12); length > 0 && length < 4 {
			goType, member = reflect.ArrayOf(length, goType), New(t, "H5Tarray_create2", member, 1, []int{length})
		}
		fields[i], members[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: goType}, member
	}
	offsets, size := make([]int, len(fields)), 0
	for _, i := range random.Perm(len(fields)) {
		offsets[i] = size
		size += Call("H5Tget_size", members[i]) + random.IntN(2)*random.IntN(20)
	}
	const compoundClass = 6
	compound := New(t, "H5Tcreate", compoundClass, size)
	for i, field := range fields {
		Must(t, "H5Tinsert", compound, field.Name, offsets[i], members[i])
	}
	return reflect.StructOf(fields), compound
}

// FuzzRecords holds the conversion of structs against libhdf5's, padding
// included, and checks that nothing past the target is touched.
func FuzzRecords(f *testing.F) {
	Library(f)
	for seed := range uint64(100) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		goType, file := randomRecord(t, random, 1)
		var memory ID
		OK(t, csrc.Do(func(s *csrc.Scope) error {
			memory = ID(s.Keep(gotype.Datatype(s, goType, 0)))
			return nil
		}))
		defer Must(t, "H5Tclose", memory)

		count := 1 + random.IntN(200)
		src := Noise(count*int(goType.Size()), byte(seed))
		from, to := memory, file
		for _, writing := range []bool{true, false} {
			size := count * Call("H5Tget_size", to)
			want := make([]byte, size+len(src))
			copy(want, src)
			Must(t, "H5Tconvert", from, to, count, want, make([]byte, len(want)), 0)
			want = want[:size]
			zeroPadding(t, to, want)

			c, err := match(gotype.Request{Go: goType, Writing: writing, Loss: gotype.AllowLoss}, file)
			OK(t, err)
			guard := bytes.Repeat([]byte{0xAA}, 32)
			got := bytes.Repeat(guard[:1], size+len(guard))
			OK(t, c.Convert(got[:size], src, nil))
			Equal(t, got, append(bytes.Clone(want), guard...))
			for i, from := range c.Sources {
				if from >= 0 && want[i] != src[from] || from < 0 && want[i] != 0 {
					t.Fatalf("byte %d of the target does not come from %d", i, from)
				}
			}
			src, from, to = want, to, from
		}
	})
}

func zeroPadding(t *testing.T, datatype ID, data []byte) {
	OK(t, csrc.Do(func(s *csrc.Scope) error {
		padding.Of(hdf.DescribeType(s, datatype.ID())).Zero(data)
		return nil
	}))
}
