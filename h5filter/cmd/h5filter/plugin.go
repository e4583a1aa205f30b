package main

import (
	"context"
	"flag"
	"math"
	"strconv"
	"strings"

	"github.com/h5filter/h5go/internal/pluginbuild"
)

var pluginCommand = &command{
	name: "plugin", operands: "-o DIR [-id LIST] [PACKAGE...]", maxArgs: math.MaxInt, run: plugin,
	summary: "build HDF5 plugins from Go filters",
	details: `Builds a standard HDF5 plugin for each filter that the Go packages register, by
default all of this module's. Run it in a Go module that requires them. With
HDF5_PLUGIN_PATH=DIR, h5py, h5dump and other HDF5 programs then use the filters.

A package also registers the filters of the packages that it imports, and their
plugins would stand in for C plugins with the same ids. Choose with -id.

Example:
  h5filter plugin -o plugins -id 40001 ./myfilter
  HDF5_PLUGIN_PATH=plugins h5dump run.h5`,
	flags: func(flags *flag.FlagSet, r *request) {
		jsonFlag(flags, r)
		flags.StringVar(&r.dir, "o", "", "write the plugins to `DIR` (required)")
		pluginIDs = nil
		flags.Func("id", "build only the filters in `LIST`: ids or names, with commas between", func(list string) error {
			pluginIDs = append(pluginIDs, strings.Split(list, ",")...)
			return nil
		})
	},
}

// pluginIDs holds the values of -id.
var pluginIDs []string

type pluginRow struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

func plugin(ctx context.Context, r *request) exitCode {
	if r.dir == "" {
		r.complain("plugin needs -o DIR, the directory for the plugins")
		return exitUsage
	}
	plugins, err := pluginbuild.Build(ctx, r.dir, r.args, r.stderr, pluginIDs...)
	if ctx.Err() != nil {
		return exitInterrupted
	}
	if err != nil {
		r.write(r.stderr, "h5filter: "+err.Error()+"\n") // with the compiler's lines as they are
		return exitUnable
	}
	list, rows := []pluginRow{}, [][]string{{"ID", "NAME", "PATH"}}
	for _, p := range plugins {
		list = append(list, pluginRow{int(p.ID), p.Name, p.Path})
		rows = append(rows, []string{strconv.Itoa(int(p.ID)), p.Name, p.Path})
	}
	if r.json {
		r.printJSON(map[string]any{"plugins": list})
	} else {
		r.print(table(rows))
	}
	return exitOK
}
