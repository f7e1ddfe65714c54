import re

import pytest

from semverguard.changelog import credits
from semverguard.changelog.remote import parse_remote
from tests.support import Repo, golden, pyproject

INIT = "lib/__init__.py"


@pytest.fixture
def lib(repo):
    repo.commit({**pyproject("1.0.0"), INIT: "def load(path, mode='r'): ...\n"}, "v1.0.0")
    return repo


def credited(repo, word, *options):
    """What the entry that has this word ends in, between brackets."""
    result = repo.run("changelog", *options)
    assert result.code == 0, result.err
    [entry] = [line for line in result.out.splitlines() if line[:1] == "-" and word in line]
    return match[1] if (match := re.search(r"\. \((.*)\)$", entry)) else None


def merge(repo, branch, message):
    repo.git("merge", "-q", "--no-ff", "-m", message, branch)


def test_a_class_that_hides_its_module(repo):
    parser = "class Parser:\n    size = 0\n"
    files = {
        INIT: "from .Parser import Parser",
        "lib/Parser.py": parser + "    def feed(self): ...",
    }
    repo.commit(files | pyproject("1.0.0"), "v1.0.0")
    repo.commit({"lib/Parser.py": parser})
    assert credited(repo, "feed") == repo.git("rev-parse", "HEAD").strip()[:8]


def test_the_commit_that_made_the_change_and_not_one_that_mentions_it(lib):
    lib.commit({INIT: "def load(path, mode='r'): ...  # mode is to go\n"})
    commit = lib.commit({INIT: "def load(path): ...  # mode is gone\n"}, message="Drop it (#7)")
    lib.commit({INIT: "def load(\n    path,\n): ...\n"}, message="Format (#8)")
    assert credited(lib, "mode") == f"#7, {commit[:8]}"
    assert credited(lib, "mode", "--no-commits") is None


def test_links_never_hold_credentials(lib):
    lib.git("remote", "add", "origin", "https://me:token@github.com/me/fork.git")
    lib.git("remote", "add", "upstream", "https://me:token@github.com/org/lib.git")
    commit = lib.commit({INIT: ""}, message="Drop (#7)")
    home = "https://github.com/org/lib"
    assert credited(lib, "load") == f"[#7]({home}/pull/7), [{commit[:8]}]({home}/commit/{commit})"


def test_a_change_that_was_undone_and_made_again(lib):
    lib.commit({INIT: "def load(path): ...\n"})
    lib.commit({INIT: "def load(path, mode='r'): ...\n"})
    assert lib.commit({INIT: "def load(path): ...\n"})[:8] == credited(lib, "mode")


def test_the_last_step_to_a_default(lib):
    lib.commit({INIT: "def load(path, mode='w'): ...\n"})
    assert lib.commit({INIT: "def load(path, mode='a'): ...\n"})[:8] == credited(lib, "mode")
    lib.write({INIT: "def load(path, mode='x'): ...\n"})
    assert credited(lib, "mode") is None


def test_an_addition_is_the_commit_that_exports_it(lib):
    lib.commit({"lib/_core.py": "def save(): ...\n"})
    commit = lib.commit({INIT: "from lib._core import save\n"})
    assert credited(lib, "save") == commit[:8]


def test_modules_deprecations_and_the_python_requirement(repo):
    project = pyproject("1.0.0")["pyproject.toml"] + 'requires-python = ">=3.{}"\n'
    files = {INIT: "def f(): ...\n", "lib/old.py": "", "pyproject.toml": project.format(9)}
    repo.commit(files, "v1.0.0")
    warns = "import warnings\ndef f():\n    warnings.warn('Going.', DeprecationWarning)\n"
    steps = {
        "lib.old": {"lib/old.py": None},
        "lib.new": {"lib/new/__init__.py": "X = 1\n"},
        "Going": {INIT: warns},
        "requires": {"pyproject.toml": project.format(11)},
    }
    commits = {word: repo.commit(files)[:8] for word, files in steps.items()}
    assert {word: credited(repo, word) for word in steps} == commits


def test_goldens_in_a_subfolder(repo):
    def inside(files):
        return {f"libs/lib/{path}": text for path, text in files.items()}

    repo.commit(inside(pyproject("1.0.0") | golden("load path")), "v1.0.0")
    commit = repo.commit(inside(golden("load")))
    repo.commit(inside(golden("load", "save")))
    repo.path /= "libs/lib"
    assert credited(repo, "path") == commit[:8]


