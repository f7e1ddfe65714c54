"""Which two sides `check` takes on a branch, at a tag, and beside other projects."""

import pytest

from semverguard.commands.release_names import version_in
from tests.commands.test_declarations import BOTH, LESS, check
from tests.support import pyproject

FROM_TAGS = '[project]\nname = "{}"\ndynamic = ["version"]\n[tool.setuptools_scm]\n'
LIB = {"pyproject.toml": FROM_TAGS.format("lib")}


@pytest.fixture
def forked(repo):
    """The branch has a g that main has released since."""
    repo.commit(LESS | pyproject("1.0.0"), "v1.0.0")
    repo.commit(BOTH)
    repo.git("branch", "topic")
    repo.commit(pyproject("1.1.0") | {"NEWS": "1.1.0\n"}, "v1.1.0")
    repo.git("switch", "-q", "topic")
    return repo


@pytest.fixture
def family(repo):
    files = {"pyproject.toml": '[tool.semverguard]\nprojects = ["libs/*"]\n'}
    for name in ("alpha", "beta"):
        files[f"libs/{name}/pyproject.toml"] = FROM_TAGS.format(name)
        files[f"libs/{name}/{name}.py"] = BOTH["lib.py"]
    repo.commit(files, "alpha-v1.0.0", "beta-v1.0.0")
    repo.commit({"libs/beta/beta.py": LESS["lib.py"]})
    return repo


def verdicts(result):
    return [report["verdict"] for report in result.json["projects"]]


@pytest.mark.parametrize("is_committed", [True, False])
def test_the_merge_is_judged_and_the_clone_stays_as_it_was(forked, is_committed):
    (forked.commit if is_committed else forked.write)(LESS | {"notes é.txt": "x"})
    before = forked.git("status", "--porcelain"), forked.git("for-each-ref")
    report = check(forked)
    assert (report["verdict"], report["from"]["ref"]) == ("fail", "v1.1.0")
    assert report["to"] == {"ref": "working tree + main", "commit": None, "version": "1.1.0"}
    assert (forked.git("status", "--porcelain"), forked.git("for-each-ref")) == before


def test_what_the_base_has_gained_is_not_lost_by_the_branch(repo):
    repo.commit(LESS | LIB, "v1.0.0")
    repo.git("branch", "topic")
    repo.commit(BOTH, "v1.1.0")
    repo.git("switch", "-q", "topic")
    repo.commit({"NOTES": "x"})
    report = check(repo, "--from", "v1.1.0")
    assert (report["verdict"], report["changes"]) == ("pass", [])


def test_a_branch_that_conflicts_is_judged_alone_and_says_so(forked):
    forked.commit({"NEWS": "Other\n", "lib.py": "def g(): ...\n"})
    report = check(forked)
    assert (report["verdict"], report["from"]["ref"]) == ("fail", "v1.0.0")
    assert "the two conflict" in report["warnings"][0]


def test_a_new_release_tag_is_judged_but_work_that_starts_there_is_not(repo):
    repo.commit(BOTH | LIB, "v1.0.0")
    repo.commit(LESS, "v1.0.1", message="feat!: drop g")
    assert "1.0.1 is a patch release" in check(repo)["reason"]
    repo.git("switch", "-qc", "topic")
    repo.write({"NOTES": "x"})
    assert check(repo)["verdict"] == "pass"


def test_a_tag_does_not_judge_the_projects_siblings(family):
    family.commit({}, "alpha-v1.0.1")
    for options in ([], ["--to", "alpha-v1.0.1"]):
        assert verdicts(family.run("check", "--format", "json", *options)) == ["pass", "pass"]
    assert family.run("check", "--proposed", "patch").code == 1
    family.git("tag", "beta-v1.0.1")
    assert verdicts(family.run("check", "--format", "json")) == ["pass", "fail"]
    assert family.run("check", "--to", "alpha-v1.0.1").code == 0


