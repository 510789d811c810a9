"""Publishing keeps other people's files, and leaves one whole site whatever stops it."""

import errno
import itertools
import os
import shutil
import sys

import pytest

from proofnotes.building import output_folder
from proofnotes.building.output_folder import publish
from proofnotes.errors import ProofnotesError, SetupError
from proofnotes.publishing.contents import MANIFEST
from tests.building.courses import contents, write

OLD = {"index.html": b"old", "gone/page.html": b"gone", "libs/same.js": b"same"}
NEW = {"index.html": b"new", "added/page.html": b"added", "libs/same.js": b"same"}
THEIRS = {"CNAME": b"notes.example", "libs/theirs.js": b"theirs", ".git/HEAD": b"ref"}


@pytest.fixture
def site(tmp_path):
    folder = write(tmp_path / "site", {name: data.decode() for name, data in THEIRS.items()})
    publish(OLD, folder)
    return folder


def published(folder):
    return {name: data for name, data in contents(folder).items() if name != MANIFEST}


@pytest.mark.parametrize("can_exchange", [True, False])
def test_our_old_files_leave_and_all_others_stay(site, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(output_folder, "_exchange", lambda *folders: False)
    (site / "empty").mkdir()
    (site / "link").symlink_to("nowhere")
    untouched = (site / "libs/same.js").stat().st_mtime_ns
    publish(NEW, site)
    assert published(site) == NEW | THEIRS
    assert sorted(os.listdir(site.parent)) == ["site"]  # noqa: PTH208
    assert (site / "empty").is_dir() and (site / "link").is_symlink()
    assert not (site / "gone").exists()
    assert (site / "libs/same.js").stat().st_mtime_ns == untouched


@pytest.mark.parametrize("name", ["CNAME", "CNAME/inside.html", ".git", "linked/page.html"])
def test_a_file_that_we_did_not_make_is_never_overwritten(site, tmp_path, name):
    (site / "linked").symlink_to(write(tmp_path / "elsewhere", {"page.html": "theirs"}))
    before = contents(tmp_path)
    with pytest.raises(SetupError, match="did not make"):
        publish(NEW | {name: b"ours"}, site)
    assert contents(tmp_path) == before


def test_no_name_reaches_outside_the_folder(site, tmp_path):
    write(tmp_path, {"precious": "kept", f"site/{MANIFEST}": '["../precious", "index.html"]'})
    publish(NEW, site)
    with pytest.raises(ProofnotesError, match="outside"):
        publish({"../precious": b"lost"}, site)
    assert (tmp_path / "precious").read_text() == "kept"


def test_a_file_saved_into_the_site_while_it_is_replaced_is_kept(site, monkeypatch):
    swap = output_folder._swap
    monkeypatch.setattr(output_folder, "_swap", lambda *a: (write(site, {"late": "!"}), swap(*a)))
    publish(NEW, site)
    assert published(site) == NEW | THEIRS | {"late": b"!"}


def full_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("fault", [lambda: os._exit(9), full_disk], ids=["killed", "full disk"])
def test_a_fault_at_any_file_operation_leaves_one_whole_site(site, tmp_path, fault):
    for step in itertools.count():
        folder = shutil.copytree(site, tmp_path / str(step) / "site")
        if finished := _publish_in_a_child(folder, step, fault):
            break
        assert published(folder) in (OLD | THEIRS, NEW | THEIRS)
        publish(NEW, folder)
        assert published(folder) == NEW | THEIRS
        assert list(folder.parent.iterdir()) == [folder]
    assert finished and step > 10


def _publish_in_a_child(folder, step, fault):
    """Whether it got to the end before its file operation number `step`, where the fault comes."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    count = itertools.count()

    def hook(event, arguments):
        writes = event == "open" and arguments[2] & os.O_WRONLY
        changes = event in ("os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir")
        if (writes or changes) and next(count) == step:
            fault()

    sys.addaudithook(hook)
    try:
        publish(NEW, folder)
    finally:
        os._exit(next(count) > step)


def test_a_mount_point_is_refused_with_a_way_out(site, monkeypatch):
    monkeypatch.setattr(os.path, "ismount", lambda path: path == site)
    with pytest.raises(SetupError, match="a folder inside it"):
        publish(NEW, site)
    assert published(site) == OLD | THEIRS
