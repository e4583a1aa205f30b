# Each target installs what it needs (see .ci/setup). Conda environments and
# other build products go under H5FILTER_CACHE, never into the checkout.
export H5FILTER_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/h5filter
export HDF5_VERSIONS := 1.10.5 1.10.6 1.12.0 1.14.6 2.1 2.2.0
CONDA := $(H5FILTER_CACHE)/conda
export PATH := $(CONDA)/go/bin:$(PATH)
export CGO_ENABLED := 1
ifeq ($(origin CC),default)
# go test $(HOOKS) -asan must know the compiler by its name.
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

.PHONY: demo test test-race test-memory test-versions test-mpi test-arm64 test-install test-gonum \
	lint fuzz bench bench-engine setup-conda

demo:
	@.ci/setup base
	go run ./examples/quickstart

test:
	@.ci/setup base tools mpi peer versions
	@.ci/test $(HOOKS) ./...

setup-conda:
	@.ci/setup peer versions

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
test-arm64:
	@.ci/setup base arm64
	CGO_ENABLED=0 GOARCH=arm64 go test -short -exec qemu-aarch64 ./internal/compress/shuffle
	go test -short -tags purego $$(go list -f '{{if .SFiles}}{{.ImportPath}}{{end}}' ./...)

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
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

# Against the C filters. It rewrites docs/performance.svg.
bench:
	@.ci/setup base peer
	H5FILTER_LIBHDF5="$(CONDA)/peer/lib/libhdf5.so" go run ./internal/test/bench -python "$(CONDA)/peer/bin/python" -chart docs/performance.svg

# The shim against a C filter, and the engine against the library.
bench-engine:
	@.ci/setup base
	TMPDIR=/dev/shm go test -p 1 -run '^$$' -bench . -benchtime 3s ./h5filter ./h5filter/h5io
