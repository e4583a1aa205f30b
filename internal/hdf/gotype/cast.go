package gotype

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"sync"
	"unsafe"
)

type numeric interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// numberStep returns the conversion between two formats of number, and whether
// it only copies. loss is RefuseTypes if every value fits.
func numberStep(from, to number, loss Loss) (convert step, verbatim bool) {
	if from.kind == reflect.Bool && !to.float && to.size == 1 {
		return copyOf(1), true
	}
	if from.kind == to.kind && from.swapped == to.swapped {
		return copyOf(from.size), true
	}
	if from.kind == to.kind {
		return vectorized(swapOf(from.size), from, to), false
	}
	if to.swapped {
		native := to
		native.swapped = false
		first, _ := numberStep(from, native, loss)
		second, _ := numberStep(native, to, loss)
		return chain(first, to.size, second), false
	}

	if from.half {
		single := floatOf(reflect.Float32, 4, float32Format)
		rest, _ := numberStep(single, to, loss)
		convert = widenHalves
		if to.kind != reflect.Float32 {
			convert = chain(widenHalves, single.size, rest)
		}
	} else {
		convert = castOf(from.kind, to, loss != RefuseTypes)
		if loss == RefuseValues {
			convert = thenCompare(convert, from.kind, to.kind)
		}
	}
	if from.swapped {
		convert = chain(swapOf(from.size), from.size, convert)
	}
	if loss == RefuseTypes {
		convert = vectorized(convert, from, to)
	}
	return convert, false
}

// A scratch holds numbers between two steps.
type scratch [1024]uint64

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// chain joins two steps. Between them a value has size bytes, at most 8.
func chain(first step, size int, second step) step {
	return func(r run) error {
		space := scratches.Get().(*scratch)
		defer scratches.Put(space)
		between := column{unsafe.Pointer(space), size}
		for done := 0; done < r.count; done += len(space) {
			count := min(len(space), r.count-done)
			if err := first(run{to: between, from: r.from.moved(done * r.from.stride), count: count}); err != nil {
				return err
			}
			if err := second(run{to: r.to.moved(done * r.to.stride), from: between, count: count}); err != nil {
				return err
			}
		}
		return nil
	}
}

// castOf returns the conversion between two different kinds of number, both in
// the machine's byte order. With clamps, the source may be out of the target's range.
func castOf(from reflect.Kind, to number, clamps bool) step {
	switch from {
	case reflect.Int8:
		return castFrom[int8](to, clamps)
	case reflect.Int16:
		return castFrom[int16](to, clamps)
	case reflect.Int32:
		return castFrom[int32](to, clamps)
	case reflect.Int64:
		return castFrom[int64](to, clamps)
	case reflect.Uint8, reflect.Bool:
		return castFrom[uint8](to, clamps)
	case reflect.Uint16:
		return castFrom[uint16](to, clamps)
	case reflect.Uint32:
		return castFrom[uint32](to, clamps)
	case reflect.Uint64:
		return castFrom[uint64](to, clamps)
	case reflect.Float32:
		return castFrom[float32](to, clamps)
	}
	return castFrom[float64](to, clamps)
}

func castFrom[From numeric](to number, clamps bool) step {
	switch to.kind {
	case reflect.Int8:
		return castToInteger[From, int8](clamps, math.MinInt8, math.MaxInt8)
	case reflect.Int16:
		return castToInteger[From, int16](clamps, math.MinInt16, math.MaxInt16)
	case reflect.Int32:
		return castToInteger[From, int32](clamps, math.MinInt32, math.MaxInt32)
	case reflect.Int64:
		return castToInteger[From, int64](clamps, math.MinInt64, math.MaxInt64)
	case reflect.Uint8:
		return castToInteger[From, uint8](clamps, 0, math.MaxUint8)
	case reflect.Uint16:
		return castToInteger[From, uint16](clamps, 0, math.MaxUint16)
	case reflect.Uint32:
		return castToInteger[From, uint32](clamps, 0, math.MaxUint32)
	case reflect.Uint64:
		return castToInteger[From, uint64](clamps, 0, math.MaxUint64)
	case reflect.Float32:
		return cast[From, float32]
	case reflect.Float64:
		return cast[From, float64]
	}
	return castToBool[From]
}

