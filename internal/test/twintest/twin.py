"""Write datasets with the C filters, and record what those read from both files.

usage: twin.py CASES.json OURS.h5 THEIRS.h5 [PLUGIN.so]...      (needs h5py and hdf5plugin)

twintest.go describes the cases and the files.
"""
import base64
import ctypes
import json
import sys

import h5py
import hdf5plugin
import numpy as np


def register(plugin_path: str) -> None:
    plugin = ctypes.CDLL(plugin_path)
    plugin.H5PLget_plugin_info.restype = ctypes.c_void_p
    h5py.h5z.register_filter(plugin.H5PLget_plugin_info())


def write(group: h5py.Group, case: dict, stages: list[dict], like: h5py.Dataset) -> None:
    plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    plist.set_obj_track_times(False)
    plist.set_chunk(like.chunks)
    for stage in stages:
        plist.set_filter(stage["ID"], h5py.h5z.FLAG_MANDATORY, tuple(stage["Params"] or ()))
    dataset = h5py.h5d.create(group.id, case["Name"].encode(), like.id.get_type(), like.id.get_space(), plist)
    data = np.frombuffer(base64.b64decode(case["Data"]), like.dtype).reshape(like.shape)
    dataset.write(h5py.h5s.ALL, h5py.h5s.ALL, data)


def record_reads(path: str) -> None:
    with h5py.File(path, "a") as file:
        read = file.create_group("read")
        for name, dataset in file["written"].items():
            try:
                read[name] = dataset[...]
            except OSError as error:
                sys.exit(f"the C filters cannot read {name} in {path}: {error}")


def main(cases_path: str, ours_path: str, theirs_path: str, *plugins: str) -> None:
    hdf5plugin.register(force=True)
    for plugin in plugins:
        register(plugin)
    with open(cases_path) as cases, h5py.File(ours_path) as ours, h5py.File(theirs_path, "w") as theirs:
        written = theirs.create_group("written")
        for case in json.load(cases):
            stages = case["Stages"] if case["CStages"] is None else case["CStages"]
            if stages:
                write(written, case, stages, ours["written"][case["Name"]])
    record_reads(ours_path)
    record_reads(theirs_path)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
