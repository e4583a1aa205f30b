"""Time the C filters as their users run them: H5Dwrite and H5Dread through h5py.

usage: peer.py ARRAYS.h5 SCRATCH.h5 [FILE DATASET NAME]...      (needs h5py and hdf5plugin)

It adds each DATASET to ARRAYS.h5, unfiltered, as NAME, and prints its versions. Then it answers
each line "ARRAY PIPELINE" with the seconds to write and to read, from open to close, and the
file's size. Reads go into memory that is already mapped.
"""
import os
import sys
import time

import h5py
import hdf5plugin
import numpy as np

PIPELINES = {
    "shuffle|deflate,level=4": dict(shuffle=True, compression="gzip", compression_opts=4),
    "shuffle|zstd,level=3": dict(shuffle=True, **hdf5plugin.Zstd(clevel=3)),
    "shuffle|lz4": dict(shuffle=True, **hdf5plugin.LZ4()),
    "shuffle|lzf": dict(shuffle=True, compression="lzf"),
    "bitshuffle": dict(hdf5plugin.Bitshuffle(cname="lz4")),
    "blosc": dict(hdf5plugin.Blosc(cname="lz4", clevel=5, shuffle=1)),
    "blosc,codec=zstd,level=3": dict(hdf5plugin.Blosc(cname="zstd", clevel=3, shuffle=1)),
}


def measure(path: str, data: np.ndarray, chunks: tuple[int, ...], options: dict) -> tuple[float, float, int]:
    back = np.ones_like(data)
    start = time.perf_counter()
    with h5py.File(path, "w") as f:
        f.create_dataset("d", data=data, chunks=chunks, **options)
    written = time.perf_counter()
    with h5py.File(path) as f:
        f["d"].read_direct(back)
    read = time.perf_counter()
    if not np.array_equal(data.view("u1"), back.view("u1")):
        sys.exit("the data read back differs from the data written")
    size = os.path.getsize(path)
    os.remove(path)
    return written - start, read - written, size


def main(arrays_path: str, scratch: str, *real: str) -> None:
    hdf5plugin.register(force=True)  # another package's plugins may have taken these ids
    with h5py.File(arrays_path, "a") as arrays:
        for path, dataset, name in zip(real[::3], real[1::3], real[2::3]):
            with h5py.File(path) as source:
                arrays.create_dataset(name, data=source[dataset][...], chunks=source[dataset].chunks)
        loaded = {name: (dataset[...], dataset.chunks) for name, dataset in arrays.items()}
    print(f"hdf5plugin {hdf5plugin.version}, h5py {h5py.__version__}, HDF5 {h5py.version.hdf5_version}", flush=True)
    for line in sys.stdin:
        array, pipeline = line.split()
        print(*measure(scratch, *loaded[array], PIPELINES[pipeline]), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