// cast converts as Go does, which rounds to the nearest float.
func cast[From, To numeric](r run) error {
	fromSize, toSize := int(unsafe.Sizeof(From(0))), int(unsafe.Sizeof(To(0)))
	done := 0
	if r.from.stride == fromSize && r.to.stride == toSize {
		// Eight at a time, the loop itself costs next to nothing.
		for ; done+8 <= r.count; done += 8 {
			from := (*[8]From)(unsafe.Add(r.from.first, done*fromSize))
			to := (*[8]To)(unsafe.Add(r.to.first, done*toSize))
			to[0], to[1], to[2], to[3] = To(from[0]), To(from[1]), To(from[2]), To(from[3])
			to[4], to[5], to[6], to[7] = To(from[4]), To(from[5]), To(from[6]), To(from[7])
		}
	}
	from, to := r.from, r.to
	for i := done; i < r.count; i++ {
		*(*To)(to.at(i)) = To(*(*From)(from.at(i)))
	}
	return nil
}

// castToInteger returns cast, or with clamps a step that drops fractions, turns
// what is out of range into low or high, and turns NaN into 0.
func castToInteger[From, To numeric](clamps bool, low int64, high uint64) step {
	if !clamps {
		return cast[From, To]
	}
	isFloat := From(1)/2 != 0
	return func(r run) error {
		for i := range r.count {
			value := *(*From)(r.from.at(i))
			result := To(value)
			tooLow := value < 0 && int64(value) < low
			tooHigh := value > 0 && uint64(value) > high
			if isFloat {
				tooLow, tooHigh = float64(value) <= float64(low), float64(value) >= float64(high)
			}
			switch {
			case tooLow:
				result = To(low)
			case tooHigh:
				result = To(high)
			case math.IsNaN(float64(value)):
				result = 0
			}
			*(*To)(r.to.at(i)) = result
		}
		return nil
	}
}

func castToBool[From numeric](r run) error {
	from, to := r.from, r.to
	for i := range r.count {
		*(*bool)(to.at(i)) = *(*From)(from.at(i)) != 0
	}
	return nil
}

// widenHalves turns IEEE's floats of 16 bits into float32.
func widenHalves(r run) error {
	const (
		signBit      = 0x8000
		allOnes      = 0x7c00     // the exponent of infinities and NaNs
		allOnes32    = 0x7f800000 // the same in a float32
		mantissaGap  = 23 - 10
		exponentGap  = 127 - 15
		smallestStep = 0x1p-24
	)
	from, to := r.from, r.to
	for i := range r.count {
		half := uint32(*(*uint16)(from.at(i)))
		magnitude := half &^ signBit
		var single uint32
		switch half & allOnes {
		case 0: // zero, or too small for a leading 1
			single = math.Float32bits(float32(magnitude) * smallestStep)
		case allOnes:
			single = magnitude<<mantissaGap | allOnes32
		default:
			single = magnitude<<mantissaGap + exponentGap<<23
		}
		*(*uint32)(to.at(i)) = single | half&signBit<<16
	}
	return nil
}

// thenCompare makes a cast fail at the first value that it changes.
func thenCompare(convert step, from, to reflect.Kind) step {
	return func(r run) error {
		if err := convert(r); err != nil {
			return err
		}
		for i := range r.count {
			before, after := valueAt(from, r.from.at(i)), valueAt(to, r.to.at(i))
			if !sameValue(before, after) {
				return fmt.Errorf("wrong type: %v cannot hold the value %v", to, before)
			}
		}
		return nil
	}
}

var typesByKind = map[reflect.Kind]reflect.Type{
	reflect.Int8: reflect.TypeFor[int8](), reflect.Uint8: reflect.TypeFor[uint8](),
	reflect.Int16: reflect.TypeFor[int16](), reflect.Uint16: reflect.TypeFor[uint16](),
	reflect.Int32: reflect.TypeFor[int32](), reflect.Uint32: reflect.TypeFor[uint32](),
	reflect.Int64: reflect.TypeFor[int64](), reflect.Uint64: reflect.TypeFor[uint64](),
	reflect.Float32: reflect.TypeFor[float32](), reflect.Float64: reflect.TypeFor[float64](),
	reflect.Bool: reflect.TypeFor[uint8](),
}

func valueAt(kind reflect.Kind, address unsafe.Pointer) reflect.Value {
	return reflect.NewAt(typesByKind[kind], address).Elem()
}

// sameValue reports whether two numbers are equal, or both NaN.
func sameValue(a, b reflect.Value) bool {
	x, y := exact(a), exact(b)
	if x == nil || y == nil {
		return x == y
	}
	return x.Cmp(y) == 0
}

// exact returns the value of an integer or a float, or nil for NaN.
func exact(v reflect.Value) *big.Float {
	switch {
	case v.CanInt():
		return new(big.Float).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Float).SetUint64(v.Uint())
	case math.IsNaN(v.Float()):
		return nil
	}
	return big.NewFloat(v.Float())
}
