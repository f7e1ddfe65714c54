import re
from datetime import date

import pytest

from semverguard.changelog import file
from tests.changelog.support import folded, parsed_rst
from tests.support import pyproject

INIT = "lib/__init__.py"


@pytest.fixture
def lib(repo, monkeypatch):
    """Three releases, of which the last changes nothing, and 2.0.0 in the works."""
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-05T12:00:00Z")
    repo.commit({**pyproject("1.0.0"), INIT: "def load(): ...\n"}, "v1.0.0")
    repo.commit({**pyproject("1.1.0"), INIT: "def load(): ...\ndef save(a): ...\n"}, "v1.1.0")
    repo.commit(pyproject("1.1.1"), "v1.1.1")
    repo.commit({**pyproject("2.0.0"), INIT: "def load(): ...\ndef save(): ...\n"})
    return repo


def read(repo, name="CHANGELOG.md"):
    return (repo.path / name).read_bytes().decode("latin-1")


def test_writing_twice(lib):
    first = lib.run("changelog", "--write", "CHANGELOG.md")
    assert first == (0, "", "CHANGELOG.md:5: wrote the API changes of 2.0.0.\n")
    assert folded(read(lib)) == f"# Changelog\n\n## [2.0.0] - {date.today()}\n\n@\n"
    stamp = (lib.path / "CHANGELOG.md").stat().st_mtime_ns
    assert lib.run("changelog", "--write").err == "CHANGELOG.md: already up to date.\n"
    assert (lib.path / "CHANGELOG.md").stat().st_mtime_ns == stamp


def test_bytes_links_and_permissions_are_kept(lib):
    original = b"\xef\xbb\xbf## 2.0.0\r\n\r\nCaf\xc3\xa9 \r\n\r\n## 1.1.1"
    lib.write({"docs/news.md": original})
    (lib.path / "docs/news.md").chmod(0o640)
    (lib.path / "CHANGES.md").symlink_to("docs/news.md")
    assert lib.run("changelog", "--write").code == 0
    assert (lib.path / "CHANGES.md").is_symlink()
    assert (lib.path / "docs/news.md").stat().st_mode & 0o777 == 0o640
    text = read(lib, "docs/news.md")
    assert folded(text).replace("@\r\n\r\n", "").encode("latin-1") == original
    assert not re.search("[^\r]\n", text)


def test_the_setting_names_the_file(lib):
    settings = '[tool.semverguard]\nchangelog = "docs/news.rst"\n'
    lib.write({"pyproject.toml": pyproject("2.0.0")["pyproject.toml"] + settings})
    assert lib.run("changelog", "--write", "--all").code == 0
    assert "Before: save(a)" in parsed_rst(read(lib, "docs/news.rst")).astext()


@pytest.mark.parametrize(("text", "marker"), [("1.0\n===\n", ".. "), ("# 1.0\n", "<!-- ")])
def test_a_file_without_a_suffix(lib, text, marker):
    lib.write({"NEWS": text})
    lib.run("changelog", "--write")
    assert f"{marker}semverguard start" in read(lib, "NEWS")


def test_the_whole_history(lib):
    printed = lib.run("changelog", "--all", "--no-commits").out
    assert re.findall(r"(?m)^(?:## |- |[A-Z]).*", printed) == [
        "## [2.0.0]",
        "- **Breaking:** `lib.save()`: parameter `a` removed.",
        "## [1.1.1] - 2024-01-05",
        "No changes to the public API.",
        "## [1.1.0] - 2024-01-05",
        "- Function `lib.save(a)`.",
        "## [1.0.0] - 2024-01-05",
        "First release.",
    ]
    lib.git("tag", "v2.0.0")
    assert lib.run("changelog", "--all").out.count("## [2.0.0]") == 1


def test_the_whole_history_fills_the_gaps_in_a_file(lib):
    lib.write({"CHANGELOG.md": "## v1.1.1\n\n- A fix.\n\n## v1.0.0\n"})
    assert "of 2 releases" in lib.run("changelog", "--all", "--write").err
    expected = "## v2.0.0\n\n@\n\n## v1.1.1\n\n- A fix.\n\n## v1.1.0\n\n@\n\n## v1.0.0\n"
    assert folded(read(lib)) == expected
    assert "up to date" in lib.run("changelog", "--all", "--write").err
    edited = read(lib).replace("Function", "The function")
    lib.write({"CHANGELOG.md": edited})
    assert "left 1.1.0" in lib.run("changelog", "--all", "--write", "--no-commits").err
    assert "The function" in read(lib)


def test_a_release_that_cannot_be_read_is_left_out(lib):
    lib.commit({INIT: "def ("}, "v1.2.0")
    lib.commit({INIT: "def load(): ...\n"}, "v2.0.0")
    result = lib.run("changelog", "--all")
    assert "cannot be read: v1.2.0. lib/__init__.py:1" in result.err
    assert "[1.2.0]" not in result.out
    assert "Function `lib.save()`" in result.out


def test_another_number_for_the_release_takes_the_section_along(lib):
    lib.write({"CHANGELOG.md": "## [1.2.0]\n"})
    assert "would not pass" in lib.run("changelog", "--write", "--proposed", "minor").err
    assert 'from under "[1.2.0]' in lib.run("changelog", "--write").err
    assert re.findall(r"\d\.\d\.\d|@", folded(read(lib))) == ["2.0.0", "@", "1.2.0"]


def test_each_project_of_a_monorepo_has_its_own_file(repo):
    files = {"pyproject.toml": '[tool.semverguard]\nprojects = ["a", "b"]\n'}
    for name in "ab":
        files[f"{name}/pyproject.toml"] = pyproject("1.0.0", name)["pyproject.toml"]
        files[f"{name}/{name}/__init__.py"] = ""
    repo.commit(files, "a-1.0.0", "b-1.0.0")
    repo.commit({"a/a/__init__.py": "X = 1\n", "b/b/__init__.py": "Y = 1\n"})
    assert re.findall(r"(?m)^# .*|`.*`", repo.run("changelog").out) == [
        "# a",
        "`a.X`",
        "# b",
        "`b.Y`",
    ]
    assert repo.run("changelog", "--write", "CHANGELOG.md").code == 2
    assert repo.run("changelog", "--write").code == 0
    assert "`a.X`" in read(repo, "a/CHANGELOG.md")
    assert "`b.Y`" in read(repo, "b/CHANGELOG.md")


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({}, "CHANGELOG.md", "only for --write"),
        ({}, "--write --output x.md", "Give one"),
        ({}, "--all --from v1.0.0", "Drop --from"),
        ({}, "--write pyproject.toml", "not Markdown or reStructuredText"),
        ({}, "--write lib", "not a file"),
        ({"NEWS": "", "CHANGES.md": ""}, "--write", "CHANGES.md and NEWS may each be"),
        ({"x.md": "# News".encode("utf-16")}, "--write x.md", "x.md:1: is UTF-16"),
        ({"x.md": "x" * 2000}, "--write x.md", "over the limit"),
        ({"x.md": "## 1.1.0\n## 2.0.0\n```\n"}, "--write x.md --all", "x.md:3: "),
    ],
)
def test_refusals_change_nothing(lib, monkeypatch, files, arguments, said):
    monkeypatch.setattr(file, "MAX_BYTES", 1000)
    lib.commit(files)
    result = lib.run("changelog", *arguments.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err
    assert not lib.git("status", "--porcelain")


def test_the_whole_history_needs_tags(repo):
    repo.commit({**pyproject("1.0.0"), INIT: ""})
    assert "no release tags" in repo.run("changelog", "--all").err
