"""Write an input of the repack benchmark, compressed with deflate at level 4.

usage: inputs.py arrays MIB OUT.h5      the benchmark's frames, field and ticks, of about MIB each
       inputs.py small COUNT OUT.h5     COUNT datasets of 16 KiB, with an attribute each, in one group
       inputs.py large GIB OUT.h5       detector frames, one to a chunk
"""
import os
import sys

import h5py
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "bench"))
import arrays  # noqa: E402

CHUNKS = {"frames": (1, 512, 1024), "field": (16, 128, 128), "ticks": (8192,)}


def repeat(file: h5py.File, name: str, array: np.ndarray, chunks: tuple[int, ...], times: int) -> None:
    """Store an array several times along its first axis, and compress it only once."""
    shape = (times * len(array), *array.shape[1:])
    dataset = file.create_dataset(name, shape, array.dtype, chunks=chunks, compression="gzip")
    dataset[:len(array)] = array
    dataset.flush()
    offsets: list[tuple[int, ...]] = []
    dataset.id.chunk_iter(lambda chunk: offsets.append(chunk.chunk_offset))
    for offset in offsets:
        _, stored = dataset.id.read_direct_chunk(offset)
        for i in range(1, times):
            dataset.id.write_direct_chunk((offset[0] + i * len(array), *offset[1:]), stored)


def write_arrays(file: h5py.File, mib: int) -> None:
    for name, chunks in CHUNKS.items():
        repeat(file, name, arrays.make(name), chunks, max(mib // arrays.MIB, 1))


def write_small(file: h5py.File, count: int) -> None:
    pieces = arrays.make("field").reshape(-1, 4096)
    for i in range(count):
        dataset = file.create_dataset(f"d{i}", data=pieces[i % len(pieces)], chunks=(4096,), compression="gzip")
        dataset.attrs["number"] = i


def write_large(file: h5py.File, gib: int) -> None:
    repeat(file, "frames", arrays.make("frames"), (1, 1024, 1024), gib * 1024 // arrays.MIB)


if __name__ == "__main__":
    WRITERS = {"arrays": write_arrays, "small": write_small, "large": write_large}
    if len(sys.argv) != 4 or sys.argv[1] not in WRITERS:
        sys.exit(__doc__)
    with h5py.File(sys.argv[3], "w") as out:
        WRITERS[sys.argv[1]](out, int(sys.argv[2]))
