import pytest

from tests.support import golden, pyproject

BOTH, ONE = golden("load", "save"), golden("load")


def check(repo, *options):
    return repo.run("check", "--format", "json", *options).json


@pytest.mark.parametrize("tags", [["v2.0.0-final"], []])
def test_a_release_with_no_release_tag_is_a_baseline_too(repo, tags):
    repo.commit(BOTH | pyproject("1.0.0"), "v1.0.0")
    repo.commit(pyproject("2.0.0rc1"))
    commit = repo.commit(pyproject("2.0.0"), *tags)
    repo.commit(pyproject("2.0.1.dev0"))
    repo.commit(ONE | pyproject("2.0.1"))
    report = check(repo)
    assert (report["from"]["commit"], report["verdict"]) == (commit, "fail")
    assert "pass --from v1.0.0" in " ".join(report["warnings"])
    assert check(repo, "--from", "v1.0.0")["verdict"] == "pass"


def test_a_version_that_the_gate_stopped_excuses_nothing(repo):
    repo.commit(BOTH | pyproject("1.0.0"), "v1.0.0")
    repo.commit(ONE | pyproject("1.1.0"))
    repo.commit(pyproject("1.1.1"))
    assert (check(repo)["from"]["ref"], check(repo)["verdict"]) == ("v1.0.0", "fail")


def test_a_version_that_was_raised_before_its_release_changes_nothing(repo):
    repo.commit(ONE | pyproject("1.0.0"), "v1.0.0")
    repo.commit(pyproject("1.0.1"))
    repo.commit(BOTH | pyproject("1.1.0"))
    report = check(repo)
    assert (report["from"]["ref"], report["verdict"], report["warnings"]) == ("v1.0.0", "pass", [])


@pytest.mark.parametrize(
    ("history", "tag", "sign"),
    [
        (["0.1.0"], "py-0.1.0", "py-0.1.0 looks like a release"),
        (["0.1.0"], "py3_0.1.0", "py3_0.1.0 looks like a release"),
        (["0.1.0"], "docs-3.2", None),
        (["1.0.0"], "nightly", "declared 1.0.0"),
        (["0.1.0", "0.2.0"], "nightly", "declared 0.2.0"),
        (["0.0.0", "0.1.0", "1.0.1rc1"], "nightly", None),
    ],
)
def test_first_release_does_not_outweigh_signs_of_a_release(repo, history, tag, sign):
    for version in history:
        repo.commit(BOTH | pyproject(version))
    repo.git("tag", tag)
    repo.commit(ONE | pyproject("1.0.1"))
    result = repo.run("check", "--first-release")
    assert result.code == (2 if sign else 0)
    assert sign in result.err if sign else "was once 0.1.0" in result.out


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/lib/__init__.py", "__version__ = '{}'"),
        ("src/lib/_version.py", "version = '{}'"),
        ("setup.cfg", "[metadata]\nversion = {}"),
        ("VERSION", "{}"),
    ],
)
@pytest.mark.parametrize(
    ("before", "after", "is_named"),
    [("1.2.3", "1.2.3", True), ("1.2.3", "1.3.0", False), ("0.0.0", "0.0.0", False)],
)
def test_two_versions_that_agreed_and_now_differ(repo, path, text, before, after, is_named):
    package = {"src/lib/__init__.py": "", "src/lib/a.py": "def f(): ..."}
    repo.commit(package | pyproject("1.2.3") | {path: text.format(before)}, "v1.2.3")
    repo.commit(pyproject("1.3.0") | {path: text.format(after)})
    expected = f"pyproject.toml declares 1.3.0, but {path} has 1.2.3."
    assert [w.startswith(expected) for w in check(repo)["warnings"]] == [True] * is_named
