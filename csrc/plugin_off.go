//go:build !h5filter_plugin

package csrc

const inPlugin = false
