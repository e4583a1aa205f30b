"""host.py SCENE [ARGUMENT...] plays one scene in the current directory."""

import ctypes
import multiprocessing
import os
import signal
import struct
import sys

import h5py
import numpy as np

DATA = np.arange(4096, dtype="<i4") // 8
CHUNK = 2048
FILTERS = dict(bzip2=307, lzf=32000, blosc=32001, lz4=32004, bitshuffle=32008, zstd=32015, delta=40001)
BUSY, FAULTY, READ_ONLY, ENVIRONMENT, LATE = 40100, 40101, 40102, 40103, 40199
QUANTISE, ENCRYPT = 40010, 40011

h5py.h5z.unregister_filter(FILTERS["lzf"])  # h5py's own


def mapped(word):
    """The distinct files with word in their names that this process has mapped."""
    with open("/proc/self/maps", "rb") as maps:
        rows = [line.split(None, 5) for line in maps]
    return {row[4] for row in rows if len(row) == 6 and word.encode() in os.path.basename(row[5])}


def cores():
    return len(mapped("-core"))


def create(file, name, filter_id, params=(), data=DATA):
    plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    plist.set_chunk((CHUNK,))
    plist.set_filter(filter_id, h5py.h5z.FLAG_MANDATORY, params)
    space = h5py.h5s.create_simple(data.shape)
    dataset = h5py.Dataset(h5py.h5d.create(file.id, name.encode(), h5py.h5t.py_create(data.dtype), space, plist))
    dataset[:] = data


def check(path, filters):
    with h5py.File(path, "r") as file:
        for name, filter_id in filters.items():
            dataset = file[name]
            stored = dataset.id.get_create_plist().get_filter(0)
            assert (stored[0], stored[3]) == (filter_id, name.encode()), stored
            mask, chunk = dataset.id.read_direct_chunk((0,))
            assert mask == 0 and chunk != DATA[:CHUNK].tobytes(), name
            assert np.array_equal(dataset[:], DATA), name


def round_trip(path, filters):
    with h5py.File(path, "w") as file:
        for name, filter_id in filters.items():
            create(file, name, filter_id)
    check(path, filters)


def fails(action, *words):
    try:
        action()
    except (OSError, ValueError, RuntimeError) as error:
        assert all(word in str(error) for word in words), error
    else:
        raise AssertionError(f"no failure with {words}")


def write():
    libraries = mapped("libhdf5")
    assert not h5py.h5z.filter_avail(50000)
    assert all(h5py.h5z.filter_avail(i) for i in FILTERS.values())
    assert cores() == 0, "a search loaded the core"
    round_trip("all.h5", FILTERS)
    assert cores() == 1 and mapped("libhdf5") == libraries
    with h5py.File("all.h5", "r") as file:
        assert file["delta"].id.get_create_plist().get_filter(0)[2] == (4, 0), "Setup did not run"
    with h5py.File("plain.h5", "w") as file:
        for name in FILTERS:
            file[name] = DATA


def read(path):
    check(path, FILTERS)
    assert cores() == 1


def read_with_c_filters(path):
    import hdf5plugin

    hdf5plugin.register(force=True)
    check(path, {name: i for name, i in FILTERS.items() if name not in ("delta", "lzf")})
    assert cores() == 0


def params(path, name):
    with h5py.File(path, "r") as file:
        print(*file[name].id.get_create_plist().get_filter(0)[2])


def write_faulty():
    with h5py.File("faulty.h5", "w") as file:
        for mode, name in enumerate(["error", "panic", "fault"]):
            create(file, name, FAULTY, (mode,))
        fails(lambda: create(file, "float", FAULTY, (0,), DATA.astype("f4")), "no room for float32")
        fails(lambda: create(file, "readonly", READ_ONLY), "encod")


def failures():
    write_faulty()
    with h5py.File("faulty.h5", "r") as file:
        fails(lambda: file["error"][:], "faulty", "100%s of the caf")
        fails(lambda: file["panic"][:], "out of cheese")
        fails(lambda: file["fault"][:], "nil pointer dereference")
    round_trip("after.h5", {"busy": BUSY})
    assert not h5py.h5z.filter_avail(LATE), "the plugin called H5Zregister"


def work(number):
    check("parent.h5", FILTERS)
    round_trip(f"worker{number}.h5", {"busy": BUSY})
    with h5py.File("faulty.h5", "r") as file:
        fails(lambda: file["fault"][:], "nil pointer dereference")
    return cores()


def fork():
    round_trip("parent.h5", {**FILTERS, "busy": BUSY})
    write_faulty()
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert pool.map(work, range(8)) == [2] * 8
    assert work("parent") == 1


def generations():
    """Each child closes its descriptors, as a daemon does, and forks in its turn."""
    for generation in range(1, 1000):
        try:
            round_trip("chain.h5", {"zstd": FILTERS["zstd"]})
        except (OSError, ValueError) as error:
            print(f"generation {generation}: {error}", flush=True)
            os._exit(0)
        assert cores() == generation
        if os.fork():
            os._exit(1 if os.wait()[1] else 0)
        os.closerange(3, 64)


