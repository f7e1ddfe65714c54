import pytest

from tests.support import Repo, pyproject

BOTH, ONE = "def a(): ...\ndef b(): ...\n", "def a(): ...\n"


def released(repo, tmp_path, place="lib/core", files=None):
    """Gives the submodule, as it is checked out."""
    origin = Repo(tmp_path / "origin")
    origin.commit({"__init__.py": BOTH, "part.py": BOTH})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.path, place)
    repo.commit(pyproject("1.0.0") | {"lib/__init__.py": ONE} | (files or {}), "v1.0.0")
    return Repo(repo.path / place)


def changes(repo, *options):
    report = repo.run("check", "--format", "json", *options).json
    assert report["from"]["ref"] == "v1.0.0"
    return {(change["rule"], change["symbol"]) for change in report["changes"]}


@pytest.mark.parametrize("commits", [0, 1, 2])
def test_one_that_is_checked_out_is_read(repo, tmp_path, commits):
    inner = released(repo, tmp_path)
    inner.write({"part.py": ONE})
    for each in (inner, repo)[:commits]:
        each.commit()
    assert changes(repo) == {("member-removed", "lib.core.part.b")}


def test_it_is_imported_too(repo, tmp_path):
    inner = released(repo, tmp_path, files={"lib/__init__.py": "from .core import part"})
    inner.commit({"part.py": BOTH + "1 / 0"})
    repo.commit()
    assert ("import-broken", "lib") in changes(repo, "--confirm")


def test_a_hooks_variables_do_not_reach_it(repo, tmp_path, monkeypatch):
    released(repo, tmp_path).write({"part.py": ONE})
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))
    assert changes(repo) == {("member-removed", "lib.core.part.b")}


@pytest.mark.parametrize(("place", "symbol"), [("lib/core", "lib.core"), ("lib/_core", "lib")])
@pytest.mark.parametrize("is_edited", [False, True])
def test_one_that_is_not_at_hand_is_a_doubt_once_it_moves(repo, tmp_path, place, symbol, is_edited):
    inner = released(repo, tmp_path, place)
    repo.commit(pyproject("1.0.1"), "v1.0.1")
    inner.commit({"part.py": ONE})
    repo.commit(pyproject("1.0.2"))
    repo.git("submodule", "deinit", "-f", place)
    repo.write({"lib/__init__.py": ONE + "\n"} if is_edited else {})
    assert changes(repo, "--to", "v1.0.1") == set()
    assert changes(repo, "--from", "v1.0.0") == {("unverifiable", symbol)}


def test_nothing_is_concluded_where_one_commit_is_lacking(repo, tmp_path):
    released(repo, tmp_path, files={"lib/__init__.py": "from .core.part import a"})
    repo.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib/core")
    repo.git("commit", "-qm", "Move it")
    assert changes(repo, "--to", "HEAD") >= {("unverifiable", "lib.core")}
    for sides in (("v1.0.0", "HEAD"), ("HEAD", "v1.0.0")):
        report = repo.run("diff", *sides, "--format", "json").json
        assert {change["rule"] for change in report["changes"]} == {"unverifiable"}


def test_one_that_does_not_ship_is_no_doubt(repo, tmp_path):
    released(repo, tmp_path, "docs/theme").commit({"part.py": ONE})
    repo.commit()
    repo.git("submodule", "deinit", "-f", "docs/theme")
    assert changes(repo) == set()


def test_a_link_into_one(repo, tmp_path):
    (repo.path / "lib").mkdir()
    (repo.path / "lib/part.py").symlink_to("../vendor/core/part.py")
    inner = released(repo, tmp_path, "vendor/core")
    inner.commit({"part.py": ONE})
    assert changes(repo) == {("member-removed", "lib.part.b")}
    repo.commit()
    assert changes(repo) == {("member-removed", "lib.part.b")}
    repo.git("submodule", "deinit", "-f", "vendor/core")
    assert changes(repo) == {("unverifiable", "lib.part")}


def test_one_that_a_compiled_module_may_be_made_from(repo, tmp_path):
    build = {"setup.py": "setup(ext_modules=[Extension('lib.tree', ['vendor/core/tree.c'])])"}
    released(repo, tmp_path, "vendor/core", build).commit({"tree.c": ""})
    repo.commit()
    repo.git("submodule", "deinit", "-f", "vendor/core")
    assert changes(repo) == {("unverifiable", "lib.tree")}
