"""A changelog that people publish: its order, its length, and the tools that they use."""

import subprocess
import sys

import pytest

from tests.support import pyproject

INIT = "lib/__init__.py"
TOWNCRIER = '[tool.towncrier]\nname = "lib"\ndirectory = "news.d"\nfilename = "NEWS.{}"\n'
SCRIV = '[tool.scriv]\nformat = "{}"\nchangelog = "NEWS.{}"\n'


@pytest.fixture
def lib(repo):
    repo.commit({INIT: "def gone(): ...\ndef f(a, b): ..."} | pyproject("1.0.0"), "v1.0.0")
    repo.write({INIT: "def added(x): ...\ndef f(b, a): ..."} | pyproject("2.0.0"))
    return repo


def test_what_breaks_comes_first_or_alone(lib):
    whole, alone = (lib.run("changelog", *options).out for options in ([], ["--breaking"]))
    assert [line for line in whole.splitlines() if line.startswith("###")] == [
        "### Removed",
        "### Changed",
        "### Added",
    ]
    assert whole.startswith(alone)
    assert ("by keyword" in alone, "added" in alone) == (True, False)


def test_a_long_list_loses_no_name_and_a_shared_reason_is_given_once(repo):
    names = [f"function_{number}" for number in range(80)]
    code = "".join(f"def {name}(): ...\n" for name in names)
    repo.commit({INIT: code + "def f(a): ..."} | pyproject("1.0.0"), "v1.0.0")
    repo.write({INIT: "def f(): ..."} | pyproject("1.1.0"))
    repo.run("check", "--waive", "Nobody used them")
    text = repo.run("changelog").out
    assert all(f"`{name}()`" in text for name in names)
    assert (max(map(len, text.splitlines())) < 200, text.count("Nobody used them")) == (True, 1)


@pytest.mark.parametrize("suffix", ["md", "rst"])
@pytest.mark.parametrize(
    ("settings", "command"),
    [
        (TOWNCRIER, "towncrier build --yes --version 2.0.0"),
        (SCRIV, "scriv collect --version 2.0.0"),
    ],
)
def test_the_real_tools_build_from_our_fragments(lib, settings, command, suffix):
    lib.write(
        {"pyproject.toml": pyproject("2.0.0")["pyproject.toml"] + settings.format(suffix, suffix)}
    )
    assert "as fragments" in lib.run("changelog", "--write").err
    assert "already up to date" in lib.run("changelog", "--write").err
    lib.write({INIT: "def later(x): ...\ndef f(b, a): ..."})
    lib.run("changelog", "--write")
    lib.commit()
    subprocess.run([sys.executable, "-m", *command.split()], cwd=lib.path, check=True)
    text = (lib.path / f"NEWS.{suffix}").read_text()
    assert [text.count(name) for name in ("lib.gone", "lib.later", "lib.added", "f(b, a)")] == [
        1,
        1,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("path", "options"), [("RELEASE.md", []), ("docs/release-notes.md", []), ("x.md", ["=x.md"])]
)
def test_the_section_goes_into_the_real_changelog_above_the_thanks(lib, path, options):
    lib.write(
        {path: "# Release 2.0.0\n\n## Fixes\n\n- One.\n\n## Thanks to our contributors\n\nAll.\n"}
    )
    assert lib.run("changelog", "--write" + "".join(options)).code == 0
    text = (lib.path / path).read_text()
    assert text.index("One.") < text.index("lib.gone") < text.index("Thanks")


@pytest.mark.parametrize("has_headings", [True, False])
def test_a_long_history_is_written_in_excerpts_as_it_would_be_whole(
    repo, monkeypatch, has_headings
):
    for minor in range(14):
        repo.commit(
            {INIT: "".join(f"A{each} = {each}\n" for each in range(minor))}, f"v1.{minor}.0"
        )
    before = "".join(f"## 1.{minor}.0\n\nText.\n\n" for minor in range(13, -1, -2) if has_headings)
    texts = []
    for size in (100, 2):
        monkeypatch.setattr("semverguard.changelog.file._BATCH", size)
        repo.write({"CHANGELOG.md": f"# Changelog\n\n{before}"})
        assert repo.run("changelog", "--all", "--write", "--no-commits").code == 0
        texts.append((repo.path / "CHANGELOG.md").read_text())
    assert texts[0] == texts[1]


def test_a_setting_of_the_wrong_type_is_no_crash(lib):
    settings = "[tool.towncrier]\npackage = 1\ndirectory = 2\n"
    lib.write({"pyproject.toml": pyproject("2.0.0")["pyproject.toml"] + settings})
    assert lib.run("changelog", "--write").code == 0
    assert list((lib.path / "2").iterdir())
