import pytest

from tests.support import Repo, golden, pyproject, run, write

SOURCE = "import os\nclass Store:\n    def get(self, key, *, or_=0): ...\ndef load(path): ...\n"
INIT = "lib/__init__.py"
ROOT, STORE = "api/golden/lib.pbtxt", "api/golden/lib.-store.pbtxt"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMVERGUARD_CACHE_DIR", str(tmp_path / "cache"))
    repo = Repo(tmp_path / "repo")
    repo.write(pyproject("1.0.0") | {INIT: SOURCE})
    return repo


def release(repo, *options):
    done = repo.run("snapshot", *options)
    assert done.code == 0, done.err
    repo.commit({}, "v1.0.0")


def check(repo, *options):
    return repo.run("check", "--from", "v1.0.0", "--proposed", "minor", *options)


def test_writes_once(repo):
    assert repo.run("snapshot").out == "api/golden holds 2 goldens: 2 written, 0 removed.\n"
    assert repo.run("snapshot").out == "api/golden holds 2 goldens: 0 written, 0 removed.\n"
    assert repo.run("snapshot", "--check").code == 0


def test_needs_no_repository(tmp_path):
    write(tmp_path, {INIT: SOURCE})
    assert run(tmp_path, "snapshot", "--no-cache", "--goldens", "out").code == 0
    assert (tmp_path / "out/lib.pbtxt").exists()


def test_check_shows_the_drift_and_writes_nothing(repo):
    release(repo)
    repo.write({INIT: "import os\ndef load(name): ...\nclass Cache: ...\n"})
    done = repo.run("snapshot", "--check")
    assert done.code == 1
    assert f"obsolete: {STORE}" in done.out
    assert "missing: api/golden/lib.-cache.pbtxt" in done.out
    assert r"""+    argspec: "args=[\'name\']""" in done.out
    assert "Run `semverguard snapshot`" in done.out
    assert repo.git("status", "--porcelain", "api") == ""


def test_removes_only_its_own_stale_goldens(repo):
    release(repo)
    repo.write(
        {INIT: "", "api/golden/other.pbtxt": 'path: "other" tf_module {}', "api/golden/BUILD": ""}
    )
    assert repo.run("snapshot").code == 0
    names = {path.name for path in (repo.path / "api/golden").iterdir()}
    assert names == {"BUILD", "lib.pbtxt", "other.pbtxt"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (golden("load path")[ROOT], "not written by semverguard"),
        ("# semverguard golden, format 3\n", "Upgrade"),
    ],
)
def test_never_overwrites_what_it_could_not_have_written(repo, text, message):
    repo.write({ROOT: text})
    done = repo.run("snapshot")
    assert (done.code, message in done.err) == (2, True)
    assert ((repo.path / ROOT).read_text(), (repo.path / STORE).exists()) == (text, False)


def test_mends_a_merge_conflict(repo):
    release(repo)
    clean = (repo.path / ROOT).read_text()
    repo.write({ROOT: f"<<<<<<< HEAD\n{clean}=======\n>>>>>>> other\n"})
    assert (repo.run("snapshot").code, (repo.path / ROOT).read_text()) == (0, clean)


def test_line_ends_and_imports_are_no_drift(repo):
    release(repo)
    crlf = (repo.path / ROOT).read_bytes().replace(b"\n", b"\r\n")
    repo.write({ROOT: b"\xef\xbb\xbf" + crlf, INIT: "import json\n\n\n" + SOURCE})
    assert (repo.run("snapshot", "--check").code, check(repo).code) == (0, 0)
    repo.write({INIT: SOURCE.replace("import os", "")})
    assert (repo.run("snapshot", "--check").code, check(repo).code) == (0, 0)


def test_a_lost_import_is_stale_where_the_goldens_give_the_verdict(repo):
    repo.commit({INIT: None} | golden("load path"), "v1.0.0")
    repo.write({ROOT: None, INIT: "from json import load\n"})
    assert (repo.run("snapshot").code, check(repo).code) == (0, 0)
    repo.write({INIT: ""})
    assert check(repo).code == 2
    assert (repo.run("snapshot").code, check(repo).code) == (0, 1)


