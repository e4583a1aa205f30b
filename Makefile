# Each target installs what it needs (see .ci/setup). Conda environments and
# other build products go under H5FILTER_CACHE, never into the checkout.
export H5FILTER_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/h5filter
export HDF5_VERSIONS := 1.10.5 1.10.6 1.12.0 1.14.6 2.1 2.2.0
CONDA := $(H5FILTER_CACHE)/conda
export PATH := $(CONDA)/go/bin:$(PATH)
export CGO_ENABLED := 1
ifeq ($(origin CC),default)
# go test -asan must know the compiler by its name.
CC := gcc
endif
export CC

# The packages whose tests go through the libhdf5 that the module binds.
SUITE := ./h5filter ./h5filter/h5io ./h5filter/all ./h5filter/filtertest
SKEWALLOC := $(H5FILTER_CACHE)/skewalloc.so
STRICT_C := -Wall -Wextra -Werror
# With this tag the shim can count its blocks and fail an allocation.
HOOKS := -tags h5filter_hooks
FUZZTIME ?= 5m
# The bundled libzstd takes minutes to optimize, which checks that measure nothing can spare.
QUICK_C := CGO_CFLAGS="-O0 -DZSTD_NO_INLINE"
WINDOWS := $(H5FILTER_CACHE)/windows
export APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
export APIDIFF := $(H5FILTER_CACHE)/apidiff-$(APIDIFF_VERSION)/apidiff
RELEASE ?= HEAD

.PHONY: demo test test-race test-memory test-versions test-mpi test-kernels test-arm64 test-windows \
	test-install test-gonum test-api record-api cross cross-windows cross-macos cross-musl \
	lint fuzz bench bench-engine setup-conda

demo:
	@.ci/setup base
	go run ./examples/quickstart

test:
	@.ci/setup base tools mpi peer expert versions
	@.ci/test $(HOOKS) ./...

setup-conda:
	@.ci/setup peer expert versions

test-race:
	@.ci/setup base tools peer
	go test -race -short ./h5filter ./h5filter/h5io

test-memory:
	@.ci/setup base tools peer
	mkdir -p "$(H5FILTER_CACHE)"
	$(CC) -O2 $(STRICT_C) -shared -fPIC -o "$(SKEWALLOC)" internal/test/testenv/testdata/skewalloc.c -ldl
	go test $(HOOKS) -count=1 -exec "env 'LD_PRELOAD=$(SKEWALLOC)'" $(SUITE)
	go test $(HOOKS) -asan -short ./h5filter ./h5filter/h5io
	GOEXPERIMENT=cgocheck2 go test -short ./h5filter ./h5filter/h5io

# Debian's Open MPI build is the one that is not thread-safe.
test-versions:
	@.ci/setup base tools mpi peer versions
	@set -e; for library in $(foreach v,$(HDF5_VERSIONS),"$(CONDA)/hdf5-$(v)/lib/libhdf5.so") libhdf5_serial.so libhdf5_openmpi.so; do \
		export H5FILTER_LIBHDF5="$$library"; \
		go run ./h5filter/cmd/h5filter filters | grep '^libhdf5'; \
		go test -count=1 -short $(SUITE) ./h5filter/cmd/h5filter; \
	done

test-mpi:
	@.ci/setup base mpi
	go test -count=1 -tags mpi ./examples/mpi

# The NEON kernels under qemu, and the generic Go that other processors get.
test-kernels:
	@.ci/setup base tools peer expert qemu
	CGO_ENABLED=0 GOARCH=arm64 go test -short -exec qemu-aarch64 ./internal/compress/shuffle
	go test -short -tags purego $$(go list -f '{{if .SFiles}}{{.ImportPath}}{{end}}' ./...)

# The suite under qemu, on conda-forge's libhdf5 for aarch64.
test-arm64:
	@.ci/setup base tools peer qemu arm64
	GOARCH=arm64 CC=aarch64-linux-gnu-gcc $(QUICK_C) QEMU_LD_PREFIX=/usr/aarch64-linux-gnu \
		H5FILTER_TEST_EMULATOR=qemu-aarch64 H5FILTER_LIBHDF5="$(CONDA)/arm64/lib/libhdf5.so" \
		.ci/count $(HOOKS) -exec qemu-aarch64 $(SUITE)

# The suite and the command under wine.
test-windows:
	@.ci/setup base mingw wine
	@.ci/windows/build "$(WINDOWS)"
	$(QUICK_C) .ci/windows/test "$(WINDOWS)" $(SUITE) ./csrc ./internal/hdf/writes ./h5filter/cmd/h5filter

cross: cross-windows cross-macos cross-musl

cross-windows:
	@.ci/setup base mingw
	STRICT_C="$(STRICT_C)" $(QUICK_C) .ci/cross windows

cross-macos:
	@.ci/setup base zig
	PATH="$$PATH:$(CONDA)/zig/bin" $(QUICK_C) .ci/cross macos

cross-musl:
	@.ci/setup base musl
	$(QUICK_C) .ci/cross musl

# No program that was written for the released API may break.
test-api:
	@.ci/setup base apidiff
	@.ci/api check

# Makes the API of the commit RELEASE the released one.
record-api:
	@.ci/setup base apidiff
	$(QUICK_C) .ci/api record $(RELEASE)

test-install:
	@.ci/setup base tools
	go test -count=1 -tags install ./internal/test/installtest

# Needs to download gonum.org/v1/hdf5, so CI leaves it out.
test-gonum:
	@.ci/setup base tools
	cd examples/gonum && go vet ./... && go test ./...

lint:
	@.ci/setup base tools mpi lint
	@STRICT_C="$(STRICT_C)" PATH="$(CONDA)/lint/bin:$$PATH" .ci/lint

# Every fuzz target in turn, for FUZZTIME each.
fuzz:
	@.ci/setup base
	@FUZZTIME=$(FUZZTIME) .ci/fuzz

# Against the C filters and the expert's script. It rewrites the figures under docs.
bench:
	@.ci/setup base tools peer expert
	go run ./internal/test/bench -docs docs $(BENCHFLAGS)

# The shim against a C filter, and the engine against the library.
bench-engine:
	@.ci/setup base
	TMPDIR=/dev/shm go test -p 1 -run '^$$' -bench . -benchtime 3s ./h5filter ./h5filter/h5io
