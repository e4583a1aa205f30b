package h5io_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/h5filter/h5go/h5filter/h5io"
)

// scratchFile creates a file for an example. done closes and removes it.
func scratchFile() (file *h5io.File, done func()) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	file, err = h5io.Create(filepath.Join(dir, "example.h5"))
	if err != nil {
		log.Fatal(err)
	}
	return file, func() {
		if err := errors.Join(file.Close(), os.RemoveAll(dir)); err != nil {
			log.Fatal(err)
		}
	}
}

func ExampleSetAttr() {
	file, done := scratchFile()
	defer done()

	sample, err := h5io.CreateGroup(file, "entry/sample")
	if err != nil {
		log.Fatal(err)
	}
	err = errors.Join(
		h5io.SetAttr(sample, "NX_class", "NXsample"),
		h5io.SetAttr(sample, "position", []float64{0, 1.5, 2}),
		h5io.CreateSoftLink(file, "latest", "/entry/sample"),
	)
	if err != nil {
		log.Fatal(err)
	}
	class, err := h5io.Attr[string](sample, "NX_class")

	fmt.Println(class, err)
	members, err := h5io.Members(file)
	if err != nil {
		log.Fatal(err)
	}
	for _, member := range members {
		fmt.Println(member.Name, member.Kind)
	}
	// Output:
	// NXsample <nil>
	// entry group
	// latest soft link
}

func ExampleCreateDataset_strings() {
	file, done := scratchFile()
	defer done()

	type Reading struct {
		Time    float64 `h5:"time"`
		Station string  `h5:"station" h5size:"8"` // fixed length
		Comment string  `h5:"comment"`            // variable length
		Valid   bool    `h5:"valid"`
	}

	ds, err := h5io.CreateDataset[Reading](file, "readings", h5io.Layout{Shape: []int{1}})
	if err != nil {
		log.Fatal(err)
	}
	if err := h5io.Write(context.Background(), ds, []Reading{{12.5, "OSLO", "light snow", true}}); err != nil {
		log.Fatal(err)
	}
	columns := make([]struct{ Station, Comment string }, 1)
	err = h5io.Read(context.Background(), ds, columns)
	fmt.Println(columns, err)
	// Output: [{OSLO light snow}] <nil>
}