@pytest.mark.parametrize("options", [[], ["--inspect"]], ids=" ".join)
@pytest.mark.parametrize("home", ["new", "_new"])
def test_goldens_follow_a_name_that_is_now_only_imported(repo, options, home):
    repo.write({INIT: "", "lib/old.py": SOURCE})
    assert repo.run("snapshot", "--goldens", "before", *options).code == 0
    moved = SOURCE.replace("path", "name").replace("def get", "def put")
    imports = f"from .{home} import Store, load\n"
    repo.write({f"lib/{home}.py": moved, "lib/old.py": imports, "lib/a.py": imports})
    assert repo.run("snapshot", "--goldens", "after", *options).code == 0
    changes = repo.run("diff", "before", "after", "--format", "json").json["changes"]
    assert {(each["symbol"], each["rule"]) for each in changes if each["level"] == "major"} == {
        ("lib.old.Store.get", "member-removed"),
        ("lib.old.load", "parameter-renamed"),
    }


def test_private_changes_are_no_drift(repo):
    repo.write({INIT: "__all__ = []\n" + SOURCE})
    release(repo)
    repo.write({INIT: "__all__ = []\n" + SOURCE.replace("key", "name").replace("path", "file")})
    assert (repo.run("snapshot", "--check").code, check(repo).code) == (0, 0)


def test_a_broken_private_file_blocks_nothing_until_a_public_module_imports_it(repo):
    helper = "from ._broken import Base, f\nclass Helper(Base): ...\n"
    repo.write({"lib/_a.py": helper, "lib/_broken.py": "def ("})
    release(repo)
    assert check(repo).code == 0
    repo.write({"lib/a.py": "__all__ = []\n" + helper})
    done = repo.run("snapshot")
    assert (done.code, done.err.startswith("lib/_broken.py:1: ")) == (2, True)


@pytest.mark.parametrize("options", [[], ["--inspect"]], ids=" ".join)
def test_private_modules_have_no_goldens(repo, options):
    def private(patterns):
        [text] = pyproject("1.0.0").values()
        return {"pyproject.toml": f"{text}[tool.semverguard]\nprivate = {patterns}\n"}

    inner = {INIT: "from .core import load\n", "lib/core.py": SOURCE, "lib/extra.py": ""}
    repo.write(inner | private(["lib.*"]))
    release(repo, *options)
    assert [path.name for path in (repo.path / "api/golden").iterdir()] == ["lib.pbtxt"]
    assert (repo.run("snapshot", "--check").code, check(repo).code) == (0, 0)
    repo.write(private(["lib.extra"]))
    assert (repo.run("snapshot", "--check").code, check(repo).code) == (1, 2)
    assert check(repo, "--to", "v1.0.0").code == 0
    assert (repo.run("snapshot", *options).code, check(repo).code) == (0, 0)


def test_naming_one_package_keeps_the_goldens_of_another(repo):
    repo.write({"second/__init__.py": "x = 1\n"})
    release(repo, "--package", "second")
    done = repo.run("snapshot", "--package", "lib")
    assert ("0 removed" in done.out, "also holds second" in done.err) == (True, True)
    repo.write({"api/golden/second.pbtxt": None})
    assert "holds 2 goldens" in repo.run("snapshot", "--package", "lib").out


def test_letter_case_in_file_names_loses_nothing(repo):
    release(repo)
    (repo.path / ROOT).rename(repo.path / "api/golden/LIB.PBTXT")
    assert repo.run("snapshot").code == 0
    assert {path.name for path in (repo.path / "api/golden").iterdir()} == {
        "lib.pbtxt",
        "lib.-store.pbtxt",
    }
    repo.write({ROOT: None, "api/golden/Lib.pbtxt": golden("load path")[ROOT]})
    assert "Lib.pbtxt: was not written by semverguard" in repo.run("snapshot").err


@pytest.mark.parametrize(
    "options",
    [[], ["--dialect", "tensorflow"], ["--package", "lib"], ["--inspect"], ["--goldens", "spec"]],
    ids=" ".join,
)
def test_the_gate_refuses_stale_goldens(repo, options):
    repo.write({"lib/more.py": "", "second/__init__.py": "x = 1\n"})
    release(repo, *options)
    assert check(repo).code == 0
    repo.write({INIT: SOURCE.replace("def load", "def read")})
    done = check(repo)
    assert done.code == 2
    assert f"Run `{' '.join(['semverguard snapshot', *options])}`" in done.err
    assert repo.run("snapshot", *options).code == 0
    assert check(repo).code == 1


