import re
from pathlib import Path

import pytest

from semverguard import SemverguardError
from semverguard.trees import tree as trees
from semverguard.trees.committed import GitTree
from semverguard.trees.git import Repository
from semverguard.trees.working import working_tree
from tests.support import Repo, golden, run

FILES = {"a.py": b"one\n", "pkg/é b.py": b"\0two", "pkg/empty.py": b""}


def contents(tree):
    return dict(tree.read_many(tree.paths))


def both_trees(path, prefix=""):
    repository = Repository(path)
    at_head = GitTree(repository, repository.resolve("HEAD"), "HEAD", prefix)
    return at_head, working_tree(repository, prefix)


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_a_commit_and_its_checkout_have_the_same_files_and_ids(tmp_path, algorithm):
    repo = Repo(tmp_path / "repo", f"--object-format={algorithm}")
    many = {f"many/{number}.py": b"%d" % number for number in range(120)}
    repo.commit(FILES | many)
    committed, working = both_trees(repo.path)
    assert contents(committed) == contents(working) == FILES | many
    assert all(committed.content_id(path) == working.content_id(path) for path in FILES)


def test_a_prefix_narrows_both_trees(repo):
    repo.commit({"p[1]/a.py": "in", "p1/a.py": "out", "p[1]x/a.py": "out"})
    for tree in both_trees(repo.path, "p[1]/"):
        assert contents(tree) == {"a.py": b"in"}
        assert str(tree.error("is bad.", "a.py", 3)).startswith("p[1]/a.py:3: (in ")


def test_the_working_tree_is_what_a_commit_of_everything_would_hold(repo):
    repo.commit({".gitignore": "built.py", "gone.py": "", "kept.py": ""})
    repo.write({"gone.py": None, "new.py": "", "built.py": "", "e/pyvenv.cfg": "", "e/x.py": ""})
    assert set(both_trees(repo.path)[1].paths) == {".gitignore", "kept.py", "new.py"}


def test_status(repo):
    repo.commit({"a/x.py": "", "b/x.py": ""})
    repo.write({"a/x.py": "edit", "b/sub/new é.py": ""})
    repository = Repository(repo.path)
    assert repository.status("a/") == (["x.py"], [])
    assert repository.status("b/") == ([], ["sub/new é.py"])


@pytest.mark.parametrize("prefix", ["", "lib/"])
def test_links_read_as_a_checkout_shows_them(repo, prefix):
    repo.write({"shared/a.py": "text", "lib/own.py": "text", "../outside.py": "other"})
    followed = {"file.py": "../shared/a.py", "chain.py": "file.py", "dir": "../shared"}
    dropped = {"dead": "x", "loop": "loop", "up": "..", "here": ".", "out.py": "../../outside.py"}
    for link, target in (followed | dropped).items():
        (repo.path / "lib" / link).symlink_to(target)
    repo.commit()
    shown = ["shared/a.py", "lib/own.py", "lib/file.py", "lib/chain.py", "lib/dir/a.py"]
    expected = {path.removeprefix(prefix): b"text" for path in shown if path.startswith(prefix)}
    for tree in both_trees(repo.path, prefix):
        assert contents(tree) == expected


def test_refs_and_tags_lead_to_commits(repo):
    commit = repo.commit(FILES, "light")
    repo.git("tag", "-am", "Note", "group/annotated")
    repository = Repository(repo.path)
    assert repository.tags == {"light": commit, "group/annotated": commit}
    assert repository.resolve("group/annotated") == commit
    for ref in ("", "--all", "missing", "HEAD:a.py", "light..HEAD", "^HEAD"):
        assert repository.resolve(ref) is None


def test_an_oversized_file_is_refused(repo, monkeypatch):
    repo.commit({"big.py": "x" * 200_000, "next.py": "x" * 200_000})
    monkeypatch.setattr(trees, "MAX_FILE_BYTES", 10)
    for tree in both_trees(repo.path):
        with pytest.raises(SemverguardError, match=r"big\.py: .* over the limit"):
            contents(tree)


def test_a_blob_that_is_missing(repo):
    repo.commit(FILES)
    blob = repo.git("rev-parse", "HEAD:a.py")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with pytest.raises(SemverguardError, match="missing from the repository"):
        both_trees(repo.path)[0].read("a.py")


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_the_gate_in_a_linked_worktree(tmp_path, algorithm):
    repo = Repo(tmp_path / "repo", f"--object-format={algorithm}")
    repo.commit(golden("load", "save"), "v1.0.0")
    repo.commit(golden("load"))
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    assert run(tmp_path / "linked/api", "next") == (0, "2.0.0\n", "")


def test_only_trees_asks_git():
    source = Path(__file__).parents[2] / "semverguard"
    asks = re.compile(r"repository\.(run|succeeds|cat_file)\(")
    askers = {
        file.parent.name for file in source.rglob("*.py") if asks.search(file.read_text("utf-8"))
    }
    assert askers == {"trees"}
