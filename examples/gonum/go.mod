module github.com/h5filter/h5go/examples/gonum

go 1.26.0

require (
	github.com/h5filter/h5go v0.0.0
	gonum.org/v1/hdf5 v0.0.0-20210714002203-8c5d23bc6946
)

require (
	github.com/DataDog/zstd v1.5.7 // indirect
	github.com/anchore/go-lzo v0.1.1 // indirect
	github.com/dsnet/compress v0.0.1 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/mattn/go-pointer v0.0.1 // indirect
	github.com/pierrec/lz4/v4 v4.2.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/h5filter/h5go => ../..
