"""Read our Blosc2 datasets with hdf5plugin and PyTables, and write twins with both.

usage: peer.py hdf5plugin OURS.h5 THEIRS.h5
       peer.py pytables OURS.h5 THEIRS.h5
       peer.py decode FRAME COUNTxSIZE [FRAME COUNTxSIZE ...]

Each dataset in OURS.h5's group /filtered has the same values as the one of that
name in /plain. THEIRS.h5 gets the same two groups. "decode" has the C filter decode
files that each hold one frame of COUNT elements of SIZE bytes, into files whose
names end in .out.
"""
import ctypes
import io
import sys
import warnings
from pathlib import Path
from typing import Any

import h5py
import numpy as np

BLOSC2, DELTA = 32026, 3
CODECS = {0: "blosclz", 1: "lz4", 2: "lz4hc", 4: "zlib", 5: "zstd"}


def register_hdf5plugin() -> None:
    import hdf5plugin

    hdf5plugin.register(force=True)


def raw(dataset: h5py.Dataset) -> np.ndarray:
    datatype = dataset.id.get_type()
    data = np.zeros(dataset.shape, f"V{datatype.get_size()}")
    dataset.id.read(h5py.h5s.ALL, h5py.h5s.ALL, data, mtype=datatype)
    return data


def stages(dataset: h5py.Dataset) -> list[tuple[int, tuple[int, ...]]]:
    plist = dataset.id.get_create_plist()
    filters = [plist.get_filter(i) for i in range(plist.get_nfilters())]
    return [(number, params) for number, _, params, _ in filters]


def with_hdf5plugin(ours_path: str, theirs_path: str) -> None:
    register_hdf5plugin()
    with h5py.File(ours_path) as ours, h5py.File(theirs_path, "w") as theirs:
        ours.copy("plain", theirs)
        group = theirs.create_group("filtered")
        for name, dataset in ours["filtered"].items():
            plain = raw(ours["plain"][name])
            if raw(dataset).tobytes() != plain.tobytes():
                sys.exit(f"hdf5plugin reads other values from {name}")
            plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            plist.set_chunk(dataset.chunks)
            for number, params in stages(dataset):
                plist.set_filter(number, h5py.h5z.FLAG_MANDATORY, params[:7])
            datatype = dataset.id.get_type()
            twin = h5py.h5d.create(group.id, name.encode(), datatype, dataset.id.get_space(), plist)
            twin.write(h5py.h5s.ALL, h5py.h5s.ALL, plain, mtype=datatype)
            if stages(h5py.Dataset(twin)) != stages(dataset):
                sys.exit(f"hdf5plugin stores {stages(h5py.Dataset(twin))} for {name}, not {stages(dataset)}")


def slices(shape: tuple[int, ...]) -> list[tuple[slice, ...]]:
    rng = np.random.default_rng(1)
    chosen = [tuple(slice(0, n) for n in shape), tuple(slice(n - 1, n) for n in shape)]
    for _ in range(4):
        starts = [int(rng.integers(n)) for n in shape]
        chosen.append(tuple(slice(at, int(rng.integers(at, n)) + 1) for at, n in zip(starts, shape)))
    return chosen


def compare(node: Any, data: np.ndarray) -> None:
    for part in slices(data.shape):
        got = node[part[0]] if data.ndim == 1 else node[part]
        if not np.array_equal(got, data[part]):
            sys.exit(f"PyTables reads other values from {node.name} at {part}")


def with_pytables(ours_path: str, theirs_path: str) -> None:
    import tables

    warnings.simplefilter("ignore", tables.NaturalNameWarning)

    with h5py.File(ours_path) as ours:
        plain = {name: dataset[...] for name, dataset in ours["plain"].items()}
        params = {name: dict(stages(dataset))[BLOSC2] for name, dataset in ours["filtered"].items()}
        chunks = {name: dataset.chunks for name, dataset in ours["filtered"].items()}

    with tables.open_file(theirs_path, "w") as theirs:
        for name, data in plain.items():
            level, shuffle, codec = params[name][4:7]
            filters = tables.Filters(
                max(level, 1), "blosc2:" + CODECS[codec], shuffle=shuffle in (1, DELTA), bitshuffle=shuffle == 2
            )
            create = theirs.create_table if data.dtype.names else theirs.create_carray
            create("/plain", name, obj=data, createparents=True)
            create("/filtered", name, obj=data, filters=filters, chunkshape=chunks[name], createparents=True)

    records = [name for name, data in plain.items() if data.dtype.names]
    arrays = [name for name, data in plain.items() if data.ndim > 1 and data.dtype.isnative]
    with tables.open_file(ours_path) as ours, tables.open_file(theirs_path + ".tables", "w") as scratch:
        for name, data in plain.items():
            compare(ours.get_node("/filtered", name), data)

        # PyTables opens the frames of a table itself only if it has just created it.
        for name in records:
            node = ours.get_node("/filtered", name)
            filters = tables.Filters(1, "blosc2")
            table = scratch.create_table("/", name, node.dtype, filters=filters, chunkshape=node.chunkshape)
            table.truncate(len(node))
            for row in range(0, len(node), node.chunkshape[0]):
                # The mask makes the filter's path return the frame undecoded, so only the direct one passes.
                table.write_chunk((row,), node.read_chunk((row,)), filter_mask=1)
            scratch.flush()
            compare(table, plain[name])

    # Where PyTables cannot use a frame, it falls back to the filter in silence. So take that away.
    libhdf5 = ctypes.CDLL(h5py.defs.__file__)
    if libhdf5.H5Zunregister(BLOSC2) < 0 or libhdf5.H5Zfilter_avail(BLOSC2) != 0:
        sys.exit("the Blosc2 filter is still there")
    with tables.open_file(ours_path) as ours:
        for name in arrays:
            compare(ours.get_node("/filtered", name), plain[name])
    print(f"sliced {len(records) + len(arrays)} directly")


def decode(arguments: list[str]) -> None:
    register_hdf5plugin()
    with h5py.File(io.BytesIO(), "w") as scratch:
        for number, (path, size) in enumerate(zip(arguments[::2], arguments[1::2])):
            # The C filter multiplies an array's shape by the element size that the parameters give.
            count, element = (int(n) for n in size.split("x"))
            dataset = scratch.create_dataset(
                str(number), (count,), f"V{element}", chunks=(count,), compression=BLOSC2
            )
            dataset.id.write_direct_chunk((0,), Path(path).read_bytes())
            Path(path + ".out").write_bytes(raw(dataset).tobytes())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["hdf5plugin", ours_file, theirs_file]:
            with_hdf5plugin(ours_file, theirs_file)
        case ["pytables", ours_file, theirs_file]:
            with_pytables(ours_file, theirs_file)
        case ["decode", *frames]:
            decode(frames)
        case _:
            sys.exit(__doc__)
