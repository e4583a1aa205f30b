"""The fastest way that C offers: raw chunks, a thread for each core, a SIMD shuffle, and libdeflate or libzstd.

It needs h5py, imagecodecs and c-blosc2 (for its shuffle), all from conda-forge.
Chunks must be whole layers of the array, and divide it evenly.
"""
import ctypes
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import h5py
import imagecodecs
import numpy as np

VERSIONS = f"{imagecodecs.deflate_version()}, {imagecodecs.zstd_version()}"
ZSTD_ID = 32015
ENCODERS = {"deflate": imagecodecs.deflate_encode, "zstd": imagecodecs.zstd_encode}
DECODERS = {"deflate": imagecodecs.deflate_decode, "zstd": imagecodecs.zstd_decode}

_pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
_blosc2 = ctypes.CDLL(os.path.join(sys.prefix, "lib", "libblosc2.so"))
_local = threading.local()


def _scratch(size: int) -> np.ndarray:
    """This thread's buffer."""
    if len(getattr(_local, "bytes", ())) != size:
        _local.bytes = np.empty(size, "u1")
    return _local.bytes


def _transpose(function: str, itemsize: int, src: np.ndarray, dst: np.ndarray) -> np.ndarray:
    getattr(_blosc2, function)(itemsize, src.size, ctypes.c_void_p(src.ctypes.data), ctypes.c_void_p(dst.ctypes.data))
    return dst


def _layers(data: np.ndarray, chunks: tuple[int, ...]) -> dict[tuple[int, ...], np.ndarray]:
    """The bytes of each chunk, by its offset."""
    assert chunks[1:] == data.shape[1:] and len(data) % chunks[0] == 0
    rows = data.reshape(-1).view("u1").reshape(len(data) // chunks[0], -1)
    zeros = (0,) * (data.ndim - 1)
    return {(i * chunks[0], *zeros): row for i, row in enumerate(rows)}


def write(path: str, data: np.ndarray, chunks: tuple[int, ...], shuffle: bool, codec: str, level: int) -> None:
    encode = ENCODERS[codec]

    def pack(raw: np.ndarray) -> bytes:
        if shuffle:
            raw = _transpose("blosc2_shuffle", data.itemsize, raw, _scratch(raw.size))
        return encode(raw, level)

    compression, options = ("gzip", level) if codec == "deflate" else (ZSTD_ID, (level,))
    layers = _layers(data, chunks)
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset("d", data.shape, data.dtype, chunks=chunks, shuffle=shuffle,
                                      compression=compression, compression_opts=options, allow_unknown_filter=True).id
        for offset, stored in zip(layers, _pool.map(pack, layers.values())):
            dataset.write_direct_chunk(offset, stored)


def read(path: str, into: np.ndarray, chunks: tuple[int, ...], shuffle: bool, codec: str) -> None:
    decode = DECODERS[codec]

    def unpack(stored: bytes, raw: np.ndarray) -> None:
        planes = _scratch(raw.size) if shuffle else raw
        decode(stored, out=planes)
        if shuffle:
            _transpose("blosc2_unshuffle", into.itemsize, planes, raw)

    with h5py.File(path) as file:
        dataset = file["d"].id
        jobs = []
        for offset, raw in _layers(into, chunks).items():
            _, stored = dataset.read_direct_chunk(offset)
            jobs.append(_pool.submit(unpack, stored, raw))
        for job in jobs:
            job.result()
