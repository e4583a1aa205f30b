package gotype

import (
	"reflect"
	"slices"
	"testing"
)

func TestFieldNames(t *testing.T) {
	for tag, want := range map[reflect.StructTag][]string{
		``:                  {"Field", ""},
		`h5:"a b" json:"c"`: {"a b", `h5:"a b" json:"c"`},
		`json:"c"`:          {"Field", `json:"c"`},
		`bare name`:         {"bare name", "bare name"},
	} {
		structure := reflect.StructOf([]reflect.StructField{{Name: "Field", Type: reflect.TypeFor[int](), Tag: tag}})
		if got := fields(structure)[0].names; !slices.Equal(got, want) {
			t.Errorf("the tag %s gives %q, want %q", tag, got, want)
		}
	}
}
