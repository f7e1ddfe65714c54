"""Ways to get a removal past the gate. Each must fail, be refused or be named."""

import os
import subprocess
import sys

import pytest

from tests.support import Repo, pyproject, run

INIT = "lib/__init__.py"
BOTH, ONE = {INIT: "def f(): ...\ndef g(): ...\n"}, {INIT: "def f(): ...\n"}
WORKSPACE = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["packages/*"]\n'}


@pytest.fixture
def lib(repo):
    repo.commit(BOTH | pyproject("1.0.0") | {"uv.lock": ""}, "v1.0.0")
    return repo


@pytest.fixture
def workspace(repo):
    for name in ("core", "cli"):
        files = {
            "pyproject.toml": pyproject("1.0.0", name)["pyproject.toml"],
            f"{name}.py": "X = 1",
        }
        repo.write({f"packages/{name}/{path}": text for path, text in files.items()})
    repo.commit(WORKSPACE, "core-v1.0.0", "cli-v1.0.0")
    return repo


def warnings(repo, *options):
    report = repo.run("check", "--format", "json", *options).json
    return " ".join(report.get("projects", [report])[0]["warnings"])


@pytest.mark.parametrize("stray", ["release-412", "v412", "release-2", "2026.12.1"])
def test_a_stray_tag_beside_the_release(lib, stray):
    lib.commit(ONE | pyproject("1.1.0"), "v1.1.0", stray)
    assert lib.run("check").code == 1


@pytest.mark.parametrize(("setting", "code"), [("", 0), ('projects = ["*/*"]', 1)])
def test_a_workspace_s_examples_are_checked_only_where_they_are_listed(workspace, setting, code):
    root = f'[tool.uv.workspace]\nmembers = ["*/*"]\n[tool.semverguard]\n{setting}\n'
    example = {"examples/chat/pyproject.toml": pyproject("1.0.0", "chat")["pyproject.toml"]}
    files = {"pyproject.toml": root, "examples/chat/chat.py": "X = 1"}
    workspace.commit(example | files, "chat-v1.0.0")
    workspace.commit({"examples/chat/chat.py": "Y = 1"})
    result = workspace.run("check", "--format", "json")
    assert (result.code, len(result.json["projects"])) == (code, 2 + code)


def test_a_stray_tag_behind_is_no_baseline(lib):
    lib.commit({}, "release-412", "2026.12.1")
    lib.commit(pyproject("1.0.1"))
    assert lib.run("check").code == 0


def test_a_tag_above_what_the_wheel_will_carry(lib):
    lib.commit(ONE | pyproject("1.0.1"), "v2.0.0")
    assert lib.run("check").code == 1


def test_a_touched_lock_file_leaves_the_tag_judged(lib):
    lib.commit(ONE | pyproject("1.0.1"), "v1.0.1")
    lib.write({"uv.lock": "touched"})
    assert lib.run("check").code == 1


def test_a_replaced_blob(lib):
    lib.commit(ONE | pyproject("1.0.1"))
    lib.git("replace", *(lib.git("rev-parse", f"{ref}:{INIT}") for ref in ("v1.0.0", "HEAD")))
    assert lib.run("check", "--no-cache").code == 1


@pytest.mark.parametrize(
    ("version", "skips"), [("2.0.1", 1), ("1.2.0", 1), ("2.0.0rc1", 0), ("1.1", 0)]
)
def test_a_skipped_release(lib, version, skips):
    lib.commit(pyproject(version))
    assert ("its tag is missing" in warnings(lib)) == skips


def test_a_version_that_is_taken(lib):
    lib.commit(pyproject("1.0.1"), "v1.0.1")
    lib.git("switch", "-qc", "hotfix", "v1.0.0")
    lib.commit({"note": ""})
    assert lib.run("next").out == "1.0.2\n"
    assert "1.0.1 is taken" in lib.run("check", "--proposed", "1.0.1").out
    lib.commit(pyproject("1.0.1"))
    assert lib.run("check").code == 1
    lib.commit()  # It may have been merged back from a release branch.
    assert lib.run("check").code == 0


def test_a_golden_of_another_library(lib):
    lib.commit(
        {"lib/data/tf.pbtxt": 'path: "other"\ntf_module {\n}\n'} | pyproject("1.0.1"), "v1.0.1"
    )
    lib.commit(ONE | pyproject("1.0.2"))
    assert (lib.run("check").code, "of no package here" in warnings(lib)) == (1, True)


