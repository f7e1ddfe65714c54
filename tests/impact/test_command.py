"""`semverguard impact` as users run it: sides, files, formats and exit codes."""

import zipfile

import pytest

from tests.support import GOLDEN, golden, pyproject, run, write

OLD = {"lib/__init__.py": "def stays(): ...\ndef gone(): ...\ndef tune(level=1): ...\n"}
NEW = {"lib/__init__.py": "def stays(): ...\ndef tune(level=2): ...\n"}
BREAKING = "import lib\nlib.gone()\n"
SIDES = ("--from", "old", "--to", "new")


@pytest.fixture
def impact(tmp_path):
    """Runs the command on a client with these files, outside any repository."""
    write(tmp_path / "old", OLD)
    write(tmp_path / "new", NEW)

    def command(files, *options):
        write(tmp_path / "app", files)
        return run(tmp_path, "impact", "app", *SIDES, *options)

    return command


def places(result, key="breaks"):
    return [(use["path"], use["line"]) for use in result.json[key]]


def test_text_gives_the_change_then_its_lines(impact):
    result = impact({"main.py": BREAKING + "lib.tune()\nlib.stays().more\n"})
    assert result.code == 1
    assert result.out == (
        "old -> new   python, used by app\n"
        "\n"
        "breaks lib.gone   removed   [member-removed]\n"
        "       app/main.py:2   lib.gone()\n"
        "\n"
        "doubt  lib.tune   default of level changed from 1 to 2   [default-changed]\n"
        "       Instead: level=1\n"
        "       app/main.py:3   lib.tune()\n"
        "\n"
        "FAIL   1 line breaks, in 1 file.\n"
        "       7 uses checked in 1 file (1 in doubt); 1 could not be resolved. --all lists them.\n"
    )
    assert "unseen app/main.py:4   more: " in impact({}, "--all").out


def test_a_doubt_alone_passes(impact):
    result = impact({"main.py": "import lib\nlib.tune()\n"}, "--format", "json")
    assert (result.code, result.json["verdict"]) == (0, "pass")
    assert places(result, "doubts") == [("app/main.py", 2)]
    assert "PASS   No line is seen to break, but 1 may." in impact({}).out


def test_json_describes_a_use(impact):
    result = impact({"main.py": "import lib\né = lib.gone\n"}, "--format", "json")
    assert result.json["breaks"] == [
        {
            "path": "app/main.py",
            "line": 2,
            "column": 9,
            "code": "é = lib.gone",
            "rule": "member-removed",
            "symbol": "lib.gone",
            "parameter": None,
            "message": "removed",
            "replacement": None,
            "deprecation": None,
        }
    ]
    assert (result.json["schema"], result.json["from"]["ref"]) == (1, "old")


def test_github_annotates_the_clients_line(impact):
    result = impact({"a,b.py": BREAKING, "bad.py": "def ("}, "--format", "github")
    error, unread, notice = result.out.splitlines()
    title = "title=Breaks%3A member-removed"
    assert error == f"::error file=app/a%2Cb.py,line=2,{title}::lib.gone: removed"
    assert unread.startswith("::error file=app/bad.py,line=1,")
    assert "1 line breaks" in notice


def test_a_sarif_result_is_the_same_when_its_line_moves(impact):
    results = [
        impact({"main.py": blank + BREAKING}, "--format", "sarif").json["runs"][0]["results"][0]
        for blank in ("", "\n")
    ]
    assert [r["locations"][0]["physicalLocation"]["region"]["startLine"] for r in results] == [2, 3]
    assert results[0]["fingerprints"] == results[1]["fingerprints"]
    assert (results[0]["ruleId"], results[0]["level"]) == ("member-removed", "error")


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_the_clients_text_stays_text(impact, form):
    files = {"a\n::error::b.py": "import lib\nlib.gone('\x1b[2J ##[error]')\n"}
    out = impact(files, "--format", form).out
    assert "lib.gone" in out
    assert not any(mark in out for mark in ("\x1b", "##[", "\n::error::b"))


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfimport lib\r\nlib.gone()\r\n",
        b"import lib\rlib.gone()\r",
        b"import lib  # \x0c \xe2\x80\xa8\nlib.gone()",
        b"# coding: latin-1\nimport lib; '\xe9'; lib.gone()",
    ],
)
def test_a_file_is_read_as_python_reads_it(impact, content):
    [use] = impact({"main.py": content}, "--format", "json").json["breaks"]
    assert use["line"] == 2
    assert use["code"].endswith("lib.gone()")


@pytest.mark.parametrize(
    "content", [b"print 'x'\n", b"x = '\xe9'\n", b"x\0", b"# coding: rot13\n", b"-" * 50_000 + b"1"]
)
def test_a_file_that_cannot_be_parsed_never_passes(impact, content):
    result = impact({"main.py": "import lib\n", "legacy/bad.py": content})
    assert result.code == 2
    assert result.err.startswith("app/legacy/bad.py")
    assert "--exclude" in result.err
    assert "1 file could not be read" in result.out


