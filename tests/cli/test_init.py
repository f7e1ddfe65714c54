import pytest
import yaml

from semverguard import load_policy
from tests.commands.test_monorepo import ROOT, member
from tests.publishing.support import USES, installed_from
from tests.support import golden, pyproject, run

WORKFLOW = ".github/workflows/semverguard.yml"
GATED = "jobs: {a: {steps: [uses: me/semverguard@v1]}}"
SCM = {"pyproject.toml": '[project]\nname = "a"\ndynamic = ["version"]\n[tool.setuptools_scm]\n'}


def steps(repo, path=WORKFLOW):
    return yaml.safe_load((repo.path / path).read_text())["jobs"]["api"]["steps"]


def test_it_shows_what_it_found_and_writes_two_files(repo, monkeypatch):
    installed_from(monkeypatch)
    repo.commit(member("a", "1.0.0", folder="."), "v1.0.0")
    repo.commit(member("a", "1.1.0", folder="."), "v1.1.0", "v1.2.0rc1")
    assert run(repo.path / "src", "init") == (
        0,
        "a\n"
        "  packages  a (src/a)\n"
        "  version   1.1.0, from pyproject.toml\n"
        '  tags      2 releases, the last v1.1.0, spelled "v{version}"\n'
        "  docs      none found\n"
        "  replay    of the last 2 releases, 0 would have been refused\n\n"
        "Wrote ../semverguard.yaml\n"
        f"Wrote ../{WORKFLOW}\n\n"
        "Found no workflow that publishes. Run `semverguard check` before each upload.\n\n"
        "Next: semverguard check\n",
        "",
    )
    assert load_policy(repo.path / "semverguard.yaml").levels == load_policy().levels
    assert steps(repo)[1]["uses"] == USES
    report = repo.run("check", "--proposed", "minor", "--format", "json").json
    assert (report["verdict"], report["warnings"]) == ("pass", [])
    repo.write({"semverguard.yaml": "ignore: [a]"})
    assert "the policy semverguard.yaml differs" in repo.run("check").out


def test_the_workflow_runs_whenever_a_declaration_can_change(repo):
    repo.commit(member("a", "1.0.0", folder="."))
    repo.run("init")
    events = yaml.safe_load((repo.path / WORKFLOW).read_text())[True]
    assert list(events) == ["pull_request", "merge_group"]
    assert {"synchronize", "edited", "labeled", "unlabeled"} < set(events["pull_request"]["types"])


def test_a_gate_on_releases_alone_leaves_pull_requests_to_be_gated(repo):
    release = f"on: push\n{GATED}"
    repo.commit(member("a", "1.0.0", folder=".") | {".github/workflows/ship.yml": release})
    repo.run("init")
    assert steps(repo)[1]["uses"] == "me/semverguard@v1"


def test_the_policys_examples_are_valid(repo):
    repo.commit(member("a", "1.0.0", folder="."))
    repo.run("init")
    path = repo.path / "semverguard.yaml"
    text = path.read_text().replace("#   ", "  ")
    path.write_text(text.replace("# ignore", "ignore").replace("# overrides", "overrides"))
    assert (len(load_policy(path).ignore), len(load_policy(path).overrides)) == (1, 1)


@pytest.mark.parametrize(
    "files",
    [
        {"semverguard.yaml": "", WORKFLOW: "Mine"},
        {
            "pyproject.toml": '[tool.semverguard]\npolicy = "strict"',
            ".github/workflows/ci.yaml": f"on: pull_request\n{GATED}",
        },
    ],
)
def test_what_is_there_is_kept(repo, files):
    repo.commit(member("a", "1.0.0", folder=".") | files)
    result = repo.run("init")
    assert (result.code, result.out.count("Kept"), repo.git("status", "--short")) == (0, 2, "")


@pytest.mark.parametrize(
    ("files", "tags", "said"),
    [
        (SCM, ["1.0"], "version   from the tags"),
        (SCM, ["1.0"], "Next: semverguard check --proposed minor"),
        ({"pyproject.toml": ""}, [], "version   not found"),
        ({}, [], "tags      no final release yet"),
        ({}, ["py-1.0", "py-1.1", "js-4.0", "old"], 'set tag-pattern = "py-{version}"'),
        (golden("load"), [], "goldens   found"),
        (member("b", "1.0") | member("c", "1.0", folder="tests/c"), [], '= [".", "libs/b"]\n'),
    ],
)
def test_it_says_what_to_do_about(repo, files, tags, said):
    repo.commit(member("a", "1.0.0", folder=".") | files, *tags)
    assert said in repo.run("init").out


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (pyproject("1.0.0"), "found no Python package"),
        (member("a", "1.0") | member("b", "1.0"), 'projects = ["libs/a", "libs/b"]'),
        ({"lib.py": "", "semverguard.yml": ""}, "Rename it"),
    ],
)
def test_nothing_is_written_for_a_project_that_could_not_be_checked(repo, files, said):
    repo.commit(files)
    result = repo.run("init")
    assert (result.code, repo.git("status", "--short")) == (2, "")
    assert said in result.err


def test_a_monorepo_gets_one_policy_and_one_workflow(repo):
    repo.commit(ROOT | member("a", "1.0") | member("b", "2.0"), "a-v1.0")
    out = repo.run("init").out
    assert "a (libs/a/)\n" in out
    assert out.count("no final release yet") == 1
    assert repo.git("status", "--short") == "?? .github/\n?? semverguard.yaml"


def test_a_project_in_a_folder_gets_a_workflow_of_its_own(repo):
    repo.commit(member("a", "1.0", folder="py: lib"))
    assert run(repo.path / "py: lib", "init").code == 0
    given = steps(repo, ".github/workflows/semverguard-a.yml")[1]["with"]
    assert given == {"working-directory": "py: lib"}
