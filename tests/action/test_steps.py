"""The inputs, the clone, the cache and the limits, through the steps of action.yml."""

import os
import re
import sys

import pytest

from tests.action.hosting import library
from tests.action.runner import ACTION, ROOT
from tests.support import golden, pyproject


def test_no_expression_reaches_a_script_and_every_action_is_pinned():
    steps = ACTION["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    assert all(re.search(r"@[0-9a-f]{40}$", step["uses"]) for step in steps if "uses" in step)


def test_the_manual_lists_every_input_and_output():
    page = (ROOT / "docs/github-action.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([a-z-]+)` \|", page.split("## Inputs")[1].split("\n## C")[0], re.M)
    assert listed == [*ACTION["inputs"], *ACTION["outputs"]]


@pytest.mark.skipif(not os.getenv("SEMVERGUARD_TEST_INSTALL"), reason="needs a package registry")
@pytest.mark.parametrize("python", ["", sys.executable])
def test_it_installs_itself_into_an_environment_of_its_own(hosted, python):
    hosted.runner.installs = True
    hosted.runner.has_setup_python = not python
    hosted.pull_request(library("load"))
    run = hosted.run(python=python)
    assert (run.code, run.outputs["verdict"]) == (1, "fail"), run.log
    assert list(hosted.folder.glob("job*/semverguard/venv-*/bin/semverguard"))


def test_a_python_that_is_not_there_is_named_as_the_cause(hosted):
    hosted.runner.has_setup_python = False
    hosted.pull_request(library("load"))
    run = hosted.run(python="python2.1 $(touch made)")
    assert run.code == 2
    assert "The input python is no Python 3.11" in run.messages("error")[0]


def test_the_workspace_is_neither_imported_nor_changed(hosted):
    trap = "raise SystemExit(9)\n"
    names = ("yaml.py", "venv.py", "semverguard/__init__.py")
    hosted.pull_request(library("load") | dict.fromkeys(names, trap))
    hosted.drop_credentials()
    git = hosted.workspace.git
    before = git("rev-parse", "HEAD"), git("config", "--local", "--list")
    assert hosted.run(packages="lib").outputs["verdict"] == "fail"
    assert (git("rev-parse", "HEAD"), git("config", "--local", "--list")) == before
    assert git("status", "--porcelain", "--ignored") == ""


def test_a_fetch_that_is_refused_is_no_pass(hosted):
    hosted.pull_request(library("load"))
    hosted.drop_credentials()
    run = hosted.run(token="", fail="false")
    assert (run.code, run.outputs["verdict"]) == (2, "error")
    assert "contents: read" in run.messages("error")[0]


def test_a_complete_clone_needs_no_fetch(hosted):
    hosted.pull_request(library("load"))
    hosted.workspace.git("fetch", "-q", "--unshallow", "--tags")
    hosted.drop_credentials()
    run = hosted.run(token="", comment="false")
    assert run.code == 1
    assert "Only the tags that were here already" in run.messages("warning")[0]


def test_a_baseline_on_a_release_branch_is_fetched(hosted):
    hosted.origin.git("switch", "-q", "-c", "1.x")
    commit = hosted.origin.commit(library("load", "save", "dump", version="1.1.0"), "v1.1.0")
    hosted.origin.git("switch", "-q", "main")
    hosted.origin.commit(pyproject("1.2.0"))
    for old, ref in [("", "v1.1.0"), ("1.x", "origin/1.x"), (commit, commit)]:
        hosted.push()
        run = hosted.run(from_=old)
        assert (run.code, run.report["from"]["ref"]) == (1, ref)


def test_a_checkout_of_the_pull_requests_own_branch(hosted):
    hosted.origin.commit(library("load"))
    hosted.pull_request(library("load", "dump"), meanwhile={"NOTES": "x"})
    hosted.check_out("refs/pull/7/head")
    assert hosted.run().code == 0
    assert "Merged earlier, since the last release: 1 major" in hosted.comment


def test_a_checkout_of_something_else_is_not_passed_off_as_the_pull_request(hosted):
    hosted.pull_request(library("load"))
    hosted.check_out("refs/heads/main")
    assert "does not hold this pull request" in hosted.run().messages("warning")[0]
    assert hosted.github.comments == []
    assert hosted.run(to="refs/pull/7/merge").code == 1


def test_a_forks_token_warns_and_the_verdict_stands(hosted):
    for files, code in [(library("load"), 1), (library("load", "save", "dump"), 0)]:
        hosted.pull_request(files, fork=True)
        run = hosted.run()
        assert run.code == code
        assert "read-only on pull requests from forks" in run.messages("warning")[0]
        assert "This pull request adds" in run.summary
    assert hosted.github.writes == ["POST", "POST"]


def test_pull_request_target_reads_the_fork_under_the_base_branchs_policy(hosted):
    files = library("load") | {"semverguard.yaml": "ignore: [lib]"}
    hosted.pull_request(files, fork=True, event="pull_request_target")
    assert hosted.run().code == 1
    assert "adds 1 breaking change" in hosted.comment


def test_the_switches(hosted):
    hosted.pull_request(library("load"))
    run = hosted.run(fail="False", comment="false")
    assert (run.code, run.outputs["verdict"], hosted.github.requests) == (0, "fail", [])
    hosted.origin.git("tag", "-d", "v1.0.0")
    hosted.origin.commit({}, "nightly")
    hosted.origin.commit({"NOTES": "x"})
    hosted.push()
    assert (hosted.run().code, hosted.run(first_release="true").code) == (2, 0)


def test_policy_packages_goldens_and_folder(empty):
    def files(*functions):
        [text] = golden(*functions).values()
        return {
            "py/spec/lib.pbtxt": text,
            "py/pyproject.toml": pyproject("1.0.0")["pyproject.toml"],
        }

    empty.origin.commit(files("load", "save") | {"py/lax.yaml": "ignore: [lib.save]"}, "v1.0.0")
    empty.pull_request(files("load"))
    run = empty.run(working_directory="py", goldens="spec")
    assert (run.code, run.report["source"]) == (1, "goldens")
    assert run.annotations("error")[1].properties["file"] == "py/spec/lib.pbtxt"
    assert empty.run(working_directory="./py/", goldens="spec", policy="lax.yaml").code == 0
    assert "PASS" in empty.comment


def test_each_choice_of_packages_has_its_own_comment(empty):
    packages = {f"{name}/__init__.py": "x = 1\n" for name in "abc"}
    empty.origin.commit(pyproject("1.0.0") | packages, "v1.0.0")
    empty.pull_request(dict.fromkeys(packages, "y = 1\n"))
    for chosen in ("a, b", "c", "b\na\n"):
        empty.run(packages=chosen)
    found = [re.findall(r"- `(\w)\.x`", comment["body"]) for comment in empty.github.comments]
    assert found == [["a", "b"], ["c"]]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("fail", "yes", "Give true or false"),
        ("proposed", "$(touch made); `touch made`", "is not a PEP 440 version"),
        ("from_", "--upload-pack=touch made", "is no git ref"),
        ("to", "refs/pull/7/head:refs/heads/made", "is no git ref"),
        ("working_directory", "no\n::notice::such", "no such folder"),
    ],
)
def test_a_bad_input_is_one_error_and_stays_text(hosted, name, value, words):
    hosted.pull_request(library("load"))
    run = hosted.run(**{name: value})
    assert (run.code, run.outputs["verdict"], run.annotations("notice")) == (2, "error", [])
    [message] = run.messages("error")
    assert words in message
    assert words in run.summary
    assert not list(hosted.folder.rglob("made"))


