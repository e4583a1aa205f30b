package h5io_test

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/h5filter/h5go/h5filter/h5io"
	. "github.com/h5filter/h5go/internal/test/h5test"
	"github.com/h5filter/h5go/internal/test/testenv"
)

func TestGroups(t *testing.T) {
	file, path := newFile(t)
	group, err := h5io.CreateGroup(file, "entry/données")
	OK(t, err)
	ds := createIn[int8](t, group, h5io.Layout{})

	_, err = h5io.CreateGroup(file, "entry")
	Fails(t, err, fs.ErrExist)
	_, err = h5io.CreateGroup(file, "")
	Fails(t, err, nil, "empty")
	_, err = h5io.OpenGroup(file, "entry/absent/below")
	Fails(t, err, fs.ErrNotExist, "no such group")
	_, err = h5io.OpenGroup(group, "d")
	Fails(t, err, nil, "not a group")
	_, err = h5io.OpenGroup(group, "d/below")
	Fails(t, err, fs.ErrNotExist)
	_, err = h5io.OpenGroup(ds, "below")
	Fails(t, err, nil, "not a file or group")

	top := groupIn(t, group, "/")
	OK(t, group.Close())
	OK(t, group.Close())
	holds(t, ds, []int8{0})
	_, err = h5io.Members(group)
	Fails(t, err, nil, "closed")

	OK(t, file.Close())
	if top.ID() != -1 || ds.ID() != -1 {
		t.Error("what was opened through a group has outlived its file")
	}
	file, err = h5io.Open(path)
	OK(t, err)
	defer file.Close()
	datasetIn(t, groupIn(t, file, "entry"), "données/d")
	_, err = h5io.CreateGroup(file, "new")
	Fails(t, err, nil, "read-only")
}

const checkLinksInPython = `
import sys, h5py
g = h5py.File(sys.argv[1])["g"]
assert g["hard"] == g["soft"] == g["/d"] and g["external é"][()] == 7
assert isinstance(g.get("hard", getlink=True), h5py.HardLink) and g.get("soft", getlink=True).path == "/d"
`

func TestLinks(t *testing.T) {
	other, otherPath := newFile(t)
	OK(t, h5io.Write(t.Context(), createIn[int8](t, other, h5io.Layout{}), []int8{7}))
	OK(t, other.Close())
	path := filepath.Join(filepath.Dir(otherPath), "links.h5")
	file, err := h5io.Create(path)
	OK(t, err)
	defer file.Close()
	foreign, otherName := ID(file.ID()), filepath.Base(otherPath)
	OK(t, h5io.Write(t.Context(), createIn[int8](t, file, h5io.Layout{}), []int8{1}))

	OK(t, h5io.CreateHardLink(foreign, "g/hard", "d"))
	OK(t, h5io.CreateHardLink(file, "g/loop", "/g"))
	OK(t, h5io.CreateSoftLink(file, "g/soft", "/d"))
	OK(t, h5io.CreateSoftLink(file, "g/dangling", "no/where"))
	OK(t, h5io.CreateExternalLink(file, "g/external é", otherName, "/d"))
	OK(t, h5io.CreateExternalLink(file, "g/no file", "absent.h5", "/d"))
	OK(t, h5io.CreateExternalLink(file, "g/no object", otherName, "/absent"))
	named := New(t, "H5Tcopy", Global("H5T_STD_I8LE_g"))
	Must(t, "H5Tcommit2", file, "g/type", named, 0, 0, 0)
	Must(t, "H5Tclose", named)
	Fails(t, h5io.CreateSoftLink(file, "g/dangling", "/d"), fs.ErrExist)
	Fails(t, h5io.CreateHardLink(file, "h/hard", "absent"), fs.ErrNotExist)
	Fails(t, h5io.CreateSoftLink(file, "h/soft", ""), nil, "empty")

	members, err := h5io.Members(foreign)
	OK(t, err)
	Equal(t, members, []h5io.Member{{Name: "d", Kind: h5io.DatasetMember}, {Name: "g", Kind: h5io.GroupMember}})
	group := groupIn(t, file, "g")
	members, err = h5io.Members(group)
	OK(t, err)
	Equal(t, members, []h5io.Member{
		{Name: "dangling", Kind: h5io.SoftLink, Target: "no/where"},
		{Name: "external é", Kind: h5io.ExternalLink, Target: "/d", File: otherName},
		{Name: "hard", Kind: h5io.DatasetMember},
		{Name: "loop", Kind: h5io.GroupMember},
		{Name: "no file", Kind: h5io.ExternalLink, Target: "/d", File: "absent.h5"},
		{Name: "no object", Kind: h5io.ExternalLink, Target: "/absent", File: otherName},
		{Name: "soft", Kind: h5io.SoftLink, Target: "/d"},
		{Name: "type", Kind: h5io.OtherMember},
	})

	holds(t, datasetIn(t, group, "loop/soft"), []int8{1})
	holds(t, datasetIn(t, group, "external é"), []int8{7})
	for _, name := range []string{"dangling", "dangling/below", "no file", "no file/below", "no object"} {
		_, err = h5io.OpenDataset(group, name)
		Fails(t, err, fs.ErrNotExist)
		_, err = h5io.OpenGroup(group, name)
		Fails(t, err, fs.ErrNotExist)
	}
	OK(t, file.Close())
	check := testenv.Peer(t, "-c", checkLinksInPython, path)
	testenv.Run(t, check)
}
