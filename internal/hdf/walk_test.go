package hdf_test

import (
	"testing"

	"github.com/h5filter/h5go/csrc"
	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/hdf"
	. "github.com/h5filter/h5go/internal/test/h5test"
)

func TestWalk(t *testing.T) {
	file, err := h5io.Create(t.TempDir() + "/walk.h5")
	OK(t, err)
	defer file.Close()
	for _, name := range []string{"a/b/c", "z"} {
		_, err := h5io.CreateDataset[byte](file, name, h5io.Layout{Shape: []int{1}})
		OK(t, err)
	}
	Must(t, "H5Lcreate_hard", file, "/", file, "a/b/root", 0, 0)
	Must(t, "H5Lcreate_hard", file, "/a/b", file, "b", 0, 0)
	Must(t, "H5Lcreate_hard", file, "/z", file, "a/z", 0, 0)
	Must(t, "H5Lcreate_soft", "/z", file, "soft", 0, 0)
	Must(t, "H5Lcreate_external", "other.h5", "/", file, "external", 0, 0)

	var first, repeated []string
	OK(t, csrc.Do(func(s *csrc.Scope) error {
		for _, entry := range hdf.Walk(t.Context(), s, file.ID()) {
			s.Fail(entry.Err)
			if entry.Repeat {
				repeated = append(repeated, entry.Path)
			} else {
				first = append(first, entry.Path)
			}
		}
		return nil
	}))
	Equal(t, first, []string{"", "a", "a/b", "a/b/c", "a/z"})
	Equal(t, repeated, []string{"a/b/root", "b", "z"})
}
