"""What the Action takes from each event: declarations, releases and the two sides."""

import pytest

from tests.action.hosting import library
from tests.support import pyproject

FROM_TAGS = {"pyproject.toml": '[project]\nname = "lib"\ndynamic = ["version"]\n'}


@pytest.fixture
def owing(empty):
    """Its versions come from tags, and a break has been merged since 1.4.0."""
    empty.origin.commit(library("load", "save") | FROM_TAGS, "v1.4.0")
    empty.origin.commit(library("load"))
    return empty


@pytest.mark.parametrize(
    ("told", "code", "words"),
    [
        ({"labels": ["bug", "Breaking"]}, 0, "declared by the label"),
        ({"title": "feat(io)!: drop save"}, 0, "in its title"),
        ({"message": "feat!: drop save", "event": "pull_request_target"}, 0, "by the commit"),
        ({"labels": ["non-breaking"], "title": "Drop save!"}, 1, "add the label"),
    ],
)
def test_a_pull_request_declares_its_break(hosted, told, code, words):
    hosted.pull_request(library("load"), meanwhile={"NOTES": "x"}, **told)
    run = hosted.run()
    assert (run.code, run.outputs["required"], run.outputs["next-version"]) == (
        code,
        "major",
        "2.0.0",
    )
    assert run.report["changes"][0]["blocking"] == bool(code)
    assert words in hosted.comment
    assert "lib.save" in hosted.comment


def test_a_job_that_is_run_again_sees_a_new_label(hosted):
    hosted.pull_request(library("load"))
    hosted.github.pulls[7]["labels"] = [{"name": "breaking"}]
    hosted.attempt = 2
    assert hosted.run().code == 0


def test_a_releases_title_is_judged_whatever_its_labels(owing):
    owing.pull_request({"NEWS": "x"}, title="chore(main): release 1.5.0", labels=["breaking"])
    run = owing.run()
    assert (run.code, run.report["to"]["version"]) == (1, "1.5.0")
    assert "The title says that this is release 1.5.0" in owing.comment


def test_a_tag_on_the_pull_requests_last_commit_is_not_its_own_baseline(owing):
    owing.pull_request({"NEWS": "x"})
    owing.origin.git("tag", "v1.5.0", "refs/pull/7/head")
    run = owing.run()
    assert (run.code, run.report["from"]["ref"]) == (1, "v1.4.0")


@pytest.mark.parametrize(
    ("told", "code"), [({"labels": ["breaking"]}, 0), ({"message": "feat!: less"}, 0), ({}, 1)]
)
def test_a_queue_asks_what_its_pull_request_declared(hosted, told, code):
    hosted.pull_request(library("load"), **told)
    hosted.merge_group(library("load"), "Tidy (#7)")
    run = hosted.run()
    assert (run.code, run.outputs["next-version"]) == (code, "2.0.0")


def test_a_queue_that_cannot_ask_lets_a_break_in_but_no_small_release(owing):
    owing.merge_group(library("dump"), "Tidy (#7)")
    run = owing.run()
    assert (run.code, run.outputs["next-version"]) == (0, "2.0.0")
    assert "pull-requests: read" in run.messages("warning")[0]
    owing.merge_group({"NEWS": "x"}, "Merge pull request #7 from acme/release/1.5.0\n\nNews")
    assert owing.run().code == 1


def test_pull_request_target_judges_the_merge(hosted):
    hosted.origin.commit(library("load", "save", "dump"))
    release = pyproject("1.1.0")
    hosted.pull_request(library("load", "save"), event="pull_request_target", meanwhile=release)
    hosted.origin.git("tag", "v1.1.0")
    run = hosted.run()
    assert (run.code, run.report["from"]["ref"]) == (1, "v1.1.0")


@pytest.mark.parametrize(
    ("name", "payload", "ref"),
    [
        ("release", {"release": {"tag_name": "v1.4.1"}}, "refs/tags/v1.4.1"),
        ("workflow_dispatch", {}, "refs/tags/v1.4.1"),
        ("schedule", {}, "refs/heads/main"),
    ],
)
def test_a_tag_is_judged_whatever_the_job_has_edited(owing, name, payload, ref):
    owing.origin.git("tag", "v1.4.1")
    owing.event(name, payload, ref)
    owing.workspace.write(library("load(stamp=1)", version="1.4.1"))
    run = owing.run()
    assert (run.code, run.report["from"]["ref"]) == (1, "v1.4.0")
    assert "delete the tag" in run.summary


def test_a_version_that_the_job_raises_beyond_the_tag_is_the_release(hosted):
    hosted.origin.commit(pyproject("1.0.1"), "v1.0.1")
    hosted.event("workflow_dispatch", {})
    hosted.workspace.write(library("load", version="1.0.2"))
    run = hosted.run()
    assert (run.code, run.report["from"]["ref"]) == (1, "v1.0.1")


def test_workflow_run_judges_the_tag_that_started_the_first_workflow(owing):
    commit = owing.origin.commit({}, "v1.4.1")
    owing.origin.commit({"NOTES": "x"})
    owing.event("workflow_run", {"workflow_run": {"head_branch": "v1.4.1", "head_sha": commit}})
    run = owing.run()
    assert (run.code, run.report["to"]["ref"]) == (1, "v1.4.1")


def test_a_job_for_one_project_passes_on_its_siblings_tag(empty):
    files = {}
    for name in "ab":
        files[f"{name}/pyproject.toml"] = pyproject("1.0.0", name)["pyproject.toml"]
        files[f"{name}/{name}.py"] = "x = y = 1\n"
    empty.origin.commit(files, "a-v1.0.0", "b-v1.0.0")
    empty.origin.commit({"b/b.py": "x = 1\n"}, "a-v1.0.1")
    empty.push("refs/tags/a-v1.0.1")
    run = empty.run(working_directory="b")
    assert run.code == 0
    assert "Not judged" in run.summary
