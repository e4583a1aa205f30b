"""Read a file with the C filters, and write its twin with them.

usage: peer.py CASES.json OURS.h5 THEIRS.h5      (needs h5py and hdf5plugin)

OURS.h5 has, for each case, a filtered dataset and an unfiltered one with the same
values under /plain. THEIRS.h5 gets the same, filtered by hdf5plugin and h5py.
"""
import io
import json
import sys

import h5py
import hdf5plugin
import numpy as np

SHUFFLE, FLETCHER32, LZF, BLOSC, LZ4, ZSTD = 2, 3, 32000, 32001, 32004, 32015


def raw(dataset: h5py.Dataset) -> np.ndarray:
    datatype = dataset.id.get_type()
    data = np.zeros(dataset.shape, f"V{datatype.get_size()}")
    dataset.id.read(h5py.h5s.ALL, h5py.h5s.ALL, data, mtype=datatype)
    return data


def creation_list(chunks: tuple[int, ...], stages: list[dict]) -> h5py.h5p.PropDCID:
    plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    plist.set_obj_track_times(False)
    plist.set_chunk(chunks)
    for stage in stages:
        # The C Blosc and LZF fail on data that they cannot shrink.
        flag = h5py.h5z.FLAG_OPTIONAL if stage["ID"] in (BLOSC, LZF) else h5py.h5z.FLAG_MANDATORY
        plist.set_filter(stage["ID"], flag, tuple(stage["Params"] or ()))
    return plist


def undo(chunk: bytes, size: int, stages: list[dict]) -> bytes:
    """Decode one stored chunk to that many bytes."""
    with h5py.File(io.BytesIO(), "w") as scratch:
        space = h5py.h5s.create_simple((size,))
        dataset = h5py.h5d.create(scratch.id, b"d", h5py.h5t.STD_U8LE, space, creation_list((size,), stages))
        dataset.write_direct_chunk((0,), chunk)
        return raw(h5py.Dataset(dataset)).tobytes()


def read(dataset: h5py.Dataset, stages: list[dict]) -> bytes:
    ids = [stage["ID"] for stage in stages]
    if ids[0] != FLETCHER32 or ids[-1] not in (LZ4, ZSTD):
        return raw(dataset).tobytes()
    # These two C filters do not report the size of their new buffer, so HDF5 2.2
    # refuses a result that is longer than the chunk, in their own files too.
    # Run them apart from the checksum.
    element = dataset.id.get_type().get_size()
    size, data = dataset.chunks[0] * element, b""
    for offset in range(0, len(dataset), dataset.chunks[0]):
        chunk = undo(dataset.id.read_direct_chunk((offset,))[1], size + 4, stages[-1:])
        if SHUFFLE in ids:
            whole = len(chunk) // element * element
            chunk = np.frombuffer(chunk[:whole], "u1").reshape(element, -1).T.tobytes() + chunk[whole:]
        data += undo(chunk, size, stages[:1])
    return data[: len(dataset) * element]


def write(file: h5py.File, name: str, like: h5py.Dataset, data: np.ndarray, stages: list[dict]) -> None:
    datatype = like.id.get_type()
    dataset = h5py.h5d.create(file.id, name.encode(), datatype, like.id.get_space(), creation_list(like.chunks, stages))
    dataset.write(h5py.h5s.ALL, h5py.h5s.ALL, data, mtype=datatype)


def main(cases_path: str, ours_path: str, theirs_path: str) -> None:
    hdf5plugin.register(force=True)
    with open(cases_path) as cases, h5py.File(ours_path) as ours, h5py.File(theirs_path, "w") as theirs:
        ours.copy("plain", theirs)
        for case in json.load(cases):
            name, plain = case["Name"], raw(ours["plain"][case["Plain"]])
            if read(ours[name], case["Stages"]) != plain.tobytes():
                sys.exit(f"the C filters read other values from {name}")
            write(theirs, name, ours[name], plain, case["Stages"])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
