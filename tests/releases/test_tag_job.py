import pytest

from tests.support import pyproject

ONE, BOTH = (
    {"lib/__init__.py": "def f(a): ...\n"},
    {"lib/__init__.py": "def f(a): ...\ndef g(): ...\n"},
)
STAMP = {"lib/_build.py": "WHEN = 'today'\n"}
ADDED = {"lib/__init__.py": "def f(a): ...\ndef h(): ...\n"}
ALTERED = {"lib/__init__.py": "def f(): ...\n"}
TAG_JOB, ANY_JOB = {"GITHUB_REF": "refs/tags/v1.0.1"}, {"CI": "true"}


@pytest.fixture
def tagged(repo):
    repo.commit(BOTH | pyproject("0.0.0"), "v1.0.0")
    repo.commit(ONE, "v1.0.1")
    return repo


def check(repo, *options):
    return repo.run("check", "--format", "json", *options).json


@pytest.mark.parametrize(
    ("variables", "edits", "baseline"),
    [
        ({}, pyproject("1.0.1"), "v1.0.0"),
        ({}, pyproject("1.0.1") | {"lib/_version.py": "__version__ = '1.0.1'"}, "v1.0.0"),
        (ANY_JOB, pyproject("1.0.1.post7") | STAMP, "v1.0.0"),
        (ANY_JOB, pyproject("1.0.2.dev0+abc"), "v1.0.0"),
        (ANY_JOB, STAMP, "v1.0.0"),
        (TAG_JOB, pyproject("7.0.0") | ALTERED, "v1.0.0"),
        ({"CI_COMMIT_TAG": "v1.0.1"}, ALTERED, "v1.0.0"),
        ({}, pyproject("1.0.1") | ADDED, "v1.0.1"),
        ({}, pyproject("1.0.1") | STAMP, "v1.0.1"),
        ({"CI": "false"}, pyproject("1.0.1") | STAMP, "v1.0.1"),
        ({}, pyproject("1.1.0"), "v1.0.1"),
        (ANY_JOB, pyproject("1.1.0") | ADDED, "v1.0.1"),
        (ANY_JOB, pyproject("1.0.1") | ALTERED, "v1.0.1"),
        ({"GITHUB_REF": "refs/tags/other-v1.0.1"}, pyproject("1.0.1") | ADDED, "v1.0.1"),
    ],
)
def test_stamps_are_told_from_work(tagged, monkeypatch, variables, edits, baseline):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    tagged.write(edits)
    report = check(tagged)
    assert report["from"]["ref"] == baseline
    assert ("lib.g" in [change["symbol"] for change in report["changes"]]) == (baseline == "v1.0.0")


def test_a_stamped_version_alone_gives_no_warning(tagged):
    tagged.write(pyproject("1.0.1"))
    assert check(tagged)["warnings"] == []


def test_edits_that_are_left_out_are_named_and_can_be_asked_for(tagged, monkeypatch):
    monkeypatch.setenv("CI", "true")
    tagged.write(pyproject("1.0.1") | ADDED)
    assert "without the edits to lib/__init__.py" in check(tagged)["warnings"][0]
    assert [change["symbol"] for change in check(tagged, "--from", "v1.0.1")["changes"]] == [
        "lib.h"
    ]


def test_a_job_that_commits_its_stamp(tagged, monkeypatch):
    monkeypatch.setenv("GITHUB_REF", "refs/tags/v1.0.1")
    tagged.commit(pyproject("1.0.1"))
    assert check(tagged)["from"]["ref"] == "v1.0.0"
    tagged.commit(pyproject("1.1.0"))
    assert check(tagged)["from"]["ref"] == "v1.0.1"


def test_a_placeholder_that_is_no_version(repo):
    repo.commit(BOTH | pyproject("@VERSION@"), "v1.0.0")
    repo.commit(ONE, "v2.0.0")
    assert check(repo)["verdict"] == "pass"
    repo.write(pyproject("2.0.0"))
    assert check(repo)["from"]["ref"] == "v1.0.0"
