"""Compare HDF5 files with their repacked copies, through h5py and the C filters.

usage: compare.py ORIGINAL COPY [ORIGINAL COPY ...]

It prints a line for each dataset whose original h5py cannot read, and fails at the
first difference in anything but the way that datasets are stored.
"""
import sys

import h5py
import hdf5plugin
import numpy as np
from h5py import h5, h5a, h5d, h5l, h5o, h5r, h5s, h5t

hdf5plugin.register(force=True)


def address(object_id):
    return h5o.get_info(object_id).addr


def same(what, a, b):
    assert a == b, f"{what}: {a!r} became {b!r}"


def selection(space):
    kind = space.get_select_type()
    if kind == h5s.SEL_POINTS:
        return space.get_select_elem_pointlist().tolist()
    if kind != h5s.SEL_HYPERSLABS:
        return kind
    if space.is_regular_hyperslab():
        return space.get_regular_hyperslab()
    return space.get_select_hyper_blocklist().tolist()


def extent(space):
    return space.get_simple_extent_type(), space.get_simple_extent_dims(), space.get_simple_extent_dims(True)


def link_names(group):
    tracked = group.get_create_plist().get_link_creation_order()
    names = []
    group.links.iterate(names.append, idx_type=h5.INDEX_CRT_ORDER if tracked else h5.INDEX_NAME)
    return tracked, names


def attribute_names(object_id):
    tracked = object_id.get_create_plist().get_attr_creation_order()
    names = []
    h5a.iterate(object_id, names.append, index_type=h5.INDEX_CRT_ORDER if tracked else h5.INDEX_NAME)
    return tracked, names


def mappings(plist):
    return [
        (plist.get_virtual_filename(i), plist.get_virtual_dsetname(i),
         selection(plist.get_virtual_vspace(i)), selection(plist.get_virtual_srcspace(i)))
        for i in range(plist.get_virtual_count())
    ]


def chunk_offsets(dataset):
    offsets = set()
    dataset.chunk_iter(lambda chunk: offsets.add(chunk.chunk_offset))
    return offsets


