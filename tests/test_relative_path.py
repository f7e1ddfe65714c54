import ntpath
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from semverguard import files


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        (r"D:\work\lib\api\golden", "api/golden"),
        (r"d:\work\policy.yaml", "../policy.yaml"),
        (r"C:\Temp\golden", "C:/Temp/golden"),
        (r"\\server\share\golden", "//server/share/golden"),
    ],
)
def test_a_path_on_another_drive_stays_absolute(monkeypatch, path, shown):
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, fspath=os.fspath))
    assert files.relative_path(path, r"D:\work\lib") == shown


def test_it_starts_at_the_current_folder():
    assert files.relative_path(Path.cwd() / "a" / "b") == "a/b"
