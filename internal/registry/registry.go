// Package registry holds the Go filters of the process.
package registry

import "github.com/h5filter/h5go/internal/codec"

var table = map[uint16]*codec.Codec{}

// Builtin registers one of the module's own filters, from an init function.
func Builtin(c *codec.Codec) { table[c.ID] = c }

// Lookup returns the Go filter with that id, or nil.
func Lookup(id uint16) *codec.Codec { return table[id] }
