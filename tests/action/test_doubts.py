"""Open doubts in the Action, and the input `confirm`."""

import json
import os
import venv

import pytest

from semverguard.action.doubts import refuse_to_run_strangers
from semverguard.errors import SemverguardError
from tests.action.hosting import library
from tests.action.mock_github import TOKEN, basic
from tests.support import pyproject

HEAD = "import wire\nclass Widget(wire.Base):\n    def stop(self): ...\n"


@pytest.fixture
def doubted(empty, monkeypatch):
    monkeypatch.delenv("pythonLocation", raising=False)
    first = {**pyproject("1.0.0"), "lib/__init__.py": HEAD + "    def spin(self): ...\n"}
    empty.origin.commit(first, "v1.0.0")
    return empty


def test_an_open_doubt_is_incomplete_and_obeys_fail(doubted):
    doubted.pull_request({"lib/__init__.py": HEAD})
    run = doubted.run()
    assert run.code == 2, run.log
    names = ("verdict", "required", "next-version", "safe-version")
    assert [run.outputs[name] for name in names] == ["incomplete", "patch", "1.0.1", "2.0.0"]
    for page in (run.summary, doubted.comment):
        assert "## INCOMPLETE" in page
        assert page.count("lib.Widget.spin") == 1
        assert "dependencies in an earlier step" in page
    assert len(run.annotations("error")) == 2
    run = doubted.run(fail="false")
    assert (run.code, run.outputs["verdict"]) == (0, "incomplete")


def test_confirm_imports_with_the_jobs_python_and_without_the_token(doubted, tmp_path, monkeypatch):
    home, seen = tmp_path / "job", tmp_path / "seen.json"
    venv.create(home, symlinks=True)
    [packages] = home.glob("lib/*/site-packages")
    (packages / "wire.py").write_text(
        "import json, os, pathlib, sys\nexec('class Base: ...')\n"
        f"pathlib.Path({str(seen)!r}).write_text(json.dumps([sys.prefix, dict(os.environ)]))\n"
    )
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    doubted.pull_request({"lib/__init__.py": HEAD})
    doubted.drop_credentials()  # So the Action writes a header of its own.
    run = doubted.run(confirm="true")
    assert run.code == 1, run.log
    assert [change["confirmed"] for change in run.report["changes"]] == [True]
    prefix, environment = json.loads(seen.read_text())
    assert prefix == str(home)
    assert not environment.get("LD_LIBRARY_PATH")
    assert TOKEN not in str(environment)
    assert basic(TOKEN) not in str(environment)


def test_confirm_is_refused_under_pull_request_target(hosted, tmp_path):
    ran = tmp_path / "ran"
    files = library("load", "save")
    files["lib/__init__.py"] += f"open({str(ran)!r}, 'w').close()\n"
    hosted.pull_request(files, fork=True, event="pull_request_target")
    run = hosted.run(confirm="true", fail="false")
    assert (run.code, run.outputs["verdict"]) == (2, "error")
    assert "refused under pull_request_target" in run.log
    assert not ran.exists()


def started_by(event, repository):
    return {"workflow_run": {"event": event, "head_repository": {"full_name": repository}}}


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("workflow_run", started_by("pull_request", "own/lib")),
        ("workflow_run", started_by("push", "visitor/lib")),
        ("issue_comment", {"issue": {"pull_request": {}}}),
    ],
)
def test_confirm_is_refused_wherever_a_pull_request_starts_a_trusted_job(name, event):
    with pytest.raises(SemverguardError, match=f"refused under {name}"):
        refuse_to_run_strangers(name, event, "own/lib")
    refuse_to_run_strangers("workflow_run", started_by("push", "Own/lib"), "own/lib")
