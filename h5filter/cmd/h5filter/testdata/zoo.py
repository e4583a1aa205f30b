"""Write files with everything that repack must keep.

usage: zoo.py DIRECTORY

All that points out of a file points at DIRECTORY/fifo, so following it hangs.
"""
import ctypes
import os
import sys

import h5py
import hdf5plugin
import netCDF4
import numpy as np
import tables
from h5py import h5d, h5p, h5s, h5t

hdf5plugin.register(force=True)
RAMP = (np.arange(60_000) // 7).astype("<i4").reshape(200, 300)
TEXT = h5py.string_dtype()


def low_level(group, name, data, tune, datatype=None):
    plist = h5p.create(h5p.DATASET_CREATE)
    tune(plist)
    space = h5s.create_simple(data.shape)
    dataset = h5py.Dataset(h5d.create(group.id, name.encode(), datatype or h5t.py_create(data.dtype), space, plist))
    dataset[...] = data
    return dataset


def storage(f):
    f.create_dataset("gzip", data=RAMP, chunks=(64, 64), compression="gzip", shuffle=True, fletcher32=True)
    f.create_dataset("plain", data=RAMP.astype(">i2"), chunks=(30, 70), maxshape=(None, 400))
    f.create_dataset("contiguous", data=RAMP.astype("f8"), fillvalue=-1)
    f.create_dataset("one chunk", data=RAMP, chunks=RAMP.shape, compression="lzf")
    f.create_dataset("scaled", data=RAMP, chunks=(50, 50), scaleoffset=0)
    f.create_dataset("bitshuffled", data=RAMP, chunks=(50, 50), **hdf5plugin.Bitshuffle())
    f.create_dataset("small", data=np.arange(5))
    f.create_dataset("scalar", data=2.5)
    f.create_dataset("null", data=h5py.Empty("f4"))
    f.create_dataset("empty", (0, 3), "u1", maxshape=(None, 3), compression="gzip")
    f.create_dataset("unwritten", (100, 100), "f4", fillvalue=7)
    sparse = f.create_dataset("sparse", (10**6, 10**6), "i4", chunks=(9, 11), maxshape=(None, None), fillvalue=-9)
    sparse[5:20, 999_990:] = 1
    sparse[500_000, 3] = 2
    holes = f.create_dataset("holes", (40, 50), "f4", chunks=(7, 9), maxshape=(60, None), fillvalue=np.nan, compression="gzip")
    holes[10:12, 20:45] = 3
    low_level(f, "compact", np.arange(50), lambda p: p.set_layout(h5d.COMPACT))

    def early(plist):
        plist.set_chunk((64, 64))
        plist.set_alloc_time(h5d.ALLOC_TIME_EARLY)

    low_level(f, "early", RAMP, early)
    low_level(f, "early gzip", RAMP, lambda p: (early(p), p.set_deflate(1))).attrs["after"] = "a copy by libhdf5"
    unknown = f.create_dataset("unknown", (20,), "u1", chunks=(10,), compression=40000, allow_unknown_filter=True)
    unknown.id.write_direct_chunk((10,), b"what")


def elsewhere(f, fifo):
    f.create_dataset("external", (100,), "u1", external=[(fifo, 0, 100)])
    layout = h5py.VirtualLayout((2, 300), "i4")
    layout[0] = h5py.VirtualSource(".", "gzip", RAMP.shape)[7]
    layout[1] = h5py.VirtualSource(fifo, "d", (300,))
    f.create_virtual_dataset("virtual", layout, fillvalue=5).attrs["units"] = "m"
    growing = h5py.VirtualLayout((3,), "i4", maxshape=(None,))
    growing[0:h5s.UNLIMITED] = h5py.VirtualSource(fifo, "d", (3,), maxshape=(None,))[0:h5s.UNLIMITED]
    f.create_virtual_dataset("growing", growing)


def links(f, fifo):
    group = f.create_group("z/ordered é", track_order=True)
    for i in reversed(range(20)):
        group[f"link {i}"] = f["small"]
        group.attrs[f"attribute {i}"] = i
    group["root"], group["self"] = f["/"], group
    f["a second name"] = group
    f["soft"], f["dangling"] = h5py.SoftLink("/gzip"), h5py.SoftLink("nowhere")
    f["away"] = h5py.ExternalLink(fifo, "/d")
    group.attrs["large"] = np.arange(20_000)
    f.id.set_comment(b"gzip", b"a comment")


def types(f):
    record = np.dtype([("x", ">f4"), ("name", "S5"), ("flags", "u1", (3,))], align=True)
    f["z/record"] = record
    f["z/record"].attrs["about"] = f["gzip"].ref
    f.create_dataset("records", data=np.ones(2000, record), dtype=f["z/record"], chunks=(300,), compression="gzip")
    f["records"].attrs.create("first", np.ones(1, record), dtype=f["z/record"])
    f["z/count"] = np.dtype("u2")
    f["z/count"].attrs["unit"] = "photons"
    f.create_dataset("counts elsewhere", (5,), f["z/count"], external=[("absent", 0, 10)])
    f["nameless"] = np.dtype("u2")
    f.create_dataset("of nameless", data=np.arange(9000), dtype=f["nameless"])
    del f["nameless"]
    f.create_dataset("colours", data=np.arange(9000) % 2, dtype=h5py.enum_dtype({"red": 0, "blue": 1}, "i1"))
    f.create_dataset("texts", data=[f"téxt {i}" * (i % 5) for i in range(700)], dtype=TEXT, chunks=(300,), compression="gzip")
    f.create_dataset("a text", data="one", dtype=TEXT)
    ragged = f.create_dataset("ragged", (3, 20), h5py.vlen_dtype("i2"), chunks=(2, 8))
    ragged[1, 2], ragged[2, 19] = np.arange(1000), [1]
    f.attrs.update({"text": "é", "texts": ["a", "", "bc"], "bytes": np.bytes_("abc"), "null": h5py.Empty("i1"), "none": np.zeros(0)})


def references(f):
    f["gzip"].dims[0].attach_scale(f.create_dataset("z/rows", data=np.arange(200)))
    f["gzip"].attrs["after the references"] = 1
    cells = [f["z"].ref, f["z/record"].ref, h5py.Reference(), f.ref, f["z/rows"].ref]
    f.create_dataset("cells", data=cells, dtype=h5py.ref_dtype, chunks=(2,), compression="gzip")
    regions = [f["gzip"].regionref[2:9, ::50], f["z/rows"].regionref[np.arange(200) % 70 == 0], h5py.RegionReference()]
    f.create_dataset("regions", data=regions, dtype=h5py.regionref_dtype)
    f.attrs["region"] = regions[0]
    mixed = np.dtype([("text", TEXT), ("target", h5py.ref_dtype), ("n", "i1")])
    f.create_dataset("mixed", data=np.array([("a", f["holes"].ref, 1), ("bc", f["z"].ref, 2)], mixed), chunks=(1,))


def write_hdf5(path, fifo, **options):
    with h5py.File(path, "w", **options) as f:
        storage(f)
        elsewhere(f, fifo)
        links(f, fifo)
        types(f)
        references(f)
    with open(path, "r+b") as raw:
        raw.write(b"a user block"[:options.get("userblock_size", 0)])


def write_shared(path):
    """A file that stores equal messages once."""
    library = ctypes.CDLL(os.path.join(sys.prefix, "lib", "libhdf5.so"))
    plist = h5p.create(h5p.FILE_CREATE)
    every_kind = 0x182A
    assert library.H5Pset_shared_mesg_nindexes(ctypes.c_int64(plist.id), 1) == 0
    assert library.H5Pset_shared_mesg_index(ctypes.c_int64(plist.id), 0, every_kind, 0) == 0
    with h5py.File(h5py.h5f.create(path.encode(), fcpl=plist)) as f:
        storage(f)
        f.create_dataset("texts", data=["a", "bb"] * 50, dtype=TEXT, chunks=(30,), compression="gzip", fillvalue="none")
        for i, name in enumerate(f):
            f[name].attrs.update({"same": np.arange(50), "text": "x" * i})


def write_netcdf(path):
    with netCDF4.Dataset(path, "w") as f:
        f.createDimension("time", None)
        f.createDimension("y", 200)
        f.createDimension("x", 300)
        for i in reversed(range(12)):
            f.setncattr(f"global{i}", f"text {i}")
        f.createVariable("x", "f8", ("x",))[:] = np.arange(300) / 7
        field = f.createVariable("field", "f4", ("time", "y", "x"), zlib=True, fill_value=1e20)
        field.units, field.missing_value = "K", np.float32(-999.9)
        field[0] = np.where(RAMP % 50 == 0, -999.9, RAMP / 9)
        field[1, :100] = RAMP[:100] / 11
        f.createVariable("names", str, ("y",))[3] = "three"
        group = f.createGroup("inner")
        pair = group.createCompoundType(np.dtype([("b", "i4"), ("a", "f4")]), "pair")
        group.createVariable("pairs", pair, ("y", "x"))[:] = np.ones(RAMP.shape, pair.dtype)
        group.createVariable("ragged", group.createVLType("i4", "list"), ("y",))[1] = np.arange(3, dtype="i4")
        group.createVariable("state", group.createEnumType("u1", "switch", {"off": 0, "on": 1}), ("x",), fill_value=0)[5] = 1


def write_pytables(path):
    with tables.open_file(path, "w", title="a title") as f:
        filters = tables.Filters(5, "blosc")
        rows = np.array([(i, i / 3, i % 2 == 0) for i in range(5000)], [("n", "i8"), ("x", "f4"), ("even", "?")])
        f.create_table("/", "table", rows, filters=filters).cols.n.create_index()
        f.create_carray("/", "array", obj=RAMP, filters=filters).attrs.pickled = {"a": [1, 2]}
        f.create_vlarray("/", "ragged", tables.Int32Atom(), filters=filters).append([1, 2, 3])


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    fifo = os.path.abspath("fifo")
    write_hdf5("oldest.h5", fifo, userblock_size=512)
    write_hdf5("latest.h5", fifo, libver=("v110", "v110"), track_order=True)
    write_shared("shared.h5")
    write_netcdf("netcdf.nc")
    write_pytables("pytables.h5")
    os.mkfifo(fifo)