@pytest.mark.parametrize("options", [[], ["--inspect"], None], ids=str)
def test_a_package_without_goldens_is_read_from_its_source(repo, options):
    repo.write({"src/kit/__init__.py": "def spin(): ...\n", "src/lib/__init__.py": "", INIT: None})
    if options is None:  # Another tool's.
        repo.commit(golden(), "v1.0.0")
    else:
        release(repo, "--package", "lib", *options)
    assert check(repo).code == 0
    repo.write({"src/kit/__init__.py": ""})
    done = check(repo)
    assert (done.code, "kit.spin" in done.out) == (1, True)


def test_inspected_goldens_hide_no_broken_import(repo):
    repo.write({"lib/_util.py": "size = 1\n", "lib/tools.py": "from lib._util import size\n"})
    release(repo, "--inspect")
    repo.write({"lib/_util.py": None})
    done = check(repo)
    assert (done.code, "import-broken" in done.out) == (1, True)


def test_check_does_not_call_up_to_date_what_it_did_not_check(repo):
    release(repo, "--inspect")
    assert "has not changed since" in repo.run("snapshot", "--check").out
    assert "up to date" in repo.run("snapshot", "--check", "--inspect").out
    repo.run("snapshot", "--inspect", "--package", "packaging", "--goldens", "other")
    assert "were not checked" in repo.run("snapshot", "--check", "--goldens", "other").out


def test_later_runs_keep_the_dialect_and_packages(repo):
    repo.write({"second/__init__.py": "x = 1\n"})
    release(repo, "--dialect", "tensorflow", "--package", "second")
    assert "0 written, 0 removed" in repo.run("snapshot").out
    assert check(repo).code == 0
    repo.write({"second/__init__.py": ""})
    assert check(repo).code == 2


def test_inspected_goldens_are_checked_without_importing(repo):
    repo.write({INIT: SOURCE + "globals()['MADE'.lower()] = 1\n"})
    release(repo, "--inspect")
    assert 'name: "made"' in (repo.path / ROOT).read_text()
    repo.write({INIT: SOURCE + "globals()['MADE'.lower()] = 1 / 0\n"})
    assert repo.run("snapshot", "--check").code == 0
    assert "ZeroDivisionError" in repo.run("snapshot", "--check", "--inspect").err
    assert "--inspect" in repo.run("snapshot").err
    repo.write({INIT: ""})
    assert repo.run("snapshot", "--check").code == 1


def test_inspection_keeps_what_only_the_source_shows(repo):
    repo.write({INIT: "class Store:\n    def __init__(self):\n        self.size = 0\n"})
    release(repo, "--inspect")
    assert 'name: "size"' in (repo.path / STORE).read_text()


def test_inspects_an_installed_package(repo):
    release(repo, "--inspect", "--package", "packaging")
    assert (repo.path / "api/golden/packaging.version.-version.pbtxt").exists()
    assert check(repo).code == 0


def test_falls_back_on_the_built_copy(repo, tmp_path, monkeypatch):
    source = {INIT: "from ._fast import add\n"}
    repo.write(source)
    write(tmp_path / "site", source | {"lib/_fast.py": "def add(a, b): ...\n"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    done = repo.run("snapshot", "--inspect")
    assert (done.code, "installed copy" in done.err) == (0, True)
    assert 'name: "add"' in (repo.path / ROOT).read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--package", "absent"], "no source for absent"),
        (["--package", "lib", "--package", "absent"], "no source for absent"),
        (["--python", "python3"], "only to --inspect"),
    ],
)
def test_bad_options_write_nothing(repo, options, message):
    done = repo.run("snapshot", *options)
    assert (done.code, message in done.err, (repo.path / "api").exists()) == (2, True, False)


def test_one_edit_changes_one_golden_and_a_private_rename_none(repo):
    def library(module, base, handle, *methods):
        body = "".join(f"    def {name}(self) -> {handle}: ...\n" for name in methods)
        heirs = "".join(f"class Kind{number}({base}): ...\n" for number in range(3))
        return {
            "lib/__init__.py": f"from .{module} import Kind0, Kind1, Kind2\nAlias = Kind0",
            f"lib/{module}.py": f"class {handle}:\n    size = 1\nclass {base}:\n{body}{heirs}",
        }

    def changed(files):
        repo.write(files)
        assert repo.run("snapshot").code == 0
        names = repo.git("status", "--porcelain", "-uall", "api").splitlines()
        repo.commit()
        return len(names)

    assert changed(library("_a", "_Base", "_Handle", "open")) == 6
    assert changed(library("_b", "_Root", "_Link", "open") | {"lib/_a.py": None}) == 0
    assert changed(library("_b", "_Root", "_Link", "open", "shut")) == 1
