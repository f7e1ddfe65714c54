"""The `uses:` that `init` writes."""

import pytest

from tests.action.hosting import library
from tests.publishing.support import COMMIT, USES, installed_from
from tests.support import Repo

WORKFLOW = ".github/workflows/semverguard.yml"
BLANK = "OWNER/semverguard@COMMIT"


def uses(repo):
    repo.commit(library("load", version="1.0.0"))
    result = repo.run("init")
    written = (repo.path / WORKFLOW).read_text()
    address = written.rpartition("uses: ")[2].strip()
    assert "s3cret" not in result.out + result.err + written
    assert result.out.count("Fill in ") == address.count("@COMMIT")
    return address


@pytest.mark.parametrize(
    ("url", "commit", "expected"),
    [
        ("https://github.com/acme/semverguard.git", COMMIT, USES),
        ("https://me:s3cret@github.com/acme/semverguard", COMMIT, USES),
        ("https://s3cret@github.com/acme/semverguard/", COMMIT, USES),
        ("ssh://git@github.com/acme/semverguard.git", COMMIT, USES),
        ("https://github.com/acme/gate", COMMIT, f"acme/gate@{COMMIT}"),
        (f"https://github.com/acme/semverguard/archive/{COMMIT}.zip?t=s3cret", None, USES),
        ("https://github.com/a/b/archive/refs/tags/v9.tar.gz", None, "a/b@v9"),
        ("https://github.com/acme/semverguard?token=s3cret", COMMIT, BLANK),
        ("https://me:s3/s3cret@github.com/acme/semverguard", COMMIT, BLANK),
        ("https://gitlab.com/acme/semverguard", COMMIT, BLANK),
        ("https://github.other.example/acme/semverguard", COMMIT, BLANK),
        ("https://files.example/s3cret/semverguard.whl", None, BLANK),
        ("file:///no/such/folder", None, BLANK),
        (None, None, BLANK),
    ],
)
def test_it_comes_from_the_installers_record(repo, monkeypatch, url, commit, expected):
    installed_from(monkeypatch, url, commit)
    assert uses(repo) == expected


def test_an_enterprise_server_serves_its_own_projects(repo, monkeypatch):
    installed_from(monkeypatch, "https://github.acme.example/acme/semverguard")
    repo.git("remote", "add", "origin", "git@github.acme.example:acme/lib.git")
    assert uses(repo) == USES


@pytest.fixture
def clone(tmp_path):
    clone = Repo(tmp_path / "a clone")
    clone.commit({"vendored/action.yml": ""})
    clone.git("remote", "add", "origin", "https://me:s3cret@github.com/acme/semverguard.git")
    return clone


def test_a_clone_gives_its_remote_and_a_commit_that_was_pushed(repo, clone, monkeypatch):
    pushed = clone.commit()
    clone.git("update-ref", "refs/remotes/origin/main", pushed)
    clone.commit()
    installed_from(monkeypatch, clone.path.as_uri(), None)
    assert uses(repo) == f"acme/semverguard@{pushed}"


def test_a_copy_inside_another_repository_does_not_get_its_address(repo, clone, monkeypatch):
    installed_from(monkeypatch, (clone.path / "vendored").as_uri(), None)
    assert uses(repo) == BLANK


def test_a_clone_of_a_folder_has_no_address(repo, clone, monkeypatch):
    clone.git("remote", "set-url", "origin", "/srv/git/semverguard")
    installed_from(monkeypatch, clone.path.as_uri(), None)
    assert uses(repo) == BLANK
