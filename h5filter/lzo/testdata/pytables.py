"""Write arrays and a table with PyTables' LZO filter.

usage: pytables.py OUT.h5 ROWS      (needs a PyTables that was built with LZO)

/written/NAME is filtered, and /read/NAME has the same values without filters.
"""
import sys

import numpy as np
import tables


def arrays(rows: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(1)
    records = np.zeros(rows, [("id", "<i4"), ("price", "<f8"), ("name", "S7")])
    records["id"] = np.arange(rows)
    records["price"] = rng.integers(0, 20, rows) / 4
    records["name"] = rng.choice([b"alpha", b"beta", b"gamma"], rows)
    return {
        "zeros": np.zeros(10 * rows, "u1"),
        "counts": rng.poisson(0.5, (rows, 7)).astype(">u2"),
        "repeats": np.tile(rng.integers(0, 1 << 62, rows // 10), 10),  # long matches, from far back
        "records": records,
    }


def store(file: tables.File, group: str, name: str, data: np.ndarray, filters: tables.Filters) -> None:
    create = file.create_table if data.dtype.names else file.create_carray
    chunk = (len(data) * 2 // 3,) + data.shape[1:]
    create(group, name, obj=data, filters=filters, chunkshape=chunk, createparents=True, track_times=False)


def main(path: str, rows: str) -> None:
    pipelines = {
        "plain": tables.Filters(1, "lzo", shuffle=False),
        "shuffled": tables.Filters(9, "lzo", shuffle=True),
    }
    with tables.open_file(path, "w") as file:
        for name, data in arrays(int(rows)).items():
            for pipeline, filters in pipelines.items():
                store(file, "/written", f"{name}_{pipeline}", data, filters)
                store(file, "/read", f"{name}_{pipeline}", data, tables.Filters())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
