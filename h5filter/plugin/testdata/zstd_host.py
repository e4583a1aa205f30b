"""Use our zstd plugin and hdf5plugin's Blosc, with its own libzstd, in turns in one process."""

import ctypes
import os
import sys

import h5py
import numpy as np

ZSTD, BLOSC = 32015, 32001
DATA = np.arange(100_000, dtype="<i4") // 8


def write(file, name, **options):
    dataset = file.create_dataset(name, data=DATA, chunks=(10_000,), **options)
    file.flush()
    mask, chunk = dataset.id.read_direct_chunk((0,))
    assert mask == 0 and len(chunk) < 20_000, name
    return chunk


def address(library, name):
    return ctypes.cast(getattr(library, name), ctypes.c_void_p).value


# The host's copy comes first, and is offered to every library that is loaded later.
libzstd = ctypes.CDLL(os.path.join(sys.prefix, "lib", "libzstd.so.1"), ctypes.RTLD_GLOBAL)

with h5py.File("both.h5", "w") as file:
    frame = write(file, "ours", compression=ZSTD, compression_opts=(3,))
    assert file["ours"].id.get_create_plist().get_filter(0)[3] == b"zstd"

    import hdf5plugin

    hdf5plugin.register("blosc", force=True)
    write(file, "theirs", **hdf5plugin.Blosc(cname="zstd"))
    assert b"blosc" in file["theirs"].id.get_create_plist().get_filter(0)[3]
    assert write(file, "ours again", compression=ZSTD, compression_opts=(3,)) == frame
    assert file["ours again"].id.get_create_plist().get_filter(0)[3] == b"zstd"

with h5py.File("both.h5") as file:
    assert all(np.array_equal(dataset[:], DATA) for dataset in file.values())

back = ctypes.create_string_buffer(40_000)
assert libzstd.ZSTD_decompress(back, ctypes.c_size_t(len(back)), frame, ctypes.c_size_t(len(frame))) == len(back)
assert back.raw == DATA[:10_000].tobytes()
assert address(ctypes.CDLL(None), "ZSTD_compress") == address(libzstd, "ZSTD_compress")
