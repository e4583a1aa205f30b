"""Write one of the benchmark's arrays to an unfiltered HDF5 file, as the dataset "array".

usage: arrays.py NAME OUT.h5      (needs h5py and hdf5plugin; a real array needs H5FILTER_CORPUS)

It prints the array's shape and the size of an element, as JSON. Synthetic arrays are seeded and have 32 MiB.
"""
import json
import os
import sys

import h5py
import hdf5plugin
import numpy as np
from numpy.random import Generator

MIB = 32
BYTES = MIB << 20


def waves(rng: Generator, n: int, shortest: float, longest: float) -> np.ndarray:
    """A smooth signal of unit variance: the sum of six sines, with periods between the two given."""
    t = np.arange(n, dtype="f4")
    total = np.zeros(n, "f4")
    for period in np.geomspace(shortest, longest, 6):
        total += np.sin(t * np.float32(2 * np.pi / period) + np.float32(rng.uniform(0, 7)))
    return total / np.float32(np.sqrt(3))


def frames(rng: Generator) -> np.ndarray:
    """Photon counts on an area detector: faint background and diffraction rings."""
    y, x = np.ogrid[-512:512, -512:512]
    radius = np.hypot(x, y)
    rate = 0.3 + 40 * np.exp(-radius / 150) * (1 + np.cos(radius / 9)) ** 2
    return np.stack([rng.poisson(rate).astype("<u2") for _ in range(MIB // 2)])


def field(rng: Generator) -> np.ndarray:
    """A smooth 3-D temperature field, measured to 1/64 of a degree."""
    z, y, x = np.ogrid[:MIB, :512, :512]
    smooth = 280 + 15 * np.sin(x / 70 + z / 30) * np.cos(y / 45) - z / 20
    noisy = smooth + rng.normal(0, 0.05, smooth.shape)
    return (np.round(noisy * 64) / 64).astype("<f4")


def ticks(rng: Generator) -> np.ndarray:
    """Event times in nanoseconds, on a microsecond clock."""
    return 1_700_000_000 * 10**9 + 1000 * np.cumsum(rng.geometric(0.01, BYTES // 8), dtype="<i8")


def walk(rng: Generator) -> np.ndarray:
    """A random walk in float64, at full precision."""
    return 100 + np.cumsum(rng.normal(0, 0.01, BYTES // 8))


def showers(rng: Generator) -> np.ndarray:
    """Rain in float32: stretches of zero, and about a tenth wet."""
    n = BYTES // 4
    wet = waves(rng, n, 90, 20_000) > 1.25
    return np.where(wet, rng.gamma(0.7, 2, n), 0).astype("<f4")


def traces(rng: Generator) -> np.ndarray:
    """A 14-bit digitiser: noise on a baseline, and pulses that decay."""
    length = 1024
    count = BYTES // 2 // length
    since = np.arange(length, dtype="f4") - rng.integers(100, 400, (count, 1)).astype("f4")
    pulses = rng.exponential(900, (count, 1)).astype("f4") * (since >= 0) * np.exp(-np.abs(since) / 60)
    noise = 4 * rng.standard_normal((count, length), "f4")
    return np.minimum(2000 + pulses + noise, 16383).astype("<i2").reshape(-1)


def ramp(rng: Generator) -> np.ndarray:
    """A rising int32 with noise, as from a position encoder."""
    n = BYTES // 4
    return (3 * np.arange(n) + rng.integers(-20, 21, n)).astype("<i4")


def names(rng: Generator) -> np.ndarray:
    """Text in fields of 32 bytes: two words, some far more common than others, and a number."""
    n = BYTES // 32
    letters = list("eeeetttaaooiinnsshrdlcumwfgypb")
    words = np.array(["".join(rng.choice(letters, rng.integers(3, 11))) + "_" for _ in range(3000)], "S")
    first, second = words[rng.zipf(1.3, (2, n)) % len(words)]
    return np.char.add(np.char.add(first, second), rng.integers(0, 1000, n).astype("S3")).astype("S32")


def events(rng: Generator) -> np.ndarray:
    """Records of 24 bytes: a time, an energy, a position, a channel and flags."""
    fields = [("time", "<i8"), ("energy", "<f4"), ("x", "<f4"), ("y", "<f4"), ("channel", "<u2"), ("flags", "<u2")]
    n = BYTES // 24
    table = np.zeros(n, fields)
    table["time"] = np.cumsum(rng.geometric(0.001, n))
    table["energy"] = rng.lognormal(3, 1, n)
    table["x"], table["y"] = rng.integers(0, 400, (2, n)) / 4
    table["channel"] = rng.integers(0, 96, n)
    table["flags"] = rng.random(n) < 0.02
    return table


def counts(rng: Generator) -> np.ndarray:
    """Sparse counts in uint32: one in twenty is not zero."""
    return rng.poisson(0.05, BYTES // 4).astype("<u4")


def camera(rng: Generator) -> np.ndarray:
    """An 8-bit camera: shading, edges and sensor noise."""
    light = 50 * waves(rng, BYTES, 200, 50_000)
    picture = 120 + light + 25 * (light > 10) + 1.5 * rng.standard_normal(BYTES, "f4")
    return np.clip(picture, 0, 255).astype("u1")


def labels(rng: Generator) -> np.ndarray:
    """A segmentation in uint16: regions with one label each, whose borders move from row to row."""
    width, height, regions = 2048, 64, 40
    bands = []
    for _ in range(BYTES // 2 // width // height):
        borders = rng.integers(0, width, regions) + np.cumsum(rng.integers(-2, 3, (height, regions)), axis=0)
        ids = rng.integers(0, 5000, regions + 1).astype("<u2")
        bands += [ids[np.searchsorted(np.sort(row), np.arange(width))] for row in borders]
    return np.concatenate(bands)


def particles(rng: Generator) -> np.ndarray:
    """The x, y and z of particles in float32, at full precision, halo by halo."""
    halos = BYTES // 12 // 500
    centres = rng.uniform(0, 1000, (halos, 1, 3))
    return (centres + rng.normal(0, 0.5, (halos, 500, 3))).astype("<f4").reshape(-1)


def prices(rng: Generator) -> np.ndarray:
    """Prices in float64 with two decimals, which often stay as they are."""
    steps = rng.choice([-2, -1, 0, 1, 2], BYTES // 8, p=[0.05, 0.2, 0.5, 0.2, 0.05])
    return (25_000 + np.cumsum(steps)) / 100


def reads(rng: Generator) -> np.ndarray:
    """Gene sequences of 100 letters, taken at random from one genome."""
    genome = rng.choice(np.frombuffer(b"ACGT", "u1"), 2_000_000)
    windows = np.lib.stride_tricks.sliding_window_view(genome, 100)
    return windows[rng.integers(0, len(windows), BYTES // 100)].view("S100").reshape(-1)


def sound(rng: Generator) -> np.ndarray:
    """Two channels of int16 audio, in turns: tones that swell and fade, and a little hiss."""
    n = BYTES // 4
    tones = 3000 * waves(rng, n, 20, 900) * np.abs(waves(rng, n, 30_000, 400_000))
    both = np.stack([tones, 0.7 * np.roll(tones, 11)], axis=1) + 6 * rng.standard_normal((n, 2), "f4")
    return np.clip(both, -32768, 32767).astype("<i2").reshape(-1)


def mesh(rng: Generator) -> np.ndarray:
    """The corners of triangles, as int32 numbers of points that lie near each other."""
    n = BYTES // 12
    first = np.arange(n) // 2
    corners = np.stack([first, first + rng.integers(1, 4, n), first + 900 + rng.integers(0, 12, n)], axis=1)
    return corners.astype("<i4").reshape(-1)


def ocean(rng: Generator) -> np.ndarray:
    """Salinity in float32 with three decimals, and a fill value where there is land."""
    n = BYTES // 4
    salinity = np.round(35 + 0.8 * waves(rng, n, 150, 60_000) + 0.004 * rng.standard_normal(n, "f4"), 3)
    return np.where(waves(rng, n, 300, 9000) > 0.55, 9.96921e36, salinity).astype("<f4")


def squiggle(rng: Generator) -> np.ndarray:
    """A nanopore's current in int16: levels that last a few samples, with noise."""
    n = BYTES // 2
    levels = np.repeat(rng.normal(480, 70, n // 8).astype("f4"), rng.geometric(1 / 9, n // 8))
    return (levels[:n] + 8 * rng.standard_normal(n, "f4")).astype("<i2")


SYNTHETIC = [frames, field, ticks, walk, showers, traces, ramp, names, events, counts, camera, labels, particles,
             prices, reads, sound, mesh, ocean, squiggle]

# The file in the corpus, and the dataset in it.
REAL = {
    "detector": ("silx-kit-hdf5plugin/bitshuffle.h5", "entry/data/data"),
    "hits": ("SiLab-Bonn-pyBAR/unit_test_data_1_result.h5", "Hits"),
    "readout": ("SiLab-Bonn-pyBAR/unit_test_data_1.h5", "raw_data"),
    "climate": ("Ouranosinc-xclim-testdata/NRCAN_SECan_1981-2010.nc", "max_n_day_precipitation_amount_n_5"),
}


def make(name: str) -> np.ndarray:
    if name not in REAL:
        makers = {maker.__name__: maker for maker in SYNTHETIC}
        return makers[name](np.random.default_rng(1))
    path, dataset = REAL[name]
    hdf5plugin.register(force=True)
    with h5py.File(os.path.join(os.environ["H5FILTER_CORPUS"], path)) as file:
        whole = file[dataset][...].reshape(-1)
    return whole[:BYTES // whole.itemsize]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    array = make(sys.argv[1])
    with h5py.File(sys.argv[2], "w") as out:
        out["array"] = array
    print(json.dumps({"Shape": array.shape, "ElemSize": array.itemsize}))
