"""The verdict `incomplete`: when it is given, what decides it, and how each command tells it."""

import json

import pytest

import semverguard
from tests.support import pyproject, write

HEAD = "import wire\ndef load(): ...\nclass Widget(wire.Base):\n    def stop(self): ...\n"
SPIN = "    def spin(self): ...\n"
TURN = "    def turn(self): ...\n"
UNREADABLE = "exec('class Base: ...')\n"  # As a dependency, only importing shows its class.


def release(version, source=HEAD):
    return {**pyproject(version), "lib/__init__.py": source}


@pytest.fixture
def doubted(repo):
    """Two methods have left a class whose base cannot be read."""
    repo.commit(release("1.0.0", HEAD + SPIN + TURN), "v1.0.0")
    repo.write(release("1.0.1"))
    return repo


def check(repo, *options):
    result = repo.run("check", "--format", "json", *options)
    assert result.code == {"pass": 0, "fail": 1, "incomplete": 2}[result.json["verdict"]]
    return result.json


def test_a_doubt_changes_the_verdict_alone(doubted):
    report = check(doubted)
    keys = ("verdict", "required", "next_version", "safe_version", "warnings")
    assert [report[key] for key in keys] == ["incomplete", "patch", "1.0.1", "2.0.0", []]
    suspected = {"rule": "member-removed", "level": "major", "notice": None, "step": "python"}
    for change in report["changes"]:
        assert (change["rule"], change["level"]) == ("unverifiable", "patch")
        assert (change["blocking"], change["confirmed"]) == (True, None)
        assert change["suspected"] == suspected
    assert len(report["changes"]) == 2


@pytest.mark.parametrize(
    ("policy", "version", "verdict"),
    [
        ("", "1.1.0", "incomplete"),
        ("", "2.0.0", "pass"),
        ("versioning: {overbump: fail}", "2.0.0", "pass"),
        ("rules: {unverifiable: patch}", "1.0.1", "pass"),
        ("rules: {unverifiable: ignore}", "1.0.1", "pass"),
        ("rules: {unverifiable: minor}", "1.0.1", "fail"),
        ("rules: {unverifiable: minor}", "1.1.0", "pass"),
        ("extends: strict", "1.0.1", "fail"),
        ("extends: strict\nrules: {unverifiable: Incomplete}", "1.0.1", "incomplete"),
        ("extends: tensorflow", "1.0.1", "incomplete"),
        ("extends: scientific", "2.0.0", "incomplete"),  # It had no notice.
        ("rules: {member-removed: minor}", "1.0.1", "incomplete"),
        ("rules: {member-removed: minor}", "1.1.0", "pass"),
        ("rules: {member-removed: ignore}", "1.0.1", "pass"),
        ("ignore: [lib.Widget]", "1.0.1", "pass"),
        ("overrides: [{symbols: lib.Widget, max: minor}]", "1.0.1", "incomplete"),
        ("overrides: [{symbols: lib.Widget, max: minor}]", "1.1.0", "pass"),
        ("overrides: [{symbols: lib.Widget, rules: {unverifiable: patch}}]", "1.0.1", "pass"),
        ("overrides: [{symbols: lib.load, rules: {unverifiable: patch}}]", "1.0.1", "incomplete"),
        ("versioning: {scheme: calendar}", "2.0.0", "incomplete"),
        ("waivers: [{symbol: lib.Widget.*, rule: unverifiable, reason: x}]", "1.0.1", "pass"),
        ("waivers: [{symbol: lib.Widget.*, rule: member-removed, reason: x}]", "1.0.1", "pass"),
        ("waivers: [{symbol: lib.Widget.*, rule: kind-changed, reason: x}]", "1.0.1", "incomplete"),
        ("waivers: [{symbol: '*.spin', rule: unverifiable, reason: x}]", "1.0.1", "incomplete"),
    ],
)
def test_the_suspected_break_is_graded_by_the_policy(doubted, policy, version, verdict):
    doubted.write({"semverguard.yaml": policy})
    assert check(doubted, "--proposed", version)["verdict"] == verdict


@pytest.mark.parametrize(
    "policy",
    ["rules: {member-removed: incomplete}", "overrides: [{symbols: a, max: incomplete}]"],
)
def test_incomplete_is_no_level(doubted, policy):
    doubted.write({"semverguard.yaml": policy})
    result = doubted.run("check")
    assert (result.code, result.out) == (2, "")
    assert 'semverguard.yaml:1: "incomplete" is only for unverifiable' in result.err


