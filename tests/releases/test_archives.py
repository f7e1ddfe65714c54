import shutil

import pytest

from tests.support import pyproject, run, write

SOURCE = {"lib/__init__.py": "def load(path): ...\n", "lib/extra.py": ""}
BUILT = {"lib/version.py": "number = 1\n", "lib/fast.cpython-311-darwin.so": ""}
METADATA = "Name: lib\nVersion: 1.0.0\n"


@pytest.fixture
def wheel(tmp_path):
    write(tmp_path / "w", SOURCE | BUILT | {"lib-1.0.0.dist-info/METADATA": METADATA})
    return shutil.move(
        shutil.make_archive(tmp_path / "w", "zip", tmp_path / "w"), tmp_path / "l.whl"
    )


def test_a_wheel_is_a_baseline_and_what_its_build_made_is_not_removed(repo, wheel):
    source = {"src/lib/__init__.py": SOURCE["lib/__init__.py"], ".gitignore": "version.py"}
    repo.commit(source | pyproject("1.1.0"))
    report = repo.run("check", "--from", wheel, "--format", "json").json
    assert (report["from"]["version"], report["next_version"]) == ("1.0.0", "2.0.0")
    assert [change["symbol"] for change in report["changes"]] == ["lib.extra"]
    assert report["warnings"][0].startswith("did not compare lib.fast, lib.version, which a build")


def test_an_sdist_and_its_wheel_need_no_repository(tmp_path, wheel):
    files = {f"src/{path}": text for path, text in (SOURCE | BUILT).items()}
    write(tmp_path / "s/lib-1.0.0", files | {"PKG-INFO": METADATA, "tests/test_a.py": ""})
    sdist = shutil.make_archive(tmp_path / "lib-1.0.0", "gztar", tmp_path / "s")
    result = run(tmp_path, "diff", sdist, wheel)
    assert (result.code, result.out.splitlines()[-1]) == (0, "No API changes.")