def test_the_comment_follows_the_pull_request(hosted):
    hosted.pull_request({"NOTES": "x"})
    run = hosted.run()
    assert (run.code, hosted.github.comments) == (0, [])
    assert "No API changes." in run.summary
    for files, heading in [
        (library("load"), "## FAIL"),
        ({"semverguard.yaml": "rules: ["}, "## semverguard could not check"),
        ({"NOTES": "x"}, "## PASS"),
    ]:
        hosted.pull_request(files)
        hosted.run()
        assert hosted.comment.splitlines()[1].startswith(heading)


def test_the_cache_is_saved_when_it_has_grown_even_if_the_gate_fails(hosted):
    hosted.pull_request(library("load"))
    assert (hosted.run().code, len(hosted.runner.caches)) == (1, 1)
    assert (hosted.run().code, len(hosted.runner.caches)) == (1, 1)
    hosted.pull_request(library("save"))
    assert (hosted.run().code, len(hosted.runner.caches)) == (1, 2)


def test_a_huge_report_stays_within_every_limit_and_says_what_was_cut(empty):
    names = [f"{'長' * 450}_{number}" for number in range(1200)]
    empty.origin.commit(library("load", *names, version="1.0.0"), "v1.0.0")
    empty.pull_request(library("load", version="1.1.0"))
    run = empty.run()
    assert len(run.report["changes"]) == 1200
    assert len(run.summary.encode()) <= 2**20
    assert len(run.outputs["changelog"].encode()) < 128 * 2**10
    assert "more lines" in run.outputs["changelog"]
    for page in (run.summary, empty.comment):
        assert f"and {1200 - page.count('(`member-removed`)'):,} more" in page
        assert "The changelog is too long" in page
    assert f"{empty.github.url}/acme/lib/actions/runs/42" in empty.comment
    errors = run.messages("error")
    assert (len(errors), errors[0][:4], errors[-1][:14]) == (10, "FAIL", "And 1,192 more")
