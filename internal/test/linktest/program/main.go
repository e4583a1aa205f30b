//go:build linktest

// Program links libhdf5 as gonum.org/v1/hdf5 does, and passes ids between its
// own calls and package h5io.
package main

/*
#include <hdf5.h>

static hid_t create(const char *path, hsize_t n) {
    unsigned level = 3;
    hid_t list = H5Pcreate(H5P_DATASET_CREATE), file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    H5Pset_chunk(list, 1, &n);
    H5Pset_filter(list, 32015, H5Z_FLAG_MANDATORY, 1, &level);
    return H5Dcreate2(file, "d", H5T_NATIVE_INT32, H5Screate_simple(1, &n, NULL), H5P_DEFAULT, list, H5P_DEFAULT);
}
static herr_t write_all(hid_t ds, const int32_t *data) {
    return H5Dwrite(ds, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) < 0 ? -1 : H5Dflush(ds);
}
static herr_t read_all(hid_t ds, int32_t *data) { return H5Dread(ds, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, H5P_DEFAULT, data); }
*/
import "C"

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/h5filter/h5go/h5filter/h5io"
	_ "github.com/h5filter/h5go/h5filter/zstd"
)

type handle C.hid_t

func (h handle) ID() int64 { return int64(h) }

func main() {
	ctx, values := context.Background(), []C.int32_t{1, 2, 3}
	// Nothing of ours has been called yet.
	ds := C.create(C.CString(os.Args[1]), 3)
	if ds < 0 || C.write_all(ds, &values[0]) < 0 {
		_, err := h5io.Datasets(handle(ds))
		log.Fatal("the blank import was not enough: ", err)
	}

	back := make([]int32, 3)
	if err := h5io.Read(ctx, handle(ds), back); err != nil {
		log.Fatal(err)
	}
	if err := h5io.Write(ctx, handle(ds), []int32{4, 5, 6}); err != nil || C.read_all(ds, &values[0]) < 0 {
		log.Fatal("writing with h5io and reading with C: ", err)
	}

	mapped, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		log.Fatal(err)
	}
	libraries := map[string]bool{}
	for _, name := range regexp.MustCompile(`libhdf5[a-z_]*\.so`).FindAllString(string(mapped), -1) {
		libraries[name] = true
	}
	fmt.Println(back, values, slices.Sorted(maps.Keys(libraries)))
}
