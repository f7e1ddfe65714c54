import pytest

from tests.index import serving
from tests.support import pyproject, run


@pytest.fixture
def index(monkeypatch, repo):
    repo.commit({"lib/__init__.py": "def f(): ..."} | pyproject("1.1.1"))
    with serving(monkeypatch) as server:
        yield server


def test_pypi_is_the_newest_usable_release_that_is_not_above(index, repo):
    index.publish("1.0.0", "def f(): ...\ndef g(): ...")
    index.publish("1.1.0", "def f(): ...", 'data-yanked=""')
    index.publish("1.1.1rc1", "def f(): ...")
    index.publish("2.0.0", "def f(): ...")
    report = repo.run("check", "--from", "pypi", "--format", "json").json
    assert (report["from"]["ref"], report["verdict"]) == ("lib==1.0.0", "fail")
    assert repo.run("next", "--from", "pypi").out == "3.0.0\n"
    assert "`lib.g()`" in repo.run("changelog", "--from", "pypi").out
    assert all(authorization for _, authorization in index.asked)
    assert sum(path.endswith(".whl") for path, _ in index.asked) == 1
    assert "was yanked" in repo.run("check", "--from", "lib==1.1").out


def test_a_user_asks_what_an_upgrade_breaks(index, tmp_path):
    index.publish("1.0.0", "def g(): ...")
    index.publish("2.0.0", "")
    (app := tmp_path / "app").mkdir()
    (app / "main.py").write_text("from lib import g")
    assert "lib.g" in run(app, "diff", "lib==1.0.0", "pypi").out
    assert run(app, "impact", ".", "--from", "lib==1.0.0", "--to", "pypi").code == 1


def test_what_goes_wrong_is_told_without_the_password(index, repo):
    assert repo.run("check", "--from", "pypi", "--first-release").code == 0
    errors = [repo.run("check", "--from", "pypi").err]
    index.publish("1.0.0", "", digest="0" * 64)
    errors += [repo.run("check", "--from", side).err for side in ("lib==7", "pypi")]
    index.pages = {"/simple/lib/": b'<a href="/lib-1.0.tar.gz?token=secret"></a>'}
    errors.append(repo.run("check", "--from", "pypi", "--first-release").err)
    causes = ["has no release of lib", "It has 1.0.0", "sha256 hash", "404"]
    assert [cause in error for cause, error in zip(causes, errors, strict=True)] == [True] * 4
    assert "secret" not in "".join(errors)


def test_a_ref_wins_and_needs_no_network(index, repo):
    repo.git("tag", "pypi")
    assert (repo.run("diff", "pypi", "HEAD").code, index.asked) == (0, [])
