import json

import pytest

from semverguard.render.wrapping import wrapped


def functions(*names):
    return "".join(f"def {name}(): ...\n" for name in names)


@pytest.fixture
def busy(repo):
    """A feature and two other names go, and six names come."""
    repo.commit(
        {
            "lib/__init__.py": functions("keep", "a_hidden", "zenith"),
            "lib/corba.py": functions("call"),
            "lib/clients.py": "class CorbaClient: ...\nclass Client: ...",
            "lib/modes.py": "CORBA_MODE = 1\nPLAIN = 2\nOTHER_CORBA = 3",
            "docs/api.rst": ".. autofunction:: lib.zenith\n",
        },
        "v1.0.0",
    )
    (repo.path / "lib/corba.py").unlink()
    repo.commit(
        {
            "lib/__init__.py": functions("keep", *(f"fresh{n}" for n in range(6))),
            "lib/clients.py": "class Client: ...",
            "lib/modes.py": "PLAIN = 2",
        }
    )
    return repo


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_refusal_shows_what_blocks_and_counts_the_rest(busy, form):
    ask = ("check", "--proposed", "minor", "--format", form)
    out = busy.run(*ask).out
    assert "fresh" not in out
    assert "not blocking: 6 minor" in out.lower()
    assert out.index("lib.zenith") < out.index("lib.a_hidden")
    [gone] = [line for line in out.splitlines() if "also gone" in line.lower()]
    assert all(name in gone for name in ("CorbaClient", "CORBA_MODE", "OTHER_CORBA"))
    assert busy.run(*ask, "--all").out.count("lib.fresh") == 6


def test_a_pass_and_a_diff_list_every_level(busy):
    assert busy.run("check", "--proposed", "major").out.count("lib.fresh") == 6
    assert busy.run("diff", "v1.0.0", "HEAD").out.count("lib.fresh") == 6


def test_what_blocks_past_the_screen_is_counted(repo):
    repo.commit({"lib.py": functions("keep", *(f"n{n}" for n in range(30)))}, "v1.0.0")
    repo.commit({"lib.py": functions("keep")})
    out = repo.run("check").out
    assert (out.count("[member-removed]"), out.count("breaks:")) == (12, 4)
    assert "and 18 more" in out


def test_the_defining_path_is_no_other_name(repo):
    core = "class A:\n def f(self{}): ...\nclass B(A): ...\ndef g({}): ..."
    top = "from lib.core import A, B, g\n__all__ = ['A', 'B', 'g']"
    repo.commit({"lib/__init__.py": top, "lib/core.py": core.format(", x", "y")}, "v1.0.0")
    repo.commit({"lib/core.py": core.format("", "")})
    out = repo.run("check", "--all").out
    assert "lib.g   parameter y removed   [" in out
    assert "(and 1 more name)   [parameter-removed]\n       also as: lib.B.f\n" in out
    changes = json.loads(repo.run("check", "--format", "json").out)["changes"]
    assert changes[1]["also"] == ["lib.core.g"]


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_a_note_is_said_once(repo, form):
    repo.commit({"lib.py": "def f(a={}): return a"}, "v1.0.0")
    repo.commit({"lib.py": "def f(a=None):\n if a is None: a = make()\n return a"})
    out = repo.run("check", "--format", form).out
    assert (out.count("lib.f"), out.count("cannot tell")) == (1, 1)
    assert "cannot tell" in json.loads(repo.run("check", "--format", "json").out)["warnings"][0]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_monorepo_says_a_shared_change_once(repo, form):
    def members(python, names):
        return {
            f"packages/{name}/pyproject.toml": f'[project]\nname = "{name}"\nversion = "1.0.0"\n'
            f'requires-python = ">={python}"'
            for name in names
        }

    code = {f"packages/{name}/{name}/__init__.py": functions("f") for name in ("aa", "bb", "cc")}
    root = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["packages/*"]'}
    repo.commit(root | code | members("3.11", ["aa", "bb", "cc"]), "v1.0.0")
    repo.commit(members("3.12", ["aa", "bb"]))
    out = repo.run("check", "--format", form).out
    assert out.count("requires Python") == 1
    assert len([line for line in out.splitlines() if "cc" in line.replace("acc", "")]) == 1
    assert repo.run("check", "--format", form, "--all").out.count("requires Python") == 2


def test_text_is_wrapped_but_no_witness_and_no_other_format(busy, monkeypatch):
    whole = {form: busy.run("check", "--format", form).out for form in ("text", "json", "github")}
    monkeypatch.setenv("COLUMNS", "36")
    out = busy.run("check").out
    assert out.split() == whole.pop("text").split()
    assert "       breaks: from lib import zenith\n" in out
    assert all(len(line) <= 36 or "breaks:" in line for line in out.splitlines())
    assert all(busy.run("check", "--format", form).out == was for form, was in whole.items())


def test_wrapping_keeps_code_whole_and_starts_no_workflow_command():
    assert wrapped("aaaa bbbb ::error::x `c d e`", 9, " ") == "aaaa\n bbbb ::error::x\n `c d e`"
    assert wrapped('Run: git commit -m "a b"', 9, " ") == 'Run:\n git commit -m "a b"'
    assert wrapped("\x1b[1maaaa\x1b[0m bbbb", 9, " ") == "\x1b[1maaaa\x1b[0m bbbb"


def test_help_groups_the_options(repo):
    out = repo.run("check", "--help").out
    words = ("What to compare:", "--from", "Judging:", "--waive REASON", "Output:", "--format")
    assert sorted(words, key=out.index) == list(words)


def test_explain_answers_for_a_name_that_is_gone(busy):
    out = busy.run("explain", "lib.zenith").out
    assert out.startswith("lib.zenith is gone. In v1.0.0:")
    assert "docs/api.rst" in out
    assert busy.run("explain", "lib.never").code == 2
