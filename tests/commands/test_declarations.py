"""A branch that breaks on purpose, under `check --base`."""

import pytest

from tests.commands.test_monorepo import ONE, ROOT, member
from tests.support import pyproject

BOTH = {"lib.py": "def f(): ...\ndef g(): ...\n"}
LESS = {"lib.py": "def f(): ...\n"}
TOWNCRIER = '[tool.towncrier]\ndirectory = "news"\n'
TYPES = TOWNCRIER + "".join(
    f'[[tool.towncrier.type]]\ndirectory = "{kind}"\nname = "{name}"\nshowcontent = true\n'
    for kind, name in [
        ("deprecation", "Deprecations (removal in the next major release)"),
        ("safe", "Non-breaking changes"),
        ("api", "Backward-incompatible changes"),
    ]
)
SECTIONS = '[tool.towncrier]\npackage = "pkg"\n' + "".join(
    f'[[tool.towncrier.section]]\nname = "{name}"\npath = "{name}"\n' for name in ("a", "b")
)


def start(repo, files=None, settings="", version="1.4.0", message="Work"):
    project = {"pyproject.toml": pyproject(version)["pyproject.toml"] + settings}
    repo.commit(BOTH | project | (files or {}), f"v{version}", message=message)
    repo.git("switch", "-qc", "topic")


def check(repo, *options):
    return repo.run("check", "--base", "main", "--format", "json", *options).json


@pytest.mark.parametrize(
    ("message", "verdict"),
    [
        ("feat(core)!: drop g", "pass"),
        ("Drop g\r\n\r\nBREAKING-CHANGE: it is gone.\r\n", "pass"),
        ("feat: drop g!", "fail"),
        ('Revert "feat!: drop h"', "fail"),
        ("Drop g\n\nThis is no BREAKING CHANGE: nobody used it.", "fail"),
    ],
)
def test_a_commit_declares(repo, message, verdict):
    start(repo)
    repo.commit(LESS, message=message)
    repo.commit()
    assert check(repo)["verdict"] == verdict


@pytest.mark.parametrize(("version", "owed"), [("1.4.0", "2.0.0"), ("0.4.0", "0.5.0")])
def test_the_report_names_the_break_its_declaration_and_the_debt(repo, version, owed):
    start(repo, version=version)
    commit = repo.commit(LESS, message="feat!: drop g")
    report = check(repo)
    [change] = report["changes"]
    assert (change["symbol"], change["level"], change["blocking"]) == ("lib.g", "major", False)
    assert (report["required"], report["next_version"]) == ("major", owed)
    assert f'declared by the commit {commit[:7]} "feat!: drop g"' in report["reason"]
    assert "owes a major" in report["advice"][0]
    assert owed in report["advice"][0]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (pyproject("1.5.0"), []),
        ({}, ["--proposed", "minor"]),
        ({}, ["--proposed", "1.5.0"]),
        ({"semverguard.yaml": "extends: scientific"}, []),
        ({"semverguard.yaml": "versioning: {scheme: calendar}"}, []),
    ],
)
def test_what_no_declaration_excuses(repo, files, options):
    start(repo)
    repo.commit(LESS | files, message="feat!: drop g")
    report = check(repo, *options)
    assert report["verdict"] == "fail"
    assert "declare it" not in " ".join(report["advice"])


def test_a_base_that_declares_a_smaller_version_takes_a_declared_break(repo):
    start(repo)
    repo.git("switch", "-q", "main")
    repo.commit(pyproject("1.5.0.dev0"))
    repo.git("switch", "-q", "topic")
    repo.commit(LESS, message="feat!: drop g")
    assert (check(repo)["verdict"], check(repo)["next_version"]) == ("pass", "2.0.0")


@pytest.mark.parametrize("way", ["merge", "cherry-pick"])
def test_what_the_base_has_declares_nothing(repo, way):
    start(repo, settings=TOWNCRIER)
    repo.commit(LESS)
    repo.git("switch", "-q", "main")
    repo.commit({"news/1.removal.rst": "Another."}, message="feat!: another")
    repo.git("switch", "-q", "topic")
    repo.git(way, "--no-edit", "main")
    assert check(repo)["verdict"] == "fail"


def test_a_fragment_that_is_only_renamed_declares_nothing(repo):
    start(repo, {"news/+a.removal.rst": "Another."}, TOWNCRIER)
    repo.commit(LESS | {"news/+a.removal.rst": None, "news/2.removal.rst": "Another."})
    assert check(repo)["verdict"] == "fail"


