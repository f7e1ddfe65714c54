import logging

import pytest
from packaging.tags import sys_tags

from semverguard.releases.index_settings import pip_options
from tests.index import serving
from tests.support import pyproject, run, write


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
    causes = ["no release of lib", "It has 1.0.0", "sha256 hash", "404"]
    assert [cause in error for cause, error in zip(causes, errors, strict=True)] == [True] * 4
    assert "secret" not in "".join(errors)


@pytest.mark.parametrize("order", [1, -1])
def test_confirm_takes_the_wheel_that_pip_would(index, repo, order):
    best = str(next(sys_tags()))
    index.publish("1.0.0", "def fast(): ...", tag=best)
    for code, tag in [("def fast(): ...", best), ("", "py3-none-any")][::order]:
        index.publish("1.0.1", code, tag=tag)
    report = repo.run("diff", "lib==1.0.0", "lib==1.0.1", "--confirm", "--format", "json").json
    assert report["changes"] == []


def test_a_ref_wins_and_needs_no_network(index, repo):
    repo.git("tag", "pypi")
    assert (repo.run("diff", "pypi", "HEAD").code, index.asked) == (0, [])


ONE, BOTH = "def f(): ...", "def f(): ...\ndef g(): ..."


def baseline(repo, side="pypi"):
    result = repo.run("check", "--from", side, "--format", "json")
    return result.json["from"]["ref"], [change["symbol"] for change in result.json["changes"]]


def with_uv(text):
    return {"pyproject.toml": pyproject("1.1.1")["pyproject.toml"] + text}


@pytest.mark.parametrize(
    ("variables", "files"),
    [
        ({"PIP_EXTRA_INDEX_URL": "file:///no/such/simple\n URL"}, {}),
        ({"UV_INDEX": "own=URL"}, {}),
        ({"UV_EXTRA_INDEX_URL": "URL/"}, {}),
        ({"UV_DEFAULT_INDEX": "URL"}, {}),
        ({"UV_INDEX_URL": "URL"}, {}),
        ({"PIP_CONFIG_FILE": "p.ini"}, {"p.ini": "\ufeff[install]\r\nextra_index_url =\r\n  URL"}),
        ({"UV_CONFIG_FILE": "other.toml"}, {"other.toml": 'extra-index-url = ["URL"]'}),
        ({"XDG_CONFIG_HOME": "h", "APPDATA": "h"}, {"h/uv/uv.toml": '[[index]]\nurl = "URL"'}),
        ({}, {"uv.toml": '[pip]\nindex-url = "URL"'}),
        ({}, with_uv('[[tool.uv.index]]\nname = "own"\nurl = "URL"\nexplicit = true')),
    ],
)
def test_each_way_to_name_an_index(index, repo, monkeypatch, variables, files):
    index.publish("1.0.0", BOTH, at="/feed@Release")
    url = f"http://{index.host}/feed@Release/simple"
    repo.write({name: text.replace("URL", url) for name, text in files.items()})
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("URL", url))
    assert baseline(repo) == ("lib==1.0.0", ["lib.g"])
    assert all(auth is None for path, auth in index.asked if path.startswith("/feed"))


def test_pips_later_settings_override_the_earlier(tmp_path, monkeypatch):
    user = "[global]\nindex-url = user\ncert = user\ntrusted-host = user"
    site = "[global]\ncert = site\ntrusted-host = site"
    for name in ("pip.conf", "pip.ini"):
        write(tmp_path, {f"pip/{name}": user, f"env/{name}": site})
    for name in ("PIP_CONFIG_FILE", "PIP_INDEX_URL", "PIP_CERT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    monkeypatch.setenv("PIP_TRUSTED_HOST", "variable")
    found = [pip_options()[key][0] for key in ("index-url", "cert", "trusted-host")]
    assert found == ["user", "site", "variable"]


@pytest.mark.parametrize("has_page", [True, False])
@pytest.mark.parametrize("as_url", [True, False])
def test_an_index_in_a_folder(index, repo, tmp_path, monkeypatch, has_page, as_url):
    index.publish("1.0.0", BOTH)
    folder, wheel = tmp_path / "my feed@2", "lib-1.0.0-py3-none-any.whl"
    write(folder, {f"lib/{wheel}": index.pages[f"/files/{wheel}"]})
    write(folder, {"lib/index.html": f'<a href="{wheel}"></a>'} if has_page else {})
    monkeypatch.setenv("PIP_INDEX_URL", folder.as_uri() if as_url else str(folder))
    assert baseline(repo) == ("lib==1.0.0", ["lib.g"])
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "misspelt").as_uri())
    assert repo.run("check", "--from", "pypi", "--first-release").code == 2


@pytest.fixture
def two(index, monkeypatch):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"http://{index.host}/own/simple")
    index.publish("1.0.0", BOTH, at="/own")
    return index


@pytest.mark.parametrize("version", ["0.0.1", "1.0.0", "1.1.0"])
def test_a_namesake_is_refused(two, repo, version):
    two.publish(version, "def other(): ...")
    result = repo.run("check", "--from", "pypi", "--first-release")
    assert (result.code, "namesake" in result.err) == (2, True)
    if version == "1.0.0":
        assert "namesake" in repo.run("check", "--from", "lib==1.0.0").err
    else:
        assert baseline(repo, "lib==1.0.0") == ("lib==1.0.0", ["lib.g"])


