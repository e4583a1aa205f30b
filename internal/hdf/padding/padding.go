// Package padding finds and clears the bytes of an element that belong to no member.
package padding

import (
	"reflect"
	"slices"
	"sync"

	"github.com/h5filter/h5go/internal/codec"
)

type gap struct{ start, end int }

// A Map lists the padding of one type. The zero Map has none.
type Map struct {
	size int
	gaps []gap
}

// Of returns the padding of an HDF5 type.
func Of(t codec.Type) Map { return Map{t.Size, gapsOf(t)} }

func gapsOf(t codec.Type) (gaps []gap) {
	add := func(inner []gap, offset int) {
		for _, g := range inner {
			gaps = append(gaps, gap{g.start + offset, g.end + offset})
		}
	}
	switch t.Class {
	case codec.Array:
		inner := gapsOf(*t.Elem)
		for offset := 0; len(inner) > 0 && offset+t.Elem.Size <= t.Size; offset += t.Elem.Size {
			add(inner, offset)
		}
	case codec.Compound:
		end := 0
		for _, m := range slices.SortedFunc(slices.Values(t.Members), func(a, b codec.Member) int { return a.Offset - b.Offset }) {
			if m.Offset > end {
				gaps = append(gaps, gap{end, m.Offset})
			}
			add(gapsOf(m.Type), m.Offset)
			end = max(end, m.Offset+m.Type.Size)
		}
		if end < t.Size {
			gaps = append(gaps, gap{end, t.Size})
		}
	}
	return gaps
}

var goMaps sync.Map // of reflect.Type to Map

// OfGo returns the padding of any Go type. Blank fields count as padding.
func OfGo(t reflect.Type) Map {
	m, ok := goMaps.Load(t)
	if !ok {
		m, _ = goMaps.LoadOrStore(t, Of(outline(t)))
	}
	return m.(Map)
}

// outline describes only where a Go type's members lie.
func outline(t reflect.Type) codec.Type {
	out := codec.Type{Class: codec.Opaque, Size: int(t.Size())}
	switch t.Kind() {
	case reflect.Array:
		elem := outline(t.Elem())
		out.Class, out.Elem = codec.Array, &elem
	case reflect.Struct:
		out.Class = codec.Compound
		for field := range t.Fields() {
			if field.Name != "_" {
				out.Members = append(out.Members, codec.Member{Offset: int(field.Offset), Type: outline(field.Type)})
			}
		}
	}
	return out
}

// Any reports whether the type has padding.
func (m Map) Any() bool { return len(m.gaps) > 0 }

// Zero clears the padding of every element in data.
func (m Map) Zero(data []byte) {
	for ; m.Any() && len(data) >= m.size; data = data[m.size:] {
		for _, g := range m.gaps {
			clear(data[g.start:g.end])
		}
	}
}