@pytest.mark.parametrize(
    ("settings", "path", "text", "verdict"),
    [
        (TOWNCRIER, "news/+g.removal.1.md", "Gone.", "pass"),
        (TOWNCRIER, "news/remove-g.bugfix.rst", "Gone.", "fail"),
        (TOWNCRIER, "docs/7.removal.rst", "Gone.", "fail"),
        (TYPES, "news/7.api.rst", "Gone.", "pass"),
        (TYPES, "news/7.deprecation.rst", "Gone.", "fail"),
        (TYPES, "news/7.safe.rst", "Gone.", "fail"),
        (SECTIONS, "pkg/b/newsfragments/7.removal", "Gone.", "pass"),
        ("", "changelog.d/g.md", "\ufeff### Removed\r\n\r\n- g\r\n", "pass"),
        ("", "changelog.d/g.md", "<!--\n### Removed\n\n- A bullet.\n-->\n### Fixed\n- g\n", "fail"),
        ("", "changelog.d/g.md", "### Removed\n\n### Fixed\n- g\n", "fail"),
        ("[tool.scriv]", "changelog.d/g.rst", ".. Added\n.. ---\n\nRemoved\n---\n\n- g\n", "pass"),
        ("[tool.scriv]", "changelog.d/g.rst", ".. Removed\n.. -------\n..\n.. - A bullet.", "fail"),
    ],
)
def test_a_fragment_declares(repo, settings, path, text, verdict):
    start(repo, settings=settings)
    repo.write(LESS | {path: text})
    assert check(repo)["verdict"] == verdict


@pytest.mark.parametrize(
    ("settings", "message", "offer"),
    [
        (TYPES, "Work", "news/+NAME.api.rst"),
        ("[tool.scriv]", "Work", 'changelog.d with an entry under "Removed"'),
        ("[tool.commitizen]", "Work", "feat!:"),
        ("", "fix(io): start", "feat!:"),
        ("", "io: start", "BREAKING CHANGE:"),
    ],
)
def test_a_refusal_first_offers_the_projects_own_way(repo, settings, message, offer):
    start(repo, settings=settings, message=message)
    repo.write(LESS)
    assert offer in check(repo)["advice"][0]


def test_a_commit_declares_only_for_the_projects_that_it_touches(repo):
    repo.commit(ROOT | member("a", "1.0") | member("b", "1.0"), "v1.0")
    repo.git("switch", "-qc", "topic")
    repo.commit(member("a", "1.0", ONE), message="feat!: less")
    repo.commit(member("b", "1.0", ONE))
    assert [report["verdict"] for report in check(repo)["projects"]] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("version", "options", "small", "owed"),
    [
        ("1.4.0", ["--base", "main"], "1.5.0", "2.0.0"),
        ("0.4.0", ["--base", "main"], "0.4.1", "0.5.0"),
        ("1.4.0", [], "1.4.1", "2.0.0"),
    ],
)
def test_a_waiver_on_a_branch_keeps_the_debt(repo, version, options, small, owed):
    start(repo, version=version)
    repo.commit(LESS)
    assert repo.run("check", "--waive", "Planned.", *options).code == 0
    assert f"declared by a waiver for {owed}" in check(repo)["reason"]
    assert repo.run("next").out == f"{owed}\n"
    assert [repo.run("check", "--proposed", each).code for each in (small, owed)] == [1, 0]
    repo.write({"lib.py": "x = 1\n"})
    assert [c["symbol"] for c in check(repo)["changes"] if c["blocking"]] == ["lib.f"]


@pytest.mark.parametrize(("release", "verdict"), [("2.0", "pass"), ("3.0.0", "fail")])
def test_a_waiver_by_hand_declares_if_it_is_for_the_next_breaking_release(repo, release, verdict):
    start(repo)
    waiver = f"waivers: [{{symbol: lib.g, rule: member-removed, reason: A, release: {release}}}]"
    repo.commit(LESS | {"semverguard.yaml": waiver})
    assert check(repo)["verdict"] == verdict
    assert check(repo, "--proposed", "minor")["verdict"] == "fail"


def test_a_release_whose_version_comes_from_commits_is_told_to_add_one(repo):
    start(repo, settings="[tool.semantic_release]\nmajor_on_zero = true\n")
    repo.commit(LESS)
    assert "--allow-empty" in repo.run("check", "--proposed", "1.5.0").out
    assert "--allow-empty" not in repo.run("check", "--proposed", "2.0.0").out


def test_a_patch_that_adds_is_told_of_the_commit_that_gives_a_minor_release(repo):
    settings = '[project]\nname = "lib"\nversion = "1.0.0"\n[tool.commitizen]'
    repo.commit({"lib.py": "a = 1", "pyproject.toml": settings}, "v1.0.0")
    repo.commit({"lib.py": "a = 1\nb = 2"})
    assert '--allow-empty -m "feat: ..."' in repo.run("check", "--proposed", "1.0.1").out