@pytest.mark.parametrize("is_committed", [True, False])
def test_links_through_links(repo, is_committed):
    repo.write(BOTH | {"real/v1/m.py": "def a(): ...", "other/n.py": "def b(): ..."})
    links = {"real/now": "v1", "lib/m.py": "../real/now/m.py", "lib/sub": "../real/now"}
    for link, target in (links | {"real/v1/deep": "../../other", "lib/loop": "loop"}).items():
        (repo.path / link).symlink_to(target)
    repo.commit(pyproject("1.0.0"), "v1.0.0")
    (repo.commit if is_committed else repo.write)({"real/v1/m.py": "", "other/n.py": ""})
    report = repo.run("check", "--format", "json").json
    gone = {name for change in report["changes"] for name in (change["symbol"], *change["also"])}
    assert gone == {"lib.m.a", "lib.sub.m.a", "lib.sub.deep.n.b"}
    assert "lib/loop was not checked" in report["warnings"][0]


def test_a_submodule_that_is_not_checked_out_is_named(lib, tmp_path):
    inner = Repo(tmp_path / "inner")
    inner.commit({"__init__.py": ""})
    lib.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.path, "lib/core")
    lib.commit()
    assert "lib/core was not checked" not in warnings(lib)
    lib.git("submodule", "deinit", "-f", "lib/core")
    assert "lib/core was not checked" in warnings(lib)


def test_a_named_package_that_no_longer_ships(lib):
    listed = pyproject("1.0.1")["pyproject.toml"] + '[tool.setuptools]\npy-modules = ["other"]'
    lib.commit({"pyproject.toml": listed, "other.py": ""})
    assert lib.run("check").code == 1
    assert "leaves it out" in warnings(lib, "--package", "lib")


def test_an_emptied_member(workspace):
    workspace.commit({"packages/core/core.py": None})
    assert workspace.run("check").code == 1


def test_a_deleted_member(workspace):
    workspace.git("rm", "-rq", "packages/core")
    workspace.commit()
    assert "packages/core/ was a project at" in warnings(workspace)


def test_a_member_outside_a_sparse_checkout(workspace):
    workspace.git("sparse-checkout", "set", "packages/cli")
    assert "packages/core/ was not checked" in warnings(workspace)


def test_settings_in_another_letter_case(lib):
    table = '[tool.SemverGuard]\nPolicy = "strict"\n'
    lib.write({"pyproject.toml": pyproject("1.0.0")["pyproject.toml"] + table})
    assert lib.run("check", "--format", "json").json["policy"] == "strict"


@pytest.mark.parametrize("steps", [("a=1", "a=2", "a=3"), ("a, b, c", "b, a, c", "b, c, a")])
def test_a_waiver_covers_no_later_change(repo, steps):
    first, second, third = ({INIT: f"def f({parameters}): ..."} for parameters in steps)
    repo.commit(first | pyproject("1.0.0"), "v1.0.0")
    repo.write(second)
    assert repo.run("check", "--proposed", "patch", "--waive", "It was wrong").code == 0
    repo.write(third)
    changes = repo.run("check", "--format", "json").json["changes"]
    assert [change["blocking"] for change in changes if change["parameter"] == "a"] == [True]


def test_a_hook_in_a_linked_worktree(repo, tmp_path, monkeypatch):
    repo.commit(
        {f"py/{path}": text for path, text in (BOTH | pyproject("1.0.0")).items()}, "v1.0.0"
    )
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    (tmp_path / "linked/py" / INIT).write_text(ONE[INIT])
    monkeypatch.setenv("GIT_DIR", str(repo.path / ".git/worktrees/linked"))
    assert run(tmp_path / "linked/py", "check").code == 1


@pytest.mark.skipif(os.name == "nt", reason="needs /dev")
def test_output_goes_through_an_open_file(lib, tmp_path):
    log = tmp_path / "log"
    log.write_text("before\n")
    with log.open("a") as stream:
        command = [sys.executable, "-m", "semverguard", "check", "--output", "/dev/stdout"]
        subprocess.run(command, cwd=lib.path, stdout=stream, check=True)
    assert log.read_text().startswith("before\nlib ")


def test_output_replaces_only_a_changelog_of_its_own(lib):
    for version in ("2.0.0", "3.0.0"):
        lib.write(ONE | pyproject(version))
        assert lib.run("changelog", "--output", "CHANGELOG.md").code == 0
    lib.write({"CHANGELOG.md": "## 1.0.0\n\n- By hand\n"})
    assert "would replace" in lib.run("changelog", "--output", "CHANGELOG.md").err


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"CHANGELOG.md": b"caf\xe9"}, "changelog --write"),
        ({"pyproject.toml": "[a]".encode("utf-16")}, "check"),
    ],
)
def test_a_file_that_is_not_utf8(lib, files, command):
    lib.write(files)
    result = lib.run(*command.split())
    assert (result.code, "is not UTF-8" in result.err) == (2, True)