def has_objects(datatype):
    """Whether elements hold references or variable-length data."""
    kind = datatype.get_class()
    if kind == h5t.COMPOUND:
        return any(has_objects(datatype.get_member_type(i)) for i in range(datatype.get_nmembers()))
    if kind == h5t.ARRAY:
        return has_objects(datatype.get_super())
    return kind in (h5t.VLEN, h5t.REFERENCE) or kind == h5t.STRING and datatype.is_variable_str()


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new
        self.pairs = {}  # the address of each object's copy
        self.taken = set()

    def objects(self, path, a, b):
        if address(a) in self.pairs:
            same(f"{path}: the object", self.pairs[address(a)], address(b))
            return
        assert address(b) not in self.taken, f"{path}: two objects became one"
        self.pairs[address(a)] = address(b)
        self.taken.add(address(b))
        same(f"{path}: the kind", type(a), type(b))
        if isinstance(a, h5py.h5g.GroupID):
            self.groups(path, a, b)
        elif isinstance(a, h5d.DatasetID):
            self.datasets(path, a, b)
        else:
            assert a.equal(b), f"{path}: the type differs"
        self.attributes(path, a, b)

    def groups(self, path, a, b):
        same(f"{path}: the links", link_names(a), link_names(b))
        for name in link_names(a)[1]:
            child = f"{path}/{name.decode(errors='replace')}"
            old, new = a.links.get_info(name), b.links.get_info(name)
            same(f"{child}: the link", (old.type, old.cset), (new.type, new.cset))
            if old.type != h5l.TYPE_HARD:
                same(f"{child}: the target", a.links.get_val(name), b.links.get_val(name))
                continue
            same(f"{child}: the comment", a.get_comment(name), b.get_comment(name))
            self.objects(child, h5o.open(a, name), h5o.open(b, name))

    def types(self, path, a, b):
        assert a.equal(b), f"{path}: the type differs"
        same(f"{path}: committed", a.committed(), b.committed())
        if a.committed():
            self.objects(path + " (type)", a, b)

    def attributes(self, path, a, b):
        same(f"{path}: the attributes", attribute_names(a), attribute_names(b))
        for name in attribute_names(a)[1]:
            what = f"{path}@{name!r}"
            old, new = h5a.open(a, name), h5a.open(b, name)
            self.types(what, old.get_type(), new.get_type())
            same(f"{what}: the shape", extent(old.get_space()), extent(new.get_space()))
            same(f"{what}: the name's character set", h5a.get_info(old).cset, h5a.get_info(new).cset)
            if old.shape is not None:
                self.values(what, read_attribute(old), read_attribute(new))

    def datasets(self, path, a, b):
        self.types(path, a.get_type(), b.get_type())
        old, new = a.get_create_plist(), b.get_create_plist()
        if old.get_layout() == h5d.VIRTUAL:
            same(f"{path}: the mappings", mappings(old), mappings(new))
            return
        same(f"{path}: the shape", extent(a.get_space()), extent(b.get_space()))
        externals = [[p.get_external(i) for i in range(p.get_external_count())] for p in (old, new)]
        same(f"{path}: the external files", *externals)
        same(f"{path}: the fill", *[(p.fill_value_defined(), p.get_fill_time()) for p in (old, new)])
        if old.fill_value_defined() == h5d.FILL_VALUE_USER_DEFINED and a.get_type().get_class() != h5t.VLEN:
            self.values(f"{path}: the fill value", *[np.asarray(h5py.Dataset(d).fillvalue) for d in (a, b)])
        if externals[0] or a.shape is None:
            return
        same(f"{path}: whether anything is stored", a.get_storage_size() > 0, b.get_storage_size() > 0)
        boxes = [((0,) * len(a.shape), a.shape)]
        if old.get_layout() == h5d.CHUNKED:
            if old.get_chunk() == new.get_chunk():
                same(f"{path}: the written chunks", chunk_offsets(a), chunk_offsets(b))
            if np.prod(a.shape, dtype=float) > 1e8:
                boxes = [(at, p.get_chunk()) for d, p in ((a, old), (b, new)) for at in chunk_offsets(d)]
        for start, count in boxes if a.get_storage_size() else []:
            try:
                want = read_dataset(a, start, count)
            except OSError:
                print("unreadable:", self.old.filename, path)
                return
            self.values(path, want, read_dataset(b, start, count))

    def values(self, what, a, b):
        same(f"{what}: the kind of value", type(a), type(b))
        if isinstance(a, h5r.Reference):
            self.references(what, a, b)
        elif not isinstance(a, (np.ndarray, np.void)):
            same(what, a, b)
        elif a.dtype.names and a.dtype.hasobject:
            for name in a.dtype.names:
                self.values(what, np.asarray(a[name]), np.asarray(b[name]))
        elif a.dtype.hasobject:
            same(f"{what}: the shape", a.shape, b.shape)
            for x, y in zip(a.flat, b.flat):
                self.values(what, x, y)
        else:
            assert a.shape == b.shape and a.tobytes() == b.tobytes(), f"{what}: the values differ"

    def references(self, what, a, b):
        same(f"{what}: whether a reference is null", bool(a), bool(b))
        if not a:
            return
        self.objects(what + " (target)", h5r.dereference(a, self.old.id), h5r.dereference(b, self.new.id))
        if isinstance(a, h5r.RegionReference):
            same(f"{what}: the region", selection(h5r.get_region(a, self.old.id)), selection(h5r.get_region(b, self.new.id)))


def buffer_for(object_id, shape):
    """Returns an array and its HDF5 type. Plain elements stay the file's own bytes."""
    datatype = object_id.get_type()
    if has_objects(datatype):
        return np.zeros(shape, object_id.dtype), h5t.py_create(object_id.dtype)
    return np.zeros(shape, f"V{datatype.get_size()}"), datatype


def read_attribute(attribute):
    data, datatype = buffer_for(attribute, attribute.shape)
    if data.size:
        attribute.read(data, mtype=datatype)
    return data


def read_dataset(dataset, start, count):
    count = tuple(min(n, size - at) for at, n, size in zip(start, count, dataset.shape))
    data, datatype = buffer_for(dataset, count)
    space = dataset.get_space()
    if count:
        space.select_hyperslab(start, count)
    dataset.read(h5s.create_simple(count) if count else h5s.ALL, space, data, mtype=datatype)
    return data


def front(file):
    """Returns the user block, and the version of the superblock after it."""
    with open(file.filename, "rb") as raw:
        return raw.read(file.userblock_size), raw.read(9)[8]


def compare(old_path, new_path):
    with h5py.File(old_path) as old, h5py.File(new_path) as new:
        same("the user block and the superblock's version", front(old), front(new))
        Comparison(old, new).objects("", h5o.open(old.id, b"/"), h5o.open(new.id, b"/"))


if __name__ == "__main__":
    for pair in zip(sys.argv[1::2], sys.argv[2::2]):
        try:
            compare(*pair)
        except Exception as error:
            error.add_note(f"in {pair}")
            raise