def test_an_unreadable_file_hides_no_break(impact):
    result = impact({"main.py": BREAKING, "bad.py": "def ("}, "--format", "json")
    assert result.code == 1
    assert places(result, "unread") == [("app/bad.py", 1)]


@pytest.mark.parametrize("pattern", ["legacy", "./legacy/", "app/legacy", "bad.py", "*/b*.py"])
def test_exclude(impact, pattern):
    files = {"main.py": "import lib\n", "legacy/bad.py": "def ("}
    assert impact(files, "--exclude", pattern).code == 0


def test_environments_are_skipped(impact):
    folders = ("venv/lib", "conda/lib", ".tox", "vendor/site-packages")
    files = {f"{folder}/use.py": BREAKING for folder in folders}
    files |= {"venv/pyvenv.cfg": "", "conda/conda-meta/history": "", "env/use.py": BREAKING}
    assert places(impact(files, "--format", "json")) == [("app/env/use.py", 2)]


def test_long_expressions_and_chains_of_imports(impact):
    files = {f"m{index}.py": f"from m{index + 1} import lib\n" for index in range(500)}
    files |= {"m500.py": "import lib\n", "a.py": "from m0 import lib\nlib.gone" + " + 1" * 900}
    assert places(impact(files, "--format", "json")) == [("app/a.py", 2)]


def test_a_client_that_never_imports_the_library_is_told_so(impact):
    result = impact({"main.py": "import other\n"})
    assert result.code == 0
    assert "Nothing in app imports lib" in result.out


def test_nothing_to_read(impact, tmp_path):
    assert "app: no such file or folder" in impact({}).err
    empty = impact({"notes.txt": ""})
    assert (empty.code, empty.err[:26]) == (2, "app: holds no Python file.")
    unnamed = run(tmp_path, "impact", "app")
    assert (unnamed.code, "--from and --to" in unnamed.err) == (2, True)


def test_the_defaults_are_the_last_tag_and_the_working_tree(repo, tmp_path):
    repo.commit(OLD | pyproject("1.0.0"), "v1.0.0")
    repo.write(NEW)
    write(tmp_path, {"script.py": BREAKING})
    result = repo.run("impact", "../script.py", "--format", "json")
    assert places(result) == [((tmp_path / "script.py").as_posix(), 2)]
    assert (result.json["from"]["ref"], result.json["project"]) == ("v1.0.0", "lib")


def test_wheels_in_the_clients_own_repository(repo, tmp_path):
    for version, files in (("1.0", OLD), ("2.0", NEW)):
        with zipfile.ZipFile(tmp_path / f"lib-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("lib/__init__.py", files["lib/__init__.py"])
            wheel.writestr(f"lib-{version}.dist-info/METADATA", f"Name: lib\nVersion: {version}\n")
    settings = '[tool.semverguard]\npackages = ["app"]\n'
    repo.commit({"app/__init__.py": BREAKING, "pyproject.toml": settings})
    old, new = "../lib-1.0-py3-none-any.whl", "../lib-2.0-py3-none-any.whl"
    result = repo.run("impact", ".", "--from", old, "--to", new, "--format", "json")
    assert places(result) == [("app/__init__.py", 2)]
    assert result.json["to"]["version"] == "2.0"
    repo.write({"pyproject.toml": None})
    forgetful = repo.run("impact", ".", "--from", old)
    assert forgetful.code == 2
    assert "holds lib, but working tree holds app" in forgetful.err


def _surfaces(**functions):
    compat = 'path: "lib.compat"\ntf_module {\n}\n'
    return {
        f"{label}/{name}": content
        for label, each in functions.items()
        for name, content in (("lib.pbtxt", golden(*each)[GOLDEN]), ("lib.compat.pbtxt", compat))
    }


def test_golden_folders_with_surfaces(tmp_path):
    write(tmp_path / "old", _surfaces(v1=["run a b", "relic"], v2=["load path", "relic"]))
    write(tmp_path / "new", _surfaces(v1=["run b a", "relic"], v2=["load file"]))
    lines = [
        "import lib, lib.compat.v1 as legacy",
        "lib.load(1), legacy.relic(), legacy.run(a=1, b=2)",
        "lib.load(path=1)",
        "legacy.run(1, 2)",
        "lib.compat.v1.compat.v2.relic()",
    ]
    write(tmp_path, {"main.py": "\n".join(lines)})
    report = run(tmp_path, "impact", "main.py", *SIDES, "--format", "json").json
    assert [(use["line"], use["replacement"]) for use in report["breaks"]] == [
        (3, "file="),
        (4, "a="),
        (5, "lib.relic in the surface v1"),
    ]
    assert (report["source"], report["unresolved"]) == ("goldens", [])
