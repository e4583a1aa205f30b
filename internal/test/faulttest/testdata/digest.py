"""For each line "LIVE PATH", prints the SHA-256 of the values of the file's tables."""
import hashlib
import sys

import h5py
import hdf5plugin

hdf5plugin.register(force=True)
for line in sys.stdin:
    live, path = line.rstrip("\n").split(" ", 1)
    try:
        with h5py.File(path, "r", swmr=live == "true") as file:
            digest = hashlib.sha256()
            for table in file["group"].values():
                digest.update(table[...].tobytes())
        print(digest.hexdigest(), flush=True)
    except Exception as error:
        print(repr(error), flush=True)