class Library:
    """A libhdf5 that is private, as those in Python's wheels are."""

    def __init__(self, path):
        self.c = ctypes.CDLL(path, ctypes.RTLD_LOCAL)

    def call(self, name, *args, result=ctypes.c_int):
        function = getattr(self.c, name)
        function.restype = result
        value = function(*(ctypes.c_int64(a) if isinstance(a, int) else a for a in args))
        assert value >= 0, name
        return value

    def open(self, name, *args):
        return self.call(name, *args, result=ctypes.c_int64)

    def variable(self, name):
        self.call("H5open")
        return ctypes.c_int64.in_dll(self.c, name).value

    def write(self, path, name, close=True):
        integer = self.variable("H5T_NATIVE_INT32_g")
        plist = self.open("H5Pcreate", self.variable("H5P_CLS_DATASET_CREATE_ID_g"))
        self.call("H5Pset_chunk", plist, 1, (ctypes.c_uint64 * 1)(CHUNK))
        self.call("H5Pset_filter", plist, FILTERS[name], 0, 0, None)
        space = self.open("H5Screate_simple", 1, (ctypes.c_uint64 * 1)(len(DATA)), None)
        file = self.open("H5Fcreate", path.encode(), 2, 0, 0)
        dataset = self.open("H5Dcreate2", file, name.encode(), integer, space, 0, plist, 0)
        self.call("H5Dwrite", dataset, integer, 0, 0, 0, DATA.tobytes())
        if close:
            self.call("H5Dclose", dataset)
            self.call("H5Fclose", file)

    def read(self, path, name):
        file = self.open("H5Fopen", path.encode(), 0, 0)
        dataset = self.open("H5Dopen2", file, name.encode(), 0)
        out = ctypes.create_string_buffer(DATA.nbytes)
        self.call("H5Dread", dataset, self.variable("H5T_NATIVE_INT32_g"), 0, 0, 0, out)
        assert out.raw == DATA.tobytes()
        self.call("H5Dclose", dataset)
        self.call("H5Fclose", file)


def two_libraries(path):
    other = Library(path)
    for name, filter_id in FILTERS.items():
        round_trip("first.h5", {name: filter_id})
        other.read("first.h5", name)
        other.write("second.h5", name)
        check("second.h5", {name: filter_id})
    assert cores() == 2


def reopen(path):
    library = Library(path)
    for _ in range(3):
        library.write("reopen.h5", "delta", close=False)
        assert mapped("libh5filter-")
        library.call("H5close")
        assert not mapped("libh5filter-"), "H5close left the stub loaded"
        library.read("reopen.h5", "delta")
        assert cores() == 1
    library.write("exit.h5", "delta", close=False)  # for libhdf5's exit handler to flush


def read_one(path, name):
    check(path, {name: FILTERS[name]})


def leave_directory():
    assert h5py.h5z.filter_avail(FILTERS["zstd"])
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    round_trip("moved.h5", {"zstd": FILTERS["zstd"]})


def incomplete(word):
    fails(lambda: round_trip("incomplete.h5", {"zstd": FILTERS["zstd"]}), "32015 (zstd)", word, "keep the files")


def signals():
    seen = []
    signal.signal(signal.SIGURG, lambda *_: seen.append("urgent"))
    signal.signal(signal.SIGPIPE, lambda *_: seen.append("pipe"))
    round_trip("signals.h5", {"zstd": FILTERS["zstd"]})
    signal.raise_signal(signal.SIGURG)
    signal.raise_signal(signal.SIGPIPE)
    assert {"urgent", "pipe"} == set(seen), seen


def examples(key):
    """Reads what Go wrote with the two examples, and writes the same through their plugins."""
    field = np.sin(np.arange(4096) / 100) * 50
    bound = struct.unpack("<2I", struct.pack("<d", 0.01))

    def check_examples(path):
        with h5py.File(path, "r") as file:
            assert 0 < np.abs(file["lossy"][:] - field).max() <= 0.01
            assert np.array_equal(file["secret"][:], DATA)
            assert DATA[:16].tobytes() not in file["secret"].id.read_direct_chunk((0,))[1]

    with h5py.File("go.h5", "r") as file:
        fails(lambda: file["secret"][:], "H5_KEY_7")
    os.environ["H5_KEY_7"] = key
    check_examples("go.h5")

    with h5py.File("python.h5", "w") as file:
        lossy = dict(data=field, compression=QUANTISE, compression_opts=bound)
        fails(lambda: file.create_dataset("lossy", shuffle=True, **lossy), "first stage")
        file.create_dataset("lossy", **lossy)
        fails(lambda: file.create_dataset("secret", data=DATA, compression=ENCRYPT, compression_opts=(7,)), "mandatory")
        dcpl = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        dcpl.set_filter(ENCRYPT, h5py.h5z.FLAG_MANDATORY, (7,))
        file.create_dataset("secret", data=DATA, chunks=True, dcpl=dcpl)
    check_examples("python.h5")


def environment():
    with h5py.File("environment.h5", "w") as file:
        for value in ["first", "2nd=x", ""]:
            os.environ["TRIAL"] = value
            fails(lambda: create(file, "d", ENVIRONMENT), f"at init <first>, now <{value}> true")
        del os.environ["TRIAL"]
        fails(lambda: create(file, "d", ENVIRONMENT), "now <> false")


def large_blocks():
    """A block far larger than any chunk is still mapped by itself, and so goes back to the kernel."""
    chunk = np.zeros(2 << 20, "u1")
    with h5py.File("large.h5", "w") as file:
        file.create_dataset("d", data=chunk, chunks=chunk.shape, compression=FILTERS["lz4"])
    assert cores() == 1
    libc = ctypes.CDLL(None)
    libc.malloc.restype = ctypes.c_void_p
    # Several, since the heap may have room for one.
    blocks = [libc.malloc(7 << 20) for _ in range(4)]
    is_mapped = 2  # a bit of the word before a block
    assert ctypes.c_size_t.from_address(blocks[-1] - 8).value & is_mapped


globals()[sys.argv[1]](*sys.argv[2:])