def test_a_commit_that_cannot_be_read_is_not_guessed_at(lib):
    lib.commit({INIT: "def load(path: ...\n"})
    lib.commit({INIT: "def load(path): ...\n"})
    assert credited(lib, "mode") is None


@pytest.mark.parametrize(
    ("message", "reference"),
    [
        ("Merge pull request #12 from me/topic", "#12"),
        ("Drop the mode (#12)", "#12"),
        ("Merge branch 'topic'\n\nSee merge request org/lib!12", "!12"),
    ],
)
def test_the_merge_that_brought_a_commit(lib, message, reference):
    lib.git("switch", "-qc", "stable")
    lib.git("switch", "-qc", "topic")
    commit = lib.commit({INIT: "def load(path): ...\n"}, message="Fix the issue (#3)")
    lib.git("switch", "-q", "stable")
    merge(lib, "topic", message)
    lib.git("switch", "-q", "main")
    merge(lib, "stable", "Merge stable (#20)")
    assert credited(lib, "mode") == f"{reference}, {commit[:8]}"


def test_a_branch_that_merged_main_gets_no_credit_for_it(lib):
    lib.git("branch", "topic")
    commit = lib.commit({INIT: "def load(path): ...\n"})
    lib.git("switch", "-q", "topic")
    lib.commit({"README": "Words."})
    merge(lib, "main", "Merge main")
    lib.git("switch", "-q", "main")
    merge(lib, "topic", "Merge pull request #12 from me/topic")
    assert credited(lib, "mode") == commit[:8]


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_without_the_history_names_no_commit(lib, tmp_path, option):
    lib.commit({INIT: "def load(path): ...\n"})
    lib.commit({"README": "Words."})
    lib.git("config", "uploadpack.allowFilter", "true")
    lib.git("clone", "-q", option, lib.path.as_uri(), str(tmp_path / "clone"))
    lib.path = tmp_path / "clone"
    lib.git("fetch", "-q", option, "origin", "tag", "v1.0.0")
    assert credited(lib, "mode", "--from", "v1.0.0") is None


def test_odd_git_settings_and_sha256(tmp_path):
    repo = Repo(tmp_path / "repo", "--object-format=sha256")
    repo.commit({**pyproject("1.0.0"), INIT: "def load(): ...\n"}, "v1.0.0")
    commit = repo.commit({INIT: ""}, message="Löschen (#7)")
    repo.git("notes", "add", "-m", "See merge request !9")
    for setting in ("color.ui always", "log.follow true", "i18n.logOutputEncoding utf-16"):
        repo.git("config", *setting.split())
    assert credited(repo, "load") == f"#7, {commit[:8]}"


def test_past_the_limit_the_breaking_changes_are_served_first(lib, monkeypatch):
    monkeypatch.setattr(credits, "MAX_COMPARISONS", 1)
    commit = lib.commit({INIT: ""})
    lib.commit({INIT: "A = 1\n"})
    assert (credited(lib, "load"), credited(lib, "lib.A")) == (commit[:8], None)


@pytest.mark.parametrize(
    ("url", "home"),
    [
        ("git@github.com:org/lib.git", "https://github.com/org/lib"),
        ("ssh://git@ssh.github.com:443/org/lib", "https://github.com/org/lib"),
        ("https://x-access-token:a@b@GitHub.com/org/lib/", "https://github.com/org/lib"),
        ("https://gitlab.example.org:8443/a/b/c.git", "https://gitlab.example.org:8443/a/b/c"),
        ("https://github.com/org/lib?token=secret", None),
        ("https://github.com:secret/a@example.org/lib", None),
        ("https://github.com/org/lib)<script>", None),
        ("git@github.com-work:org/lib.git", None),
        ("https://example.org/github.com/org/lib", None),
        ("/srv/git/lib.git", None),
    ],
)
def test_remotes(url, home):
    assert parse_remote(url).home == home


def test_gitlab_links_merge_requests_and_not_issues():
    remote = parse_remote("git@gitlab.com:org/lib.git")
    assert remote.request("!4").url == "https://gitlab.com/org/lib/-/merge_requests/4"
    assert remote.commit("abc").url == "https://gitlab.com/org/lib/-/commit/abc"
    assert remote.request("#4") is None
