"""What each release stored: a folder holds one format's goldens, of the package beside them."""

from itertools import product
from pathlib import Path

import pytest

from tests.cases import api_of
from tests.support import pyproject, run

INIT = "shop/__init__.py"
HEADER = "# semverguard golden, format 1, from source. Do not edit.\n"


def stored(version, folder):
    home = Path(__file__).with_name(version)
    files = {}
    for path in home.rglob("*.*"):
        if path.parent.name in ("shop", version, folder):
            name = path.relative_to(home).as_posix().removesuffix(".txt")
            files[name.replace(folder, "api/golden")] = path.read_text("utf-8")
    return files


@pytest.fixture(
    params=product(["format1", "format2"], ["goldens", "tensorflow-dialect"]), ids="-".join
)
def released(repo, request):
    repo.commit(stored(*request.param) | pyproject("1.0.0", "shop"), "v1.0.0")
    bumped = (repo.path / INIT).read_text().replace("1.0.0", "1.0.1")
    repo.write(pyproject("1.0.1", "shop") | {INIT: bumped})
    return repo


def test_goldens_of_an_earlier_revision_pass_with_a_note(released):
    report = released.run("check", "--format", "json").json
    assert (report["verdict"], report["changes"], report["policy"]) == (
        "pass",
        [],
        "semverguard.yaml",
    )
    assert ["They still serve" in warning for warning in report["warnings"]] == [True]
    assert released.run("snapshot", "--check").code == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [("LIMIT = 10", ""), ("LIMIT = 10", "LIMIT = 10\ndef added(): ..."), ("timeout", "wait")],
)
def test_a_change_that_they_miss_is_drift(released, old, new):
    released.write({INIT: (released.path / INIT).read_text().replace(old, new)})
    result = released.run("check")
    assert (result.code, "is stale" in result.err) == (2, True)
    assert released.run("snapshot", "--check").code == 1


def test_what_the_first_revision_misread_is_no_drift_though_a_later_change_is(repo):
    golden = {"api/golden/lib.pbtxt": f'{HEADER}path: "lib"\ntf_module {{\n}}\n'}
    repo.commit(golden | {"lib/__init__.py": "def unseen(): ..."} | pyproject("1.0.0"), "v1.0.0")
    repo.commit(pyproject("1.0.1"))
    assert (repo.run("check").code, repo.run("snapshot", "--check").code) == (0, 0)
    repo.commit({"lib/__init__.py": "def unseen(): ...\ndef added(): ..."})
    assert (repo.run("check").code, repo.run("snapshot", "--check").code) == (2, 1)


def test_renewed_goldens_show_no_change_even_without_their_source(released):
    assert released.run("snapshot").code == 0
    report = released.run("check", "--format", "json").json
    assert (report["changes"], report["warnings"]) == ([], [])
    released.git("worktree", "add", "-q", "../first", "v1.0.0")
    result = released.run("diff", "../first/api/golden", "./api/golden", "--format", "json")
    assert result.json["changes"] == []


def test_between_two_revisions_goldens_alone_lost_names_and_signatures_count(released):
    released.git("worktree", "add", "-q", "../first", "v1.0.0")
    text = (released.path / INIT).read_text()
    released.write({INIT: text.replace("LIMIT =", "BOUND =").replace("owner", "buyer")})
    assert released.run("snapshot").code == 0
    report = released.run("diff", "../first/api/golden", "./api/golden", "--format", "json").json
    assert {(each["symbol"], each["rule"]) for each in report["changes"]} == {
        ("shop.LIMIT", "member-removed"),
        ("shop.Cart.__init__", "parameter-renamed"),
    }
    assert ["two versions of semverguard" in each for each in report["warnings"]] == [True]


def test_with_no_commit_that_wrote_them_the_source_is_compared_and_a_note_given(released):
    released.commit({INIT: (released.path / INIT).read_text().replace("LIMIT = 10", "")})
    released.git("clone", "-q", "--depth", "1", released.path.as_uri(), "../shallow")
    shallow = released.path.with_name("shallow")
    released.git("-C", str(shallow), "fetch", "-q", "--depth", "1", "origin", "tag", "v1.0.0")
    report = run(shallow, "check", "--from", "v1.0.0", "--format", "json").json
    assert [each["symbol"] for each in report["changes"]] == ["shop.LIMIT"]
    assert any("not checked for drift" in each for each in report["warnings"])


def test_a_later_change_to_what_they_never_saw_is_no_drift(repo):
    golden = {"api/golden/lib.pbtxt": f'{HEADER}path: "lib"\ntf_module {{\n}}\n'}
    repo.commit(golden | {"lib/__init__.py": "class Unseen: ..."} | pyproject("1.0.0"), "v1.0.0")
    repo.commit({"lib/__init__.py": "class Unseen:\n    size = 1"} | pyproject("1.1.0"))
    assert (repo.run("check").code, repo.run("snapshot", "--check").code) == (0, 0)


@pytest.mark.parametrize(
    ("stored_type", "meant"), [("tuple[]", "tuple[()]"), ("list[T][int]", "Any")]
)
def test_the_types_that_format_1_misspelt_are_mended(stored_type, meant):
    member = f'member {{ name: "x" annotation: "{stored_type}" }}'
    api = api_of({"api/golden/lib.pbtxt": f'{HEADER}path: "lib"\ntf_module {{ {member} }}\n'})
    assert str(api.surfaces[""]["lib"].members["x"].annotation) == meant


@pytest.mark.parametrize(
    ("stored_type", "written"),
    [("tuple[]", "tuple[()]"), ("list[T]", "list[A] | list[B]"), ("list[T]", "list")],
)
def test_a_type_that_the_first_revision_spelled_otherwise_is_no_drift(repo, stored_type, written):
    member = f'member {{ name: "x" mtype: "<type \'property\'>" annotation: "{stored_type}" }}'
    variables = 'from typing import TypeVar\nA = TypeVar("A")\nB = TypeVar("B")\n'
    repo.commit(
        {
            "api/golden/lib.pbtxt": f'{HEADER}path: "lib"\ntf_module {{ {member} }}\n',
            "lib.py": f"{variables}x: {written} = make()\n",
        }
    )
    result = repo.run("snapshot", "--check")
    assert result.code == 0, result.out


@pytest.mark.parametrize("dialect", ["", ", tensorflow dialect"])
def test_a_class_that_the_first_revision_took_for_a_value_is_no_drift(repo, dialect):
    header = f"# semverguard golden, format 1, from source{dialect}. Do not edit.\n"
    member = 'member { name: "Made" mtype: "<type \'property\'>" }'
    repo.commit(
        {
            "api/golden/lib.pbtxt": f'{header}path: "lib"\ntf_module {{ {member} }}\n',
            "lib.py": 'Made = type("Made", (), {"size": 1})\n',
        }
    )
    result = repo.run("snapshot", "--check", *["--dialect", "tensorflow"] * bool(dialect))
    assert result.code == 0, result.out
