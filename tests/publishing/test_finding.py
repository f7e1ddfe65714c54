"""Which steps `init` takes for a release, and what it says to put before them."""

import re
from textwrap import dedent

import pytest
import yaml

from tests.action.hosting import library
from tests.commands.test_monorepo import member
from tests.publishing.support import USES, follow
from tests.publishing.test_recipes import SCM, SHIP
from tests.support import run

CHECKOUT = "uses: actions/checkout@v7"
PYPA = "uses: pypa/gh-action-pypi-publish@release/v1"
SEMANTIC = "uses: python-semantic-release/python-semantic-release"
NONE = "Found no workflow that publishes."


def workflow(*steps, on="release"):
    listed = "".join(f"      - {step.replace(chr(10), chr(10) + ' ' * 8)}\n" for step in steps)
    return f"on: {on}\njobs:\n  ship:\n    runs-on: ubuntu-latest\n    steps:\n{listed}"


def init(repo, text, files=None):
    repo.commit(library("load", version="1.0.0") | {SHIP: text} | (files or {}))
    result = repo.run("init")
    assert (result.code, repo.git("diff")) == (0, "")
    return result.out


def jobs(repo, text, files=None):
    return yaml.safe_load(follow(init(repo, text, files), text))["jobs"]


@pytest.mark.parametrize(
    ("step", "tool"),
    [
        (PYPA, "pypa/gh-action-pypi-publish"),
        (PYPA + "\nwith:\n  repository-url: ${{ inputs.dry && 'test.pypi.org' || '' }}", "pypa/"),
        ("run: python -m build && python -m twine upload dist/*", "twine upload"),
        ("run: |\n  uvx twine@6 \\\n    upload dist/*", "twine upload"),
        ("run: |\n  twine upload -r testpypi d/*\n  twine upload d/*", "twine upload"),
        ("run: uv run poetry -C lib publish --build", "poetry publish"),
        *((f"run: {t} publish", f"{t} publish") for t in ["uv", "hatch", "flit", "pdm", "maturin"]),
        ("uses: PyO3/maturin-action@v1\nwith: {command: upload}", "maturin upload"),
        ("run: make ship\nenv: {TWINE_PASSWORD: x}", "a step that has TWINE_PASSWORD"),
        ("run: ./scripts/ship --yes", "twine upload"),
        ("uses: ./.github/actions/ship", "uv publish"),
        (f"{SEMANTIC}@v10", "python-semantic-release"),
        ("run: uv run semantic-release -v version --minor", "python-semantic-release"),
        ("run: cz bump --yes", "commitizen"),
        ("uses: commitizen-tools/commitizen-action@master", "commitizen"),
        (PYPA + "\nwith: {repository-url: 'https://test.pypi.org/legacy/'}", None),
        ("run: twine upload d/*\nenv: {TWINE_REPOSITORY: testpypi, TWINE_PASSWORD: x}", None),
        ("run: |\n  twine check d/* # twine upload\n  echo now run uv publish", None),
        ("run: poetry publish --dry-run", None),
        ("run: uv run publish", None),
        (f"{SEMANTIC}@v10\nwith: {{tag: false}}", None),
        ("run: npm publish && npx semantic-release", None),
        ("run: semantic-release version --print", None),
        ("uses: PyO3/maturin-action@v1\nwith: {command: build}", None),
    ],
)
def test_what_releases(repo, step, tool):
    files = {
        "scripts/ship": "#!/bin/sh\n${PREFIX}twine upload dist/*\n",
        ".github/actions/ship/action.yml": "runs: {steps: [run: uv publish]}",
    }
    said = f"{SHIP} releases in its job ship, with {tool}" if tool else NONE
    assert said in init(repo, workflow(CHECKOUT, step), files)


def test_the_step_has_the_uploads_condition_and_the_checkouts_folder(repo):
    condition = "!cancelled() && startsWith(github.ref, 'refs/tags/')"
    text = workflow(CHECKOUT + "\nwith: {path: src}", f'if: "{condition}"\n{PYPA}')
    gate = {"uses": USES, "if": condition, "with": {"working-directory": "src"}}
    assert jobs(repo, text)["ship"]["steps"][1] == gate
    assert "Add `&& success()`" in repo.run("init").out


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\N{BOM}" + text.replace("\n", "\r\n"),
        lambda text: text.replace(f"- {PYPA}", f"-\n        {PYPA}"),
        lambda text: f"x: &up {{{PYPA}}}\n" + text.replace(f"- {PYPA}", "- *up"),
        lambda text: re.sub(r"(?m)^      ", "    ", text),
    ],
)
def test_the_step_fits_the_file_however_it_is_laid_out(repo, change):
    steps = jobs(repo, change(workflow(CHECKOUT, PYPA)))["ship"]["steps"]
    assert [step["uses"] for step in steps] == [CHECKOUT[6:], USES, PYPA[6:]]


