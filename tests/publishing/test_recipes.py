"""The docs' recipes, and what `init` prints for the same workflows without their gate."""

import re
import subprocess

import pytest
import yaml

from tests.action.hosting import library
from tests.publishing.pipeline import Pipeline
from tests.publishing.support import ROOT, TOOLS, follow, needs_tools, recipe
from tests.support import pyproject

SHIP = ".github/workflows/ship.yml"
SCM = {"pyproject.toml": '[project]\nname = "lib"\ndynamic = ["version"]\n[tool.setuptools_scm]\n'}
SETTINGS = """
[tool.semantic_release]
version_toml = ["pyproject.toml:project.version"]
commit_author = "Test <test@example.invalid>"
[tool.commitizen]
version_provider = "pep621"
tag_format = "v$version"
"""
COMMITIZEN_ACTION = """\
on: push
jobs:
  bump:
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0}
      - uses: commitizen-tools/commitizen-action@master
        with:
          increment: MINOR
          prerelease: ${{ inputs.prerelease }}
"""
BY_HAND = """\
on:
  workflow_dispatch:
    inputs: {version: {required: true}}
jobs:
    package:
        runs-on: ubuntu-latest
        steps: [uses: actions/checkout@v7, uses: actions/upload-artifact@v7]
    upload:
        if: github.repository == 'acme/lib'
        needs: package
        runs-on: ubuntu-latest
        steps:
        - uses: actions/download-artifact@v8
        - run: twine upload dist/*
"""


def ungated(text):
    """A recipe as it was before semverguard came."""
    workflow = yaml.load(text, yaml.BaseLoader)
    workflow["jobs"].pop("semverguard", None)
    for job in workflow["jobs"].values():
        job["steps"] = [s for s in job["steps"] if not re.search("OWNER|no_operation", str(s))]
        if "needs" in job:
            job["needs"] = "build"
    return yaml.safe_dump(workflow, sort_keys=False, width=200).replace("'on':", "on:")


def gated_by_init(repo, text):
    repo.write({SHIP: text})
    text = follow(repo.run("init").out, text)
    repo.write({SHIP: text})
    assert "The gate stands before it." in repo.run("init").out
    repo.git("clean", "-qfd")
    return text


@pytest.fixture(params=["docs", "init"])
def workflow(request, hosted):
    def get(heading):
        text = recipe(heading)
        return text if request.param == "docs" else gated_by_init(hosted.origin, ungated(text))

    return get


def assert_stopped(run, version):
    assert (run.has_failed, run.has_uploaded) == (True, False), run.log
    assert [gate.report["reason"].split()[0] for gate in run.gates] == [version], run.log
    assert run.gates[0].outputs["verdict"] == "fail"


def assert_published(run):
    assert (run.has_failed, run.has_uploaded) == (False, True), run.log
    assert [gate.outputs["required"] for gate in run.gates] == ["major"]


def test_trusted_publishing(hosted, workflow):
    text = workflow("Trusted publishing")
    hosted.origin.commit(library("load", version="1.4.1"), "v1.4.1")
    assert_stopped(Pipeline(hosted, text, "refs/tags/v1.4.1"), "1.4.1")
    delete = recipe("A refused tag", language="sh")
    hosted.workspace.git("config", "remote.origin.pushurl", str(hosted.origin.path))
    subprocess.run(["bash", "-c", delete], cwd=hosted.workspace.path, check=True)
    hosted.origin.commit(pyproject("2.0.0"), "v2.0.0")
    assert_published(Pipeline(hosted, text, "refs/tags/v2.0.0"))


def test_release_please(hosted, workflow):
    text = workflow("release-please")

    def run(version=None):
        def release_please(inputs):
            if version is None:
                return {}
            hosted.origin.git("tag", f"v{version}")
            return {"release_created": "true", "tag_name": f"v{version}"}

        hosted.origin.commit(pyproject(version) if version else library("load"))
        stand_ins = {"googleapis/release-please-action": release_please}
        return Pipeline(hosted, text, stand_ins=stand_ins)

    idle = run()
    assert (idle.has_failed, idle.has_uploaded, idle.gates) == (False, False, [])
    assert_stopped(run("1.1.0"), "1.1.0")
    hosted.origin.git("tag", "--delete", "v1.1.0")
    assert_published(run("2.0.0"))


