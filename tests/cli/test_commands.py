import os
import subprocess
import sys

import pytest

import semverguard
from semverguard.model.rules import RULES
from tests.support import GOLDEN, golden, pyproject, run

COMMAND = [sys.executable, "-m", "semverguard"]


@pytest.fixture
def broken(repo):
    repo.commit(golden("load path", "save path") | pyproject("1.0.0"), "v1.0.0")
    repo.commit(golden("load path", "dump path") | pyproject("1.1.0"))
    return repo


def test_the_json_report(broken):
    result = broken.run("check", "--to", "HEAD", "--format", "JSON")
    report = result.json
    removal, addition = report.pop("changes")
    assert result.code == 1
    assert report == {
        "schema": 1,
        "verdict": "fail",
        "required": "major",
        "next_version": "2.0.0",
        "safe_version": "2.0.0",
        "bump": "minor",
        "reason": "1.1.0 is a minor release, but 1 change needs a major one.",
        "advice": ["Release 2.0.0, undo the change, or waive it in semverguard.yaml."],
        "project": "lib",
        "from": {"ref": "v1.0.0", "commit": broken.git("rev-parse", "HEAD~"), "version": "1.0.0"},
        "to": {"ref": "HEAD", "commit": broken.git("rev-parse", "HEAD"), "version": "1.1.0"},
        "source": "goldens",
        "symbols_checked": 3,
        "policy": "default",
        "warnings": [],
    }
    assert (removal["rule"], removal["symbol"], removal["waiver"]) == (
        "member-removed",
        "lib.save",
        None,
    )
    assert addition["location"]["path"] == GOLDEN
    assert " ".join(addition) == (
        "rule level symbol parameter also surfaces message before after witness location "
        "waiver notice blocking"
        " documented confirmed suspected"
    )


def test_the_output_file_takes_the_report_and_the_exit_code_stands(broken, tmp_path):
    result = broken.run("check", "--format", "markdown", "--output", tmp_path / "out/report.md")
    assert result == (1, "", "")
    assert (tmp_path / "out/report.md").read_text().startswith("## FAIL")


def test_next_prints_only_the_version(broken):
    assert broken.run("next") == (0, "2.0.0\n", "")


def test_the_changelog_of_a_tagged_release_has_its_date(broken, monkeypatch):
    assert broken.run("changelog").out.startswith("## [1.1.0]\n")
    assert "would not pass" in broken.run("changelog").err
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2025-03-04T12:00:00Z")
    broken.commit(pyproject("2.0.0"))
    broken.git("tag", "-am", "Release", "v2.0.0")
    assert broken.run("changelog").out.startswith("## [2.0.0] - 2025-03-04\n\n### Removed\n")


@pytest.mark.parametrize("version", ["1.0.0", "2.0.0.dev0"])
def test_the_changelog_of_work_in_progress(broken, version):
    assert broken.run("changelog", "--proposed", version).out.startswith("## [Unreleased]\n")


def test_explain(tmp_path):
    listing = run(tmp_path, "explain").out
    assert all(rule in listing for rule in RULES)
    (tmp_path / "semverguard.yaml").write_text("rules: {default-changed: ignore}")
    one = run(tmp_path, "explain", "Default-Changed").out
    assert one.startswith("default-changed: ignore under the policy semverguard.yaml\n")
    assert "timeout=5" in one


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("check --from v9", '"v9" is no git ref'),
        ("check --from 1.0", 'Did you mean "v1.0.0"?'),
        ("check --from=--output=written", "is no git ref"),
        ("check --from=", "is no git ref"),
        ("check --proposed 1.x", "not a PEP 440 version"),
        ("check --policy strct", 'Did you mean "strict"?'),
        ("check --output api", "cannot be written"),
        ("diff gone.whl HEAD", "gone.whl"),
        ("diff pyproject.toml HEAD", "pyproject.toml"),
        ("explain member-remove", 'Did you mean "member-removed"?'),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(broken, arguments, said):
    result = broken.run(*arguments.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err
    assert broken.git("status", "--porcelain") == ""


@pytest.mark.parametrize("arguments", ["chek", "check --form x", "check --format xml", "diff a"])
def test_a_usage_error_exits_with_2(tmp_path, arguments):
    assert run(tmp_path, *arguments.split()).code == 2


def test_outside_a_repository(tmp_path):
    assert "not in a git repository" in run(tmp_path, "check").err
    assert "a.whl: no such file" in run(tmp_path, "diff", "a.whl", "b.whl").err


@pytest.mark.parametrize("error", [KeyError("x"), EOFError(), BrokenPipeError(32, "Broken pipe")])
def test_a_crash_is_never_taken_for_a_verdict(broken, monkeypatch, error):
    def crash(*_):
        raise error

    monkeypatch.setattr("semverguard.commands.check.compare_sides", crash)
    result = broken.run("check")
    assert (result.code, result.err.count("\n"), "crashed" in result.err) == (2, 1, True)
    monkeypatch.setenv("SEMVERGUARD_DEBUG", "1")
    assert "Traceback" in broken.run("check").err


def test_a_closed_pipe_leaves_the_verdict(broken):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "check", "--proposed", "major"]
    done = subprocess.run(command, cwd=broken.path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_pipe_gets_utf8_under_any_code_page(broken, monkeypatch):
    broken.write(golden("größe"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([*COMMAND, "check"], cwd=broken.path, capture_output=True)
    assert (done.returncode, "lib.größe".encode() in done.stdout) == (1, True)


def test_without_git(broken, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = subprocess.run([*COMMAND, "check"], cwd=broken.path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "git was not found. Install it, and put it on PATH.\n",
    )


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize(("no_colour", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(broken, monkeypatch, no_colour, is_coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_colour)
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "check"], cwd=broken.path, stdout=terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown) == is_coloured


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_nothing_heavy(option):
    script = f"import sys, semverguard.cli; semverguard.cli.main(['{option}']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "semverguard " in done.stdout.splitlines()[0]
    loaded = set(done.stdout.splitlines()[-1].split())
    assert loaded.isdisjoint({"rich", "yaml", "git", "msgspec", "packaging", "google"})


def test_the_python_api(broken):
    report = semverguard.check(broken.path, old="v1.0.0", policy=semverguard.load_policy("strict"))
    assert isinstance(report, semverguard.Report)
    assert (report.verdict, report.next_version, report.policy) == ("fail", "2.0.0", "strict")
    listed = semverguard.diff("v1.0.0", "HEAD", folder=broken.path).changes
    assert [(c.symbol, c.blocking) for c in listed] == [("lib.save", False), ("lib.dump", False)]
    assert [c.blocking for c in report.changes] == [True, False]
    with pytest.raises(semverguard.SemverguardError):
        semverguard.check(broken.path, proposed="soon")
    assert [getattr(semverguard, name).__name__ for name in dir(semverguard)] == semverguard.__all__
