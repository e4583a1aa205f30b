package main

import (
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	"github.com/h5filter/h5go/internal/test/h5test"
)

func TestHelloWritesItsFile(t *testing.T) {
	h5test.Library(t)
	t.Chdir(t.TempDir())
	main()

	file, err := h5io.Open("hello.h5")
	h5test.OK(t, err)
	defer file.Close()
	ds, err := h5io.OpenDataset(file, "grid")
	h5test.OK(t, err)
	last := make([]float32, 1)
	h5test.OK(t, h5io.Read(t.Context(), ds, last, h5io.Region([]int{999, 999}, []int{1, 1})))
	h5test.Equal(t, last, []float32{999999})
}