def test_a_workflow_that_is_given_its_version_and_tags_later(empty):
    empty.origin.commit(library("load", "save") | SCM, "1.0.0")
    empty.origin.commit(library("load"))
    text = gated_by_init(empty.origin, BY_HAND)
    assert_stopped(Pipeline(empty, text, inputs={"version": "1.1.0"}), "1.1.0")
    assert_published(Pipeline(empty, text, inputs={"version": "2.0.0"}))


@needs_tools
@pytest.mark.parametrize("source", ["docs", "init"])
@pytest.mark.parametrize("tool", ["python-semantic-release", "commitizen"])
def test_the_real_tool_is_stopped_before_it_tags(empty, tool, source):
    origin = empty.origin
    settings = pyproject("1.0.0")["pyproject.toml"] + SETTINGS
    origin.commit(library("load", "save") | {"pyproject.toml": settings}, "v1.0.0")
    text = recipe(tool) if source == "docs" else gated_by_init(origin, ungated(recipe(tool)))

    origin.commit(library("load", "save", "copy"), message="chore: add copy")
    idle = Pipeline(empty, text)
    assert (idle.has_failed, idle.has_uploaded, idle.gates) == (False, False, []), idle.log

    head = origin.commit(library("load"), message="fix: tidy up")
    assert_stopped(Pipeline(empty, text), "1.0.1")
    assert (origin.git("tag"), origin.git("rev-parse", "main")) == ("v1.0.0", head)

    cure = recipe("python-semantic-release", language="sh")
    origin.commit(message=re.search('"(.*)"', cure)[1])
    assert_published(Pipeline(empty, text))
    assert 'version = "2.0.0"' in origin.git("show", "v2.0.0:pyproject.toml")


@needs_tools
def test_the_real_commitizen_is_asked_with_the_options_of_its_action(empty):
    settings = pyproject("1.0.0")["pyproject.toml"] + SETTINGS
    empty.origin.commit(library("load", "save") | {"pyproject.toml": settings}, "v1.0.0")
    empty.origin.commit(library("load"), message="fix: tidy up")
    text = gated_by_init(empty.origin, COMMITIZEN_ACTION)
    # It is installed already.
    text = re.sub(r".*(-m venv|/pip).*\n", "", text).replace("$RUNNER_TEMP/cz/bin", TOOLS)
    assert_stopped(Pipeline(empty, text), "1.1.0")


@needs_tools
def test_the_real_pre_commit_in_a_project_with_no_goldens(hosted, tmp_path, monkeypatch):
    """pre-commit installs the hook from this repository's last commit."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("VIRTUALENV_NO_PERIODIC_UPDATE", "1")
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    snippet = recipe("pre-commit", "other-ci.md")
    snippet = snippet.replace("https://github.com/OWNER/semverguard", str(ROOT))
    repo = hosted.origin
    repo.commit({".pre-commit-config.yaml": snippet.replace("COMMIT", head)})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")

    def hook(*functions):
        repo.write(library(*functions))
        repo.git("add", "-A")
        command = [f"{TOOLS}/pre-commit", "run"]
        return subprocess.run(command, cwd=repo.path, capture_output=True, text=True)

    added, removed = hook("load", "save", "copy"), hook("load")
    assert (added.returncode, "Passed" in added.stdout) == (0, True), added.stdout
    assert (removed.returncode, "lib.save" in removed.stdout) == (1, True), removed.stdout


def test_our_own_release_is_tagged_only_if_it_passes(empty):
    workflow = yaml.load((ROOT / ".github/workflows/release.yml").read_text(), yaml.BaseLoader)
    workflow["jobs"]["checks"] = {"steps": []}
    text, origin = yaml.safe_dump(workflow), empty.origin

    def release(version, baseline, *functions):
        about = {"semverguard/about.py": f'__version__ = "{version}"\n'}
        origin.write(library(*functions, version=version) | about)
        origin.run("snapshot")
        origin.commit()
        return Pipeline(empty, text, inputs={"baseline": baseline})

    release("1.0.0", "", "load", "save")
    origin.git("tag", "--delete", "v1.0.0")
    untagged = origin.git("rev-parse", "main")
    assert "Set a new version" in release("1.0.0", untagged, "load", "save").log
    assert_stopped(release("1.1.0", untagged, "load"), "1.1.0")
    assert origin.git("tag") == ""
    for version, baseline in [("2.0.0", untagged), ("2.0.1", "")]:
        run = release(version, baseline, "load")
        assert not run.has_failed, run.log
        assert origin.git("tag", "--points-at", "main") == f"v{version}"