def test_a_job_of_its_own_checks_out_what_was_built(repo):
    text = dedent(f"""\
        on: push
        jobs:
          plan: {{steps: [run: plan]}}
          build:
            needs: plan
            steps:
              - {CHECKOUT}
                with: {{ref: "${{{{ needs.plan.outputs.tag }}}}"}}
          ship:
            needs: build
            if: github.ref_type == 'tag'
            steps:
              - {CHECKOUT}
                with: {{repository: other/tools}}
              - {PYPA}
        """)
    found = jobs(repo, text)
    gate = found["semverguard"]
    assert (gate["needs"], gate["if"]) == (["build", "plan"], "github.ref_type == 'tag'")
    assert gate["steps"][0]["with"]["ref"] == "${{ needs.plan.outputs.tag }}"
    assert found["ship"]["needs"] == ["build", "semverguard"]


@pytest.mark.parametrize(
    ("ref", "inputs"),
    [
        ("v10.6.1", {"no_operation_mode": True}),
        ("v9", {"root_options": "--noop"}),
        ("0123abc", {"no_operation_mode": True, "root_options": "--noop"}),
    ],
)
def test_the_dry_run_is_dry_in_each_version_of_semantic_release(repo, ref, inputs):
    text = workflow(CHECKOUT, f"{SEMANTIC}@{ref}\nwith: {{force: minor}}", PYPA)
    assert jobs(repo, text)["ship"]["steps"][1]["with"] == {"force": "minor"} | inputs
    assert "git commit --allow-empty" in repo.run("init").out


def test_a_dry_run_keeps_the_set_up_and_drops_what_pushes(repo):
    script = "pip install python-semantic-release\n  git push\n  semantic-release -c a.toml version"
    dry_run = jobs(repo, workflow(CHECKOUT, f"run: |\n  {script} && git push"))["ship"]["steps"][1]
    assert dry_run["run"].split("\n") == [
        "pip install python-semantic-release",
        "semantic-release --noop -c a.toml version",
    ]


def test_a_reusable_workflow_with_no_checkout_is_gated_by_its_caller(repo):
    caller = "on: release\njobs:\n  call:\n    uses: ./.github/workflows/upload.yml\n"
    files = {".github/workflows/upload.yml": workflow(PYPA, on="workflow_call")}
    assert jobs(repo, caller, files)["call"]["needs"] == ["semverguard"]
    assert "upload.yml" not in repo.run("init").out


def test_another_repositorys_workflow_is_a_doubt(repo):
    called = "org/shared/.github/workflows/publish.yml@v1"
    text = f"on: [push, pull_request]\njobs:\n  call:\n    uses: {called}\n"
    assert jobs(repo, text)["semverguard"]["steps"][1]["if"] == "github.ref_type == 'tag'"
    assert f"may publish: its job call calls {called}" in repo.run("init").out


@pytest.mark.parametrize(
    ("steps", "is_gated"),
    [
        ([f"uses: {USES}", PYPA], True),
        (["run: semverguard check", PYPA], True),
        ([f"uses: {USES}\nif: github.event_name == 'pull_request'", PYPA], False),
        ([PYPA, f"uses: {USES}"], False),
        ([f"uses: {USES}\nwith: {{fail: false}}", PYPA], False),
        ([f"uses: {USES}\ncontinue-on-error: true", PYPA], False),
        ([f"{SEMANTIC}@v10", f"uses: {USES}", PYPA], False),
    ],
)
def test_a_gate_counts_if_it_can_stop_the_release(repo, steps, is_gated):
    out = init(repo, workflow(CHECKOUT, *steps))
    assert ("The gate stands" in out, "Nothing gates it" in out) == (is_gated, not is_gated)


@pytest.mark.parametrize("guard", ["", " && needs.semverguard.result == 'success'"])
def test_an_upload_that_would_outlast_its_gate_is_named(repo, guard):
    text = workflow(PYPA) + f"    needs: semverguard\n    if: always(){guard}\n"
    out = init(repo, text + f"  semverguard: {{steps: [uses: {USES}]}}\n")
    assert ("lets it run after a failure" in out) == (not guard)


def test_it_says_when_nothing_names_the_version(repo):
    assert "the input `proposed`" in init(repo, workflow(CHECKOUT, PYPA, on="schedule"), SCM)


def test_a_project_in_a_folder_is_told_of_its_own_workflow(repo):
    files = {
        f".github/workflows/{name}.yml": workflow(CHECKOUT, f"run: uv publish libs/{name}/dist/*")
        for name in "ab"
    }
    repo.commit(member("a", "1.0") | member("b", "1.0") | files)
    out = run(repo.path / "libs/a", "init").out
    assert re.findall(r"(\S+) releases in", out) == ["../../.github/workflows/a.yml"]
    assert "working-directory: libs/a\n" in out


@pytest.mark.parametrize(
    "text",
    [
        "jobs: [",
        "jobs: *nowhere",
        b"\xff\xfe\x00",
        "#" * 1_000_001,
        f"a: &a [{'x,' * 200}]\njobs: {{{'j: {steps: *a},' * 200}}}",
    ],
    ids=["syntax", "alias", "binary", "large", "expands"],
)
def test_a_workflow_that_cannot_be_read_is_named(repo, text):
    assert f"Could not look for an upload in {SHIP}" in init(repo, text)