def test_a_mirror_or_a_rebuild_is_no_namesake(two, repo):
    two.pages["/simple/lib/"] = two.pages["/own/simple/lib/"]
    two.publish("1.1.0", BOTH)
    assert baseline(repo) == ("lib==1.1.0", ["lib.g"])
    two.publish("1.0.0", BOTH)
    two.pages["/simple/lib/"] = b'<a href="/files/lib-1.0.0-py3-none-any.whl"></a>'
    assert baseline(repo) == ("lib==1.0.0", ["lib.g"])


def test_a_pin_chooses_the_index_and_uv_gives_its_credentials(two, repo, monkeypatch):
    two.publish("1.1.0", "def other(): ...")
    own = f'[[tool.uv.index]]\nname = "my-own"\nurl = "http://{two.host}/own/simple"\n'
    repo.write(with_uv(own + '[tool.uv.sources]\nLib = { index = "my-own" }'))
    monkeypatch.setenv("UV_INDEX_MY_OWN_USERNAME", "a")
    monkeypatch.setenv("UV_INDEX_MY_OWN_PASSWORD", "b/ c")
    assert baseline(repo) == ("lib==1.0.0", ["lib.g"])
    assert {auth for _, auth in two.asked} == {"Basic YTpiLyBj"}


def test_a_token_may_stand_in_the_place_of_a_user(index, repo, monkeypatch):
    index.publish("1.0.0", BOTH)
    monkeypatch.setenv("PIP_INDEX_URL", f"http://tok@{index.host}/simple")
    assert baseline(repo)[0] == "lib==1.0.0"
    assert {auth for _, auth in index.asked} == {"Basic dG9rOg=="}


def test_the_index_that_takes_the_uploads_says_which_project_is_meant(index, repo):
    index.publish("0.0.1", "def other(): ...")
    own = f'[[tool.uv.index]]\nurl = "http://{index.host}/own/simple"\npublish-url = "up"\n'
    repo.write(with_uv(own))
    assert "may be a namesake" in repo.run("check", "--from", "pypi", "--first-release").err
    index.publish("1.1.0", "def other(): ...")
    index.publish("1.0.0", BOTH, at="/own")
    assert baseline(repo) == ("lib==1.0.0", ["lib.g"])


def test_a_flat_index_beside_the_project(index, repo):
    index.publish("1.0.0", BOTH, at="/own")
    wheel = "lib-1.0.0-py3-none-any.whl"
    repo.write({f"wheels/{wheel}": index.pages[f"/own/files/{wheel}"]})
    repo.write(with_uv('[[tool.uv.index]]\nurl = "wheels"\nformat = "flat"\n'))
    assert baseline(repo) == ("lib==1.0.0", ["lib.g"])


def test_an_index_that_fails_is_not_passed_over(two, repo):
    two.status = 503
    assert "HTTP 503" in repo.run("check", "--from", "pypi").err
    two.status = 403
    own = f'[[tool.uv.index]]\nurl = "http://{two.host}/simple"\nignore-error-codes = [403]\n'
    repo.write(with_uv(own))
    assert baseline(repo)[0] == "lib==1.0.0"


def test_an_uploaded_tag_is_not_its_own_baseline(index, repo):
    index.publish("1.1.0", BOTH)
    index.publish("1.1.1", ONE)
    repo.git("tag", "v1.1.1")
    assert baseline(repo) == ("lib==1.1.0", ["lib.g"])


@pytest.mark.parametrize(
    ("variable", "status"), [("PIP_INDEX_URL", 401), ("PIP_INDEX_URL", 200), ("UV_INDEX", 404)]
)
@pytest.mark.parametrize(
    "url",
    [
        "http://HOST/hush/simple",
        "http://HOST/simple?key=hush",
        "http://hush:hush hush@HOST/simple",
        "http://hush@HOST/hush@1/simple",
        "http://127.0.0.1:hush/hush@HOST/simple",
        "http://me:[hush@HOST/simple",
        "ftp://HOST/hush",
        "file:///hush/simple",
    ],
)
def test_no_secret_is_shown(index, repo, monkeypatch, caplog, variable, status, url):
    index.status = status
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("SEMVERGUARD_DEBUG", "1")
    monkeypatch.setenv(variable, url.replace("HOST", index.host))
    result = repo.run("check", "--from", "pypi")
    assert (result.code, "crashed" in result.err) == (2, False)
    assert "hush" not in result.out + result.err + caplog.text


@pytest.mark.parametrize("file", ["pip.conf", "uv.toml"])
def test_a_broken_settings_file_is_named_but_not_quoted(index, repo, monkeypatch, file):
    repo.write({file: "http://me:hush@127.0.0.1/simple"})
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    monkeypatch.setenv("SEMVERGUARD_DEBUG", "1")
    error = repo.run("check", "--from", "pypi").err
    assert (f"{file}:" in error, "hush" in error) == (True, False)
