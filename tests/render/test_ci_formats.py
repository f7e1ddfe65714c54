"""`--format github` and `--format sarif`, and several projects in each format."""

import json
import shlex

import pytest
import yaml

from semverguard.model.api import Location
from semverguard.render.github import Annotation, annotation, render_annotations
from semverguard.render.sarif import Result, render_results
from tests.action.hosting import library
from tests.action.runner import ROOT, Command, commands_in
from tests.support import pyproject

WAIVER = "waivers: [{symbol: lib.old, rule: member-removed, reason: Never worked.}]"


@pytest.fixture
def released(repo):
    repo.commit(library("load(path, mode)", "old", version="1.0.0"), "v1.0.0")
    repo.write(library("dump", "load(path)", version="1.1.0") | {"semverguard.yaml": WAIVER})
    return repo


def results(repo, *arguments):
    [run] = repo.run(*arguments, "--format", "sarif").json["runs"]
    assert {one["ruleId"] for one in run["results"]} == {
        rule["id"] for rule in run["tool"]["driver"]["rules"]
    }
    return run["results"]


def test_an_annotation_escapes_its_properties_and_message():
    note = Annotation("error", "100%0A\r\nb: c, d", "a: b, c", Location("x,y:\r%.py", 3))
    assert annotation(note) == (
        "::error file=x%2Cy%3A%0D%25.py,line=3,title=a%3A b%2C c::100%250A%0Ab: c, d"
    )
    assert annotation(Annotation("notice", "plain")) == "::notice::plain"


@pytest.mark.parametrize(("number", "last"), [(10, "9"), (11, "And 2 more")])
def test_annotations_keep_to_the_cap_of_each_kind(number, last):
    notes = [Annotation("notice", "kept"), *(Annotation("error", str(n)) for n in range(number))]
    *errors, notice = commands_in(render_annotations(notes))
    assert [error.data.split(":")[0] for error in errors] == [*"012345678", last]
    assert notice == Command("notice", {}, "kept")


def test_only_what_fails_the_gate_is_an_error(released):
    def severities(*arguments):
        result = released.run("check", "--format", "github", *arguments)
        commands = commands_in(result.out)
        assert len(commands) == len(result.out.splitlines())
        return result.code, [(one.name, one.data.split(":")[0]) for one in commands]

    drift = ("warning", "the policy semverguard.yaml differs from the one at v1.0.0.")
    rest = [("notice", "lib.dump"), ("notice", "lib.old")]
    assert severities() == (1, [("error", "FAIL"), ("error", "lib.load"), drift, *rest])
    passed = [("warning", "lib.load"), drift, ("notice", "PASS"), *rest]
    assert severities("--proposed", "major") == (0, passed)


def test_an_addition_below_one_is_no_error_beside_a_break(repo):
    repo.commit(library("load", version="0.4.0"), "v0.4.0")
    repo.write(library("dump", version="0.4.1"))
    assert [one["level"] for one in results(repo, "check")] == ["error", "note"]


def test_sarif_has_places_levels_and_suppressions(released):
    removed, waived, added = results(released, "check")
    assert (removed["ruleId"], removed["level"]) == ("parameter-removed", "error")
    assert removed["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "lib/__init__.py"},
        "region": {"startLine": 2},
    }
    assert waived["suppressions"] == [{"kind": "external", "justification": "Never worked."}]
    assert (waived["level"], added["level"]) == ("note", "note")
    released.commit()
    assert results(released, "diff", "v1.0.0", "HEAD")[0]["level"] == "warning"


def test_a_fingerprint_outlives_a_move_and_a_new_verdict(released):
    def prints(*arguments):
        found = results(released, "check", *arguments)
        return {one["partialFingerprints"]["primaryLocationLineHash"] for one in found}

    before = prints()
    released.write(library("load(path, *, new=1)", "dump", "more"))
    assert len(before) == 3
    assert before < prints("--proposed", "major")


def test_sarif_shows_a_failure_that_no_change_explains(released):
    first = results(released, "check", "--proposed", "0.9.0")[0]
    assert (first["ruleId"], first["level"]) == ("version-rejected", "error")
    assert "goes down" in first["message"]["text"]


def test_sarif_numbers_equal_results_and_escapes_paths_and_braces():
    twin = Result("kind-changed", "note", "{0} [a](b)", Location("a b/#é.py"), ("lib.f",))
    log = yaml.safe_load(render_results([twin, twin]))
    first, second = log["runs"][0]["results"]
    assert first["fingerprints"] != second["fingerprints"]
    assert first["message"]["text"] == "{{0}} [a] (b)"
    place = first["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20b/%23%C3%A9.py"


def test_sarif_drops_the_least_severe_past_its_limit(monkeypatch):
    monkeypatch.setattr("semverguard.render.sarif._MAX_RESULTS", 1)
    found = [Result("kind-changed", level, level, None, (level,)) for level in ("note", "error")]
    [run] = yaml.safe_load(render_results(found))["runs"]
    assert [one["level"] for one in run["results"]] == ["error"]
    assert "1 more" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.parametrize("form", ["text", "json", "markdown", "github", "sarif"])
def test_every_project_of_a_monorepo_shows_in_every_format(repo, form):
    files = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["a", "b"]\n'}
    for name in "ab":
        files[f"{name}/pyproject.toml"] = pyproject("1.0.0", name)["pyproject.toml"]
        files[f"{name}/{name}/__init__.py"] = "".join(f"x{n} = 1\n" for n in range(30))
    repo.commit(files, "a-v1.0.0", "b-v1.0.0")
    repo.write({"a/a/__init__.py": "", "b/b/__init__.py": ""})
    result = repo.run("check", "--format", form)
    assert result.code == 1
    assert "a.x0" in result.out
    assert "b.x0" in result.out


def test_each_pre_commit_hook_passes_until_the_api_changes(repo):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    commands = [shlex.split(hook["entry"])[1:] for hook in hooks]
    repo.write(library("load", "save", version="1.0.0"))
    repo.run("snapshot")
    repo.commit({}, "v1.0.0")
    repo.commit()
    assert [repo.run(*command).code for command in commands] == [0, 0]
    repo.write(library("load"))
    assert repo.run(*commands[0]).code == 1
    repo.run("snapshot")
    assert [repo.run(*command).code for command in commands] == [0, 1]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("C:/my app/a.py", "file:///C:/my%20app/a.py"),
        ("D:\\app\\a.py", "file:///D:/app/a.py"),
        ("//host/share/a.py", "file://host/share/a.py"),
        ("a:b/c.py", "a%3Ab/c.py"),
    ],
)
def test_a_path_on_another_drive_is_a_file_uri(path, uri):
    log = json.loads(render_results([Result("member-removed", "error", "x", Location(path), ())]))
    [place] = log["runs"][0]["results"][0]["locations"]
    assert place["physicalLocation"]["artifactLocation"]["uri"] == uri
