// Package plugin describes how Go filters become HDF5 plugins. It exports nothing,
// and programs need not import it. The command
//
//	h5filter plugin -o DIR [PACKAGE...]
//
// builds plugins from packages that register filters in their init functions. With
// HDF5_PLUGIN_PATH=DIR, h5py, h5dump and any other program on a shared libhdf5
// then read and write with those filters. See docs/plugins.md.
package plugin

// Package h5filter answers libhdf5's callbacks.
import _ "github.com/h5filter/h5go/h5filter"
