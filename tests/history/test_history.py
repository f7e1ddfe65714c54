import gc
import re

import pytest
from markdown_it import MarkdownIt

from semverguard.commands.history import read_history
from semverguard.history.text import render_text
from semverguard.model.api import Scope
from semverguard.releases.request import Request
from tests.support import pyproject, run


def module(text):
    return {"lib/__init__.py": text}


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-05-31T12:00:00+0000")
    repo.commit({"pyproject.toml": '[project]\nname = "lib"\n'} | module("print 'old'\n"), "v0.1.0")
    repo.commit(module("print 'older'\n"), "v0.2.0")
    repo.commit(module("def a(): ...\ndef b(): ...\n"), "v0.3.0")
    repo.commit(module("def a(): ...\n"), "v0.4.0")
    repo.commit({}, "v1.0.0rc1")
    repo.commit(module("def a(): ...\ndef c(): ...\n"), "v1.0.0")
    repo.commit(module("def a(x): ...\ndef c(): ...\ndef d(): ...\n"), "v1.0.1")
    return repo


def test_the_table_has_a_row_for_each_release_and_exits_0(project):
    result = project.run("history")
    header, table, notes, ending = result.out.split("\n\n")
    assert (result.code, result.err, header) == (0, "", "lib   6 releases, policy default")
    assert table.splitlines() == [
        "release  date        made   needed  verdict     major  minor  symbols  note",
        "v0.1.0   2024-05-31                 not judged",
        "v0.2.0   2024-05-31                 not judged",
        "v0.3.0   2024-05-31                 first                           3",
        "v0.4.0   2024-05-31  minor  major   PASS            1      0        2  allowed below 1.0",
        "v1.0.0   2024-05-31  major  minor   PASS            0      1        3",
        "v1.0.1   2024-05-31  patch  major   FAIL            1      1        4",
    ]
    assert notes.startswith("v0.1.0 to v0.2.0 are not judged. The last: lib/__init__.py:1: ")
    assert notes.endswith("Tags that are no release of their own: v1.0.0rc1.")
    assert ending.startswith("2 of 3 releases kept the version's promise, and 1 broke it. 2 could")
    assert "check --from v1.0.0 --to v1.0.1" in ending


def test_json_holds_the_reports_that_check_gives(project):
    found = project.run("history", "--format", "json").json
    pairs = [("v0.3.0", "v0.4.0"), ("v0.4.0", "v1.0.0"), ("v1.0.0", "v1.0.1")]
    assert found["releases"] == [
        project.run("check", "--from", old, "--to", new, "--format", "json").json
        for old, new in pairs
    ]
    assert [tag["symbols"] for tag in found["tags"]] == [None, None, 3, 2, 3, 4]
    assert [tag["tag"] for tag in found["tags"] if tag["problem"]] == ["v0.1.0", "v0.2.0"]
    assert found["left_out"] == ["v1.0.0rc1"]


def test_the_policy_of_today_judges_every_release(project):
    waiver = "{symbol: lib.a, rule: parameter-added-required, reason: Unused., release: '1.0.1'}"
    project.write({"semverguard.yaml": f"rules: {{member-added: patch}}\nwaivers: [{waiver}]\n"})
    lines = [line.split() for line in project.run("history").out.splitlines()]
    row = dict(zip(lines[2], lines[8], strict=False))
    assert (row["release"], row["verdict"], row["waived"]) == ("v1.0.1", "PASS", "1")


def test_a_failure_that_the_bump_does_not_explain_has_its_reason(repo):
    repo.commit(module("def a(): ...\ndef b(): ...\n"), "v1.0.0")
    repo.commit(module("def a(): ...\n"), "v2.0.0")
    out = repo.run("history", "--policy", "scientific").out
    assert "FAIL" in out and "must be deprecated for 2 minor releases" in out


def test_a_baseline_other_than_the_row_above_is_named(repo):
    for tag in ("v1.0.0", "v1.1.0rc1", "v1.2.0"):
        repo.commit(module("def a(): ...\n"), tag)
    assert repo.run("history").out.count("against v1.0.0") == 1


