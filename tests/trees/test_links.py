import pytest

from tests.support import pyproject, run

BOTH, ONE = "def a(): ...\ndef b(): ...\n", "def a(): ...\n"


@pytest.fixture
def linked(repo):
    project = {f"py/{name}": text for name, text in pyproject("1.0.0").items()}
    shared = {"shared/m.py": BOTH, "shared/v1/__init__.py": BOTH, "shared/v2/__init__.py": ONE}
    repo.write(project | shared | {"py/lib/__init__.py": ""})
    (repo.path / "shared/current").symlink_to("v1")
    (repo.path / "py/lib/m.py").symlink_to("../../shared/m.py")
    (repo.path / "py/lib/parts").symlink_to("../../shared/current")
    repo.commit({}, "v1.0.0")
    return repo


def changed(folder):
    report = run(folder / "py", "check", "--format", "json").json
    assert report["from"]["ref"] == "v1.0.0"
    return [change["symbol"] for change in report["changes"]]


@pytest.mark.parametrize(
    ("edit", "symbol"),
    [
        ({"shared/m.py": ONE}, "lib.m.b"),
        ({"shared/v1/__init__.py": ONE}, "lib.parts.b"),
        ({"shared/v1/new.py": ONE}, "lib.parts.new"),
    ],
)
def test_an_edit_to_a_target_outside_the_project_counts(linked, edit, symbol):
    linked.write(edit)
    assert changed(linked.path) == [symbol]


def test_a_link_on_the_way_is_turned(linked):
    (linked.path / "shared/current").unlink()
    (linked.path / "shared/current").symlink_to("v2")
    assert changed(linked.path) == ["lib.parts.b"]


def test_an_edit_to_what_no_link_shows_does_not_count(linked):
    linked.write({"shared/v2/__init__.py": ""})
    assert "first release" in run(linked.path / "py", "check").out


def test_links_that_are_checked_out_as_files(linked, tmp_path):
    clone = tmp_path / "clone"
    linked.git("clone", "-q", "-c", "core.symlinks=false", ".", clone)
    assert not (clone / "py/lib/parts").is_symlink()
    (clone / "shared/m.py").write_text(ONE)
    assert changed(clone) == ["lib.m.b"]


def test_a_target_that_a_sparse_checkout_leaves_out(linked):
    linked.git("sparse-checkout", "set", "py")
    linked.write({"py/lib/__init__.py": ONE})
    assert changed(linked.path) == ["lib.a"]
