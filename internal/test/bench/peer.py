"""Time a peer: the C filters as their users run them, through h5py, or expert.py.

usage: peer.py filters|expert

It prints its versions, and then answers each job on its input with a timing. Both are lines of JSON, whose
fields contestant.go describes.
"""
import ctypes
import functools
import json
import os
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any

import h5py
import numpy as np

Job = dict[str, Any]
Action = Callable[[np.ndarray], None]

VBZ_ID = 32020
SHUFFLES = {"none": 0, "byte": 1, "bit": 2}


def parse(spec: str) -> tuple[bool, str, dict[str, str]]:
    """Whether a spec begins with the shuffle, and the name and options of its other stage."""
    stage = spec.removeprefix("shuffle|")
    name, *options = stage.split(",")
    return stage != spec, name, dict(option.split("=") for option in options)


@functools.cache
def register_vbz() -> None:
    """Load Debian's plugin, which lies outside any plugin directory."""
    plugin = ctypes.CDLL("libvbz_hdf_plugin.so.0")
    plugin.H5PLget_plugin_info.restype = ctypes.c_void_p
    h5py.h5z.register_filter(plugin.H5PLget_plugin_info())


def c_filter(name: str, options: dict[str, str], itemsize: int) -> dict[str, Any]:
    """The arguments of create_dataset for one of our stages. The defaults are those of our filters."""
    import hdf5plugin

    level = int(options.get("level", 5))
    codec = options.get("codec", "lz4")
    shuffle = SHUFFLES[options.get("shuffle", "byte")]
    match name:
        case "deflate":
            return {"compression": "gzip", "compression_opts": level}
        case "lzf":
            return {"compression": "lzf"}
        case "zstd":
            return dict(hdf5plugin.Zstd(clevel=level))
        case "lz4":
            return dict(hdf5plugin.LZ4())
        case "bitshuffle":
            return dict(hdf5plugin.Bitshuffle(cname=codec, clevel=int(options.get("level", 3))))
        case "blosc":
            return dict(hdf5plugin.Blosc(cname=codec, clevel=level, shuffle=shuffle))
        case "blosc2":
            return dict(hdf5plugin.Blosc2(cname=codec, clevel=level, filters=shuffle))
        case "zfp":
            mode = {key: float(value) for key, value in options.items()}
            return dict(hdf5plugin.Zfp(**mode) if mode else hdf5plugin.Zfp(reversible=True))
        case "vbz":
            register_vbz()
            return {"compression": VBZ_ID, "compression_opts": (0, itemsize, 1, 1)}
    raise ValueError(f"no C filter is known for {name}")


def through_filters(job: Job, itemsize: int) -> tuple[Action, Action]:
    shuffle, name, options = parse(job["Spec"])
    arguments = c_filter(name, options, itemsize)

    def write(data: np.ndarray) -> None:
        with h5py.File(job["Scratch"], "w") as file:
            file.create_dataset("d", data=data, chunks=tuple(job["Chunk"]), shuffle=shuffle, **arguments)

    def read(into: np.ndarray) -> None:
        with h5py.File(job["Scratch"]) as file:
            file["d"].read_direct(into)

    return write, read


def as_expert(job: Job, _itemsize: int) -> tuple[Action, Action]:
    import expert

    shuffle, name, options = parse(job["Spec"])
    chunks = tuple(job["Chunk"])

    def write(data: np.ndarray) -> None:
        expert.write(job["Scratch"], data, chunks, shuffle, name, int(options["level"]))

    def read(into: np.ndarray) -> None:
        expert.read(job["Scratch"], into, chunks, shuffle, name)

    return write, read


@functools.lru_cache(maxsize=1)
def load(path: str) -> tuple[np.ndarray, np.ndarray]:
    """An array, and room to read it back."""
    with h5py.File(path) as file:
        array = file["array"][...]
    return array, np.empty_like(array)


def timed(job: Job, action: Action, array: np.ndarray) -> float:
    clock = time.process_time if job["CPUTime"] else time.perf_counter
    start = clock()
    action(array)
    return clock() - start


def measure(job: Job) -> dict[str, Any]:
    whole, room = load(job["Array"])
    data, back = whole[:job["Shape"][0]], room[:job["Shape"][0]]
    write, read = (as_expert if sys.argv[1] == "expert" else through_filters)(job, data.itemsize)

    writing = timed(job, write, data)
    readings = []
    for _ in range(job["Reads"]):
        back.view("u1").fill(1)
        readings.append(timed(job, read, back))
    size = os.path.getsize(job["Scratch"])
    os.remove(job["Scratch"])
    exact = np.array_equal(data.view("u1"), back.view("u1"))
    return {"Seconds": [writing, min(readings)], "Size": size, "Altered": "" if exact else f"{zlib.crc32(back):08x}"}


def versions() -> str:
    if sys.argv[1] == "expert":
        import expert

        libraries = expert.VERSIONS
    else:
        import hdf5plugin

        hdf5plugin.register(force=True)  # another package's plugins may have taken these ids
        libraries = f"hdf5plugin {hdf5plugin.version}"
    return f"{libraries}, h5py {h5py.__version__}, HDF5 {h5py.version.hdf5_version}"


if __name__ == "__main__":
    if sys.argv[1:] not in (["filters"], ["expert"]):
        sys.exit(__doc__)
    print(json.dumps(versions()), flush=True)
    for line in sys.stdin:
        print(json.dumps(measure(json.loads(line))), flush=True)