def test_colour_changes_nothing_but_the_colour(project):
    history = read_history(Request.at(project.path))
    coloured = render_text(history, colour=True)
    assert "\x1b[1;31mFAIL\x1b[0m" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == render_text(history)


def test_a_history_holds_no_api(project):
    def live_scopes():
        gc.collect()
        return sum(type(each) is Scope for each in gc.get_objects())

    start = live_scopes()
    history = read_history(Request.at(project.path))
    assert history.releases[-1].report.changes
    assert live_scopes() <= start


def test_markdown_keeps_a_default_as_text_in_its_cell(repo):
    repo.commit(module("def a(x='plain'): ...\n"), "v1.0.0")
    repo.commit(module("def a(x='<b>*x*|https://a.example/b|c'): ...\n"), "v1.1.0")
    parser = MarkdownIt().enable("table")
    page = parser.render(repo.run("history", "--symbol", "lib.a", "--format", "markdown").out)
    assert "&lt;b&gt;*x* | <code>https://a.example/b</code> | c'</td>" in page
    table = parser.render(repo.run("history", "--format", "markdown").out)
    assert table.count("<tr>") == 3 and "<td><strong>FAIL</strong></td>" in table


def test_one_release_is_a_history_with_nothing_to_compare(repo):
    repo.commit(module("def a(): ...\n"), "v1.0.0")
    for form in ("text", "markdown", "html"):
        assert "no two releases to compare" in repo.run("history", "--format", form).out
    assert repo.run("history", "--format", "json").json["releases"] == []


@pytest.mark.parametrize(
    ("files", "tags", "cause"),
    [
        (module(""), [], "git fetch --tags"),
        (module(""), ["nightly"], "there are nightly. Set tag-pattern"),
        ({"README": ""}, ["v1.0.0"], "no release can be read"),
    ],
)
def test_with_nothing_to_read_it_exits_2(repo, files, tags, cause):
    repo.commit(files, *tags)
    code, out, err = repo.run("history")
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err


def test_a_shallow_clone_says_that_releases_may_be_missing(project, tmp_path):
    project.git("clone", "-q", "--depth=2", project.path.as_uri(), tmp_path / "shallow")
    result = run(tmp_path / "shallow", "history")
    assert result.code == 0 and "shallow, so releases may be missing" in result.out


def test_a_monorepo_has_a_history_for_each_project(repo):
    repo.write({"pyproject.toml": '[tool.semverguard]\nprojects = ["libs/*"]\n'})
    for name in ("one", "two"):
        files = pyproject("1.0.0", name) | {f"{name}/__init__.py": "def a(): ...\n"}
        repo.commit({f"libs/{name}/{path}": text for path, text in files.items()}, f"{name}-1.0.0")
    repo.commit({"libs/two/two/__init__.py": ""}, "two-1.1.0")
    assert "Run this in its folder: libs/one/, libs/two/" in repo.run("history").err
    [report] = run(repo.path / "libs/two", "history", "--format", "json").json["releases"]
    assert (report["from"]["ref"], report["verdict"]) == ("two-1.0.0", "fail")


def test_since_starts_at_that_release(repo):
    for minor in range(3):
        repo.commit({"lib.py": ""}, f"v1.{minor}.0")
    releases = repo.run("history", "--since", "v1.1.0", "--format", "json").json["tags"]
    assert [release["tag"] for release in releases] == ["v1.1.0", "v1.2.0"]


def test_a_change_to_the_distribution_is_no_event_of_a_name(repo):
    project = '[project]\nname = "lib"\nrequires-python = ">=3.{}"\n'
    repo.commit({"pyproject.toml": project.format(8), "lib.py": "def f(): ..."}, "v1.0.0")
    repo.commit({"pyproject.toml": project.format(9), "lib.py": "def g(): ..."}, "v2.0.0")
    events = repo.run("history", "--symbol", "lib.f", "--format", "json").json["events"]
    assert [event["event"] for event in events] == ["present", "removed"]