def test_below_one_a_minor_release_is_enough(repo):
    repo.commit(release("0.4.0", HEAD + SPIN), "v0.4.0")
    repo.write(release("0.4.1"))
    report = check(repo)
    assert (report["verdict"], report["safe_version"]) == ("incomplete", "0.5.0")
    assert check(repo, "--proposed", "0.5.0")["verdict"] == "pass"


@pytest.mark.parametrize(
    ("used", "verdict"), [("load", "pass"), ("extra.Widget.spin", "incomplete")]
)
def test_the_cap_on_undocumented_names_holds_for_doubts(repo, used, verdict):
    files = {"semverguard.yaml": "undocumented: patch", "lib/extra.py": HEAD + SPIN}
    files["docs/api.rst"] = f"API\n===\n\n.. autofunction:: lib.{used}\n"
    repo.commit({**release("1.0.0", "def load(): ...\n"), **files}, "v1.0.0")
    repo.write({**pyproject("1.0.1"), "lib/extra.py": HEAD})
    assert check(repo)["verdict"] == verdict


def test_a_note_stops_nothing(repo):
    cls = "class Box:\n    {}\n    def fill(self):\n        self.other = 1\n"
    repo.commit(release("1.0.0", cls.format("size: int")), "v1.0.0")
    repo.write(release("1.0.1", cls.format("pass")))
    report = check(repo)
    [change] = report["changes"]
    assert (report["verdict"], change["rule"], change["suspected"]) == (
        "pass",
        "unverifiable",
        None,
    )


def test_a_certain_break_fails_and_one_waive_covers_the_doubts_too(doubted):
    doubted.write(release("1.0.1", HEAD.replace("def load(): ...\n", "")))
    report = check(doubted)
    assert (report["verdict"], report["required"]) == ("fail", "major")
    assert "but 1 change needs a major one" in report["reason"]
    assert "2 changes that could not be checked" in report["advice"][-1]
    assert check(doubted, "--waive", "Nobody used them.")["verdict"] == "pass"


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_a_doubt_is_told_once_with_its_names_and_its_step(doubted, form):
    result = doubted.run("check", "--format", form)
    assert (result.code, result.err) == (2, "")
    for words in ("INCOMPLETE", "may still supply it", "Widget.spin", "Widget.turn", "--python"):
        assert result.out.count(words) == 1, result.out


def test_sarif_has_an_error_for_each_name_and_the_verdict(doubted):
    result = doubted.run("check", "--format", "sarif")
    [run] = result.json["runs"]
    assert [(r["ruleId"], r["level"]) for r in run["results"]] == [("unverifiable", "error")] * 2
    assert "--python" in run["results"][0]["message"]["text"]
    assert "INCOMPLETE" in json.dumps(run["invocations"])


def steps(repo, *options):
    return {change["suspected"]["step"] for change in check(repo, *options)["changes"]}


def test_a_step_that_has_been_taken_is_not_advised(doubted, tmp_path):
    write(tmp_path, {"env/wire.py": UNREADABLE})
    assert steps(doubted, "--python", tmp_path / "env") == {"confirm"}
    assert steps(doubted, "--confirm") == {"python"}  # It cannot be imported without `wire`.
    report = check(doubted, "--python", tmp_path / "env", "--confirm")
    assert (report["verdict"], report["changes"][0]["confirmed"]) == ("fail", True)


def test_compiled_code_needs_wheels_and_init_says_so(repo):
    head = "from .core import Solid\nclass Widget(Solid):\n    def stop(self): ...\n"
    setup = "from setuptools import Extension, setup\n"
    setup += 'setup(packages=["lib"], ext_modules=[Extension("lib.core", ["core.c"])])\n'
    repo.commit({**release("1.0.0", head + SPIN), "setup.py": setup, "core.c": ""}, "v1.0.0")
    repo.commit(release("1.0.1", head))
    assert steps(repo) == {"wheels"}
    assert "check --confirm --from pypi" in repo.run("init").out


@pytest.mark.parametrize("form", ["text", "markdown", "github", "sarif"])
def test_a_confirmed_change_says_so(repo, form):
    repo.commit(release("1.0.0", "def load(): ...\ndef save(): ...\n"), "v1.0.0")
    repo.write(release("1.0.1", "def save(): ...\n"))
    assert "confirmed" not in repo.run("check", "--format", form).out
    assert "confirmed by importing" in repo.run("check", "--confirm", "--format", form).out


