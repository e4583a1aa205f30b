"""h5py's side of live_test.go: live.py follow|write PATH."""
import os
import sys
import time

import h5py
import numpy as np

WIDTH, ROWS = 6, 600
RAMP = np.arange(1, ROWS * WIDTH + 1, dtype="i4").reshape(ROWS, WIDTH)
role, path = sys.argv[1:]
deadline = time.monotonic() + 120

if role == "follow":
    with h5py.File(path, "r", swmr=True) as file:
        dataset = file["d"]
        print("ready", flush=True)
        rows = 0
        while rows < ROWS:
            assert time.monotonic() < deadline, f"only {rows} rows came"
            dataset.refresh()
            rows = len(dataset)
            np.testing.assert_array_equal(dataset[:rows], RAMP[:rows])
else:
    with h5py.File(path, "w", libver=("v110", "v110")) as file:
        dataset = file.create_dataset("d", (0, WIDTH), "i4", maxshape=(None, WIDTH), chunks=(50, 3), compression="gzip")
        file.swmr_mode = True
        print("ready", flush=True)
        while not os.path.exists(path + ".followed"):
            assert time.monotonic() < deadline, "nobody followed"
            time.sleep(0.01)
        for row in range(0, ROWS, 3):
            dataset.resize(row + 3, axis=0)
            dataset[row:] = RAMP[row : row + 3]
            dataset.flush()
