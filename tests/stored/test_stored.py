"""What the first release stored: `format1` holds its goldens, of the package beside them."""

from pathlib import Path

import pytest

from tests.support import pyproject

STORED = Path(__file__).with_name("format1")
INIT = "shop/__init__.py"


def stored(folder):
    return {
        path.relative_to(STORED)
        .as_posix()
        .removesuffix(".txt")
        .replace(folder, "api/golden"): path.read_text("utf-8")
        for path in STORED.rglob("*.*")
        if path.parent.name in ("shop", STORED.name, folder)
    }


@pytest.fixture(params=["goldens", "tensorflow-dialect"])
def released(repo, request):
    repo.commit(stored(request.param) | pyproject("1.0.0", "shop"), "v1.0.0")
    repo.write(pyproject("1.0.1", "shop"))
    return repo


def test_goldens_of_an_earlier_revision_pass_with_a_note(released):
    report = released.run("check", "--format", "json").json
    assert (report["verdict"], report["changes"], report["policy"]) == (
        "pass",
        [],
        "semverguard.yaml",
    )
    assert ["would renew them" in warning for warning in report["warnings"]] == [True]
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
    header = "# semverguard golden, format 1, from source. Do not edit.\n"
    golden = {"api/golden/lib.pbtxt": f'{header}path: "lib"\ntf_module {{\n}}\n'}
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


@pytest.mark.parametrize(
    ("stored_type", "written"),
    [("tuple[]", "tuple[()]"), ("list[T]", "list[A] | list[B]"), ("list[T]", "list")],
)
def test_a_type_that_the_first_revision_spelled_otherwise_is_no_drift(repo, stored_type, written):
    header = "# semverguard golden, format 1, from source. Do not edit.\n"
    member = f'member {{ name: "x" mtype: "<type \'property\'>" annotation: "{stored_type}" }}'
    variables = 'from typing import TypeVar\nA = TypeVar("A")\nB = TypeVar("B")\n'
    repo.commit(
        {
            "api/golden/lib.pbtxt": f'{header}path: "lib"\ntf_module {{ {member} }}\n',
            "lib.py": f"{variables}x: {written} = make()\n",
        }
    )
    result = repo.run("snapshot", "--check")
    assert result.code == 0, result.out


def test_an_annotation_that_they_miss_is_reported_from_the_source(released):
    text = (released.path / INIT).read_text()
    released.write({INIT: text.replace(": int", ": bytes")})
    report = released.run("check", "--format", "json").json
    assert "annotation-incompatible" in {change["rule"] for change in report["changes"]}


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