def test_next_names_no_version_until_the_doubt_is_settled(doubted, tmp_path):
    result = doubted.run("next")
    assert (result.code, result.out) == (2, "")
    assert all(words in result.err for words in ("Widget.spin", "--python", "1.0.1", "2.0.0"))
    write(tmp_path, {"env/wire.py": UNREADABLE})
    assert doubted.run("next", "--python", tmp_path / "env", "--confirm")[:2] == (0, "2.0.0\n")


def test_next_answers_where_the_doubt_makes_no_difference(doubted):
    doubted.write(release("1.0.1", HEAD.replace("def load(): ...\n", "")))
    assert doubted.run("next")[:2] == (0, "2.0.0\n")


def test_the_changelog_says_what_it_leaves_out(doubted, tmp_path):
    result = doubted.run("changelog")
    assert result.code == 0
    assert "would not pass the gate" in result.err
    assert "could not be checked: lib.Widget.spin" in result.err
    write(tmp_path, {"env/wire.py": UNREADABLE})
    assert "spin" in doubted.run("changelog", "--python", tmp_path / "env", "--confirm").out


def test_history_and_init_count_it_apart(doubted):
    doubted.commit({}, "v1.0.1")
    for form in ("text", "markdown", "html"):
        result = doubted.run("history", "--format", form)
        assert result.code == 0
        assert "INCOMPLETE" in result.out
        assert "1 could not be checked in full." in result.out
    [report] = doubted.run("history", "--format", "json").json["releases"]
    assert report["verdict"] == "incomplete"
    told = doubted.run("init").out
    assert "0 would have been refused" in told
    assert "1 could not be checked in full" in told
    assert "--confirm" not in told


def test_the_python_api(doubted, tmp_path):
    assert semverguard.check(doubted.path).verdict == "incomplete"
    write(tmp_path, {"env/wire.py": UNREADABLE})
    assert semverguard.check(doubted.path, python=tmp_path / "env", confirm=True).verdict == "fail"
    doubted.commit()
    options = {"folder": doubted.path, "python": tmp_path / "env", "confirm": True}
    assert semverguard.diff("v1.0.0", "HEAD", **options).changes[0].confirmed


@pytest.fixture
def branch(repo):
    repo.commit(release("1.0.0", HEAD + SPIN), "v1.0.0")
    repo.git("switch", "-qc", "work")
    repo.commit(release("1.0.0"))
    return repo


def test_a_branch_may_declare_what_is_in_doubt_and_the_release_still_owes(branch):
    report = check(branch, "--base", "main")
    assert report["verdict"] == "incomplete"
    assert "BREAKING CHANGE" in report["advice"][0]
    branch.commit(message="feat!: drop spin")
    report = check(branch, "--base", "main")
    assert report["verdict"] == "pass"
    assert "must be 2.0.0" in report["advice"][0]
    assert check(branch, "--proposed", "1.0.1")["verdict"] == "incomplete"


def test_a_doubt_that_was_merged_stops_no_later_branch(branch):
    branch.git("switch", "-qc", "later")
    branch.commit(release("1.0.0", HEAD + TURN))
    assert check(branch, "--base", "work")["verdict"] == "pass"


def test_a_doubt_that_is_waived_on_a_branch_owes_no_major_release(branch):
    assert check(branch, "--base", "main", "--waive", "The base has it.")["verdict"] == "pass"
    assert check(branch, "--proposed", "1.0.1")["verdict"] == "pass"


def test_a_monorepo_has_the_worst_verdict(repo):
    def project(name, version, source):
        files = {**pyproject(version, name), f"{name}/__init__.py": source}
        return {f"packages/{name}/{path}": text for path, text in files.items()}

    root = {"pyproject.toml": '[tool.semverguard]\nprojects = ["packages/*"]\n'}
    first = {**project("one", "1.0.0", HEAD + SPIN), **project("two", "1.0.0", HEAD)}
    repo.commit({**root, **first}, "one-v1.0.0", "two-v1.0.0")
    repo.commit(project("one", "1.0.1", HEAD))
    result = repo.run("check")
    assert result.code == 2
    assert result.out.endswith("INCOMPLETE 1 of 2 projects is in doubt: one.\n")
    repo.commit(project("two", "1.0.1", "import wire\n"))
    assert check(repo)["verdict"] == "fail"