def test_a_sibling_that_cannot_be_read_does_not_stop_a_release(family):
    family.commit({"libs/beta/beta.py": "def f(:\n"}, "alpha-v1.0.1")
    result = family.run("check", "--to", "alpha-v1.0.1")
    assert result.code == 0
    assert "its changes could not be read" in result.out


@pytest.mark.parametrize(
    ("branch", "expected"),
    [
        ("release/beta-1.1.0", ["pass", "fail"]),
        ("release/beta/v2.0.0", ["pass", "pass"]),
        ("release/alpha-1.1.0", ["pass", "pass"]),
        ("release/1.1.0", ["pass", "pass"]),
    ],
)
def test_a_branch_names_the_release_of_one_component(family, branch, expected):
    family.git("switch", "-qc", branch)
    family.commit({"NEWS": "x"})
    assert verdicts(family.run("check", "--base", "main", "--format", "json")) == expected


@pytest.mark.parametrize(
    ("branch", "files", "verdict"),
    [
        ("ada/release-1.5.0", {}, "fail"),
        ("release-please--branches--main", {".release-please-manifest.json": "1.5.0"}, "fail"),
        ("release/1.4", {}, "pass"),
        ("dependabot/release-1.5.0", {}, "pass"),
    ],
)
def test_a_release_is_known_where_versions_come_from_tags(repo, branch, files, verdict):
    repo.commit(BOTH | LIB | {".release-please-manifest.json": '{".": "1.4.0"}'}, "v1.4.0")
    repo.commit(LESS)
    repo.git("switch", "-qc", branch)
    repo.commit({path: f'{{".": "{version}"}}' for path, version in files.items()})
    assert check(repo)["verdict"] == verdict


@pytest.mark.parametrize(
    "text",
    [
        "Prepare release 1.5.0",
        "Prepare for v1.5.0 (#12)",
        "chore: release my-lib 1.5.0",
        "chore(release): 1.5.0 [skip ci]",
        "bump: version 1.4.0 → 1.5.0",
        "Bump version from 1.4.0 to 1.5.0",
        "🔖 Release version 1.5.0",
        "[Release] my_lib 1.5.0",
        "Release 1.5.0: drop Python 3.9",
        "v1.5.0",
        "release/1.5.0",
        "release_v1.5.0",
        "prepare-1.5.0",
        "hotfix/1.5.0",
    ],
)
def test_names_of_a_release(text):
    assert str(version_in(text, ["my-lib"])) == "1.5.0"


@pytest.mark.parametrize(
    "text",
    [
        "Bump wire from 1.4.2 to 1.5.0",
        "Bump my-lib from 1.4.2 to 1.5.0",
        "Bump release-drafter from 1.4.2 to 1.5.0",
        "chore(deps): bump version to 1.5.0",
        "chore: release other-lib 1.5.0",
        "Update wire to release 1.5.0",
        "Prepare for 3.13",
        "Fix the release of 1.5.0",
        "v1.5.0: drop g",
        "release/1.5.x",
        "release-1.5.0-fix-docs",
        "Release the lock",
    ],
)
def test_names_of_no_release(text):
    assert version_in(text, ["my-lib"]) is None


def test_a_pre_release_keeps_its_suffix():
    assert str(version_in("Release 2.0.0-rc.1")) == "2.0.0rc1"


def test_an_error_names_the_merge_in_words(forked):
    forked.write({"lib.py": "def f(:\n"})
    assert "(in working tree + main)" in forked.run("check", "--base", "main").err


def test_a_pull_request_is_not_warned_of_a_baseline_on_a_release_branch(repo):
    repo.commit(LESS | LIB, "v1.0.0")
    repo.git("switch", "-qc", "1.0.x")
    repo.commit({"NEWS": "x"}, "v1.0.1")
    repo.git("switch", "-qc", "topic", "main")
    repo.commit(BOTH)
    report = check(repo)
    assert (report["from"]["ref"], report["warnings"]) == ("v1.0.1", [])
