"""Writes types.h5, which has one scalar dataset of each type that the kit tries.

No type has padding, so any bytes are a value that reads back as it was written.
"""

import h5py
import numpy as np

TYPES: dict[str, np.dtype] = {
    "uint8": np.dtype("u1"),
    "int8": np.dtype("i1"),
    "int16": np.dtype("<i2"),
    "uint16": np.dtype("<u2"),
    "uint16be": np.dtype(">u2"),
    "int32": np.dtype("<i4"),
    "uint32": np.dtype("<u4"),
    "int32be": np.dtype(">i4"),
    "int64": np.dtype("<i8"),
    "uint64": np.dtype("<u8"),
    "int64be": np.dtype(">i8"),
    "float32": np.dtype("<f4"),
    "float64": np.dtype("<f8"),
    "float64be": np.dtype(">f8"),
    "string": np.dtype("S5"),
    "array": np.dtype(("u1", (3,))),
    "compound": np.dtype([("tag", "S3"), ("id", "<i4"), ("x", ">f8"), ("flags", "<u2")]),
}

with h5py.File("types.h5", "w") as file:
    for name, dtype in TYPES.items():
        file.create_dataset(name, shape=(), dtype=dtype, track_times=False)
