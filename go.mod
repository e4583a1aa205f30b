module github.com/h5filter/h5go

go 1.26.0

require (
	github.com/DataDog/zstd v1.5.7
	github.com/anchore/go-lzo v0.1.1
	github.com/dsnet/compress v0.0.1
	github.com/klauspost/compress v1.21.0
	github.com/mattn/go-pointer v0.0.1
	github.com/pierrec/lz4/v4 v4.2.0
	github.com/schollz/progressbar/v3 v3.19.1
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.48.0
)

require (
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
)
