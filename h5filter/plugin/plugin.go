// Package plugin is the root of an HDF5 plugin's Go code. It exports nothing,
// and programs do not import it: the command
//
//	h5filter plugin -o DIR [PACKAGE...]
//
// links it with packages that register filters in their init functions. With
// HDF5_PLUGIN_PATH=DIR, h5py, h5dump and any other program on a shared libhdf5
// then read and write with those filters. See docs/plugins.md.
package plugin

// Package h5filter answers libhdf5's callbacks.
import _ "github.com/h5filter/h5go/h5filter"
