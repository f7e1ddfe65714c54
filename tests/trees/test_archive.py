import shutil
from pathlib import Path

import pytest

from semverguard import SemverguardError
from semverguard.trees import archive
from semverguard.trees.folder import FolderTree
from tests.support import write

FILES = {"lib/__init__.py": b"x = 1\n" * 100, "lib/fast.so": b"binary", "PKG-INFO": b"Name: lib"}


def pack(folder, form, files=FILES, top="lib-1.0"):
    write(folder / "content" / top, files)
    return Path(shutil.make_archive(folder / "lib-1.0", form, folder / "content"))


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_sdist_loses_its_top_folder_and_binaries_keep_only_their_names(tmp_path, form):
    tree = archive.ArchiveTree(pack(tmp_path, form))
    assert dict(tree.read_many(tree.paths)) == FILES | {"lib/fast.so": b""}


def test_a_wheel_is_read_as_it_would_be_installed(tmp_path):
    wheel = pack(tmp_path, "zip", {"purelib/lib.py": ""}, top="lib-1.0.data")
    assert list(archive.ArchiveTree(wheel.rename(tmp_path / "lib.WHL")).paths) == ["lib.py"]


def test_a_zipped_package_keeps_its_folder(tmp_path):
    tree = archive.ArchiveTree(pack(tmp_path, "zip", {"__init__.py": ""}, top="lib"))
    assert list(tree.paths) == ["lib/__init__.py"]


@pytest.mark.parametrize("form", ["zip", "gztar", "xztar"])
def test_a_truncated_archive(tmp_path, form):
    path = pack(tmp_path, form)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(SemverguardError, match="not a whole wheel or sdist"):
        archive.ArchiveTree(path)


@pytest.mark.parametrize("limit", ["MAX_KEPT_BYTES", "MAX_ENTRIES", "MAX_UNPACKED_BYTES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 2)
    with pytest.raises(SemverguardError, match="over the limit"):
        archive.ArchiveTree(pack(tmp_path, "gztar"))


def test_a_folder_leaves_out_what_no_archive_would_hold(tmp_path):
    clutter = [".git/a.py", "lib/__pycache__/a.pyc", "env/pyvenv.cfg", "env/lib/a.py"]
    write(tmp_path, FILES | dict.fromkeys(clutter, ""))
    assert set(FolderTree(tmp_path, "here").paths) == set(FILES)
