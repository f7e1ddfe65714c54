"""The witnesses of the rules' cases, really run, and given to `impact` as clients."""

import ast
import asyncio
import builtins
import inspect
import sys
import tomllib
import warnings
from functools import cache
from pathlib import Path

import pytest

from semverguard import load_policy
from semverguard.impact.analysis import analyse
from semverguard.impact.library import main_releases
from semverguard.impact.sources import read_source
from semverguard.model.rules import OF_SCRIPTS, Rule
from semverguard.model.witness import instance_name, witness_of
from tests.cases import READERS, read_cases, reading_of

CASES = Path(__file__).parents[1] / "rules/cases"
MORE_CASES = Path(__file__).with_name("witnesses.txt")
MAJOR = [rule for rule in Rule if load_policy("default").levels[rule] == "major"]
MAJOR = [rule for rule in MAJOR if rule not in OF_SCRIPTS]  # `tests/scripts` runs those.


# Their witnesses may well survive, so `impact` only doubts them, unless they really raise.
MAY_SURVIVE = {
    Rule.DEFAULT_CHANGED,  # The new default may do as well.
    Rule.PARAMETER_ABSORBED,  # `**kwargs` may still heed the keyword.
    Rule.OVERLOAD_REMOVED,  # Where it goes by an argument's type.
    Rule.ABSTRACT_ADDED,  # In a protocol, whose methods are inherited.
    Rule.PROTO_FIELD_CHANGED,  # The field can still be read.
}
# One line cannot show all of these by raising. Every other rule's witnesses must.
UNPROVED = {
    Rule.DEFAULT_CHANGED: "the call runs, with another value",
    Rule.PARAMETER_MOVED: "the call runs, and an argument lands elsewhere",
    Rule.PARAMETER_ABSORBED: "`**kwargs` takes the keyword in silence",
    Rule.ABSTRACT_ADDED: "a second line must make an instance",
    Rule.HOOK_CHANGED: "a second line must have the library call the override",
    Rule.OVERLOAD_REMOVED: "only a type checker refuses the call",
    Rule.RECORD_CHANGED: "only a type checker misses a TypedDict's key",
}


@cache
def _changes_in(path):
    found = []
    for case in read_cases(path):
        if not case.title.endswith("]"):  # Such a case needs a later Python.
            reading = reading_of(case, whole=True)
            found += [(case, reading, cause[0]) for cause in reading.compared(READERS).causes]
    return found


def witnessed(rule):
    """Each change under the rule, with its case and the reading of both sides."""
    changes = _changes_in(CASES / f"{rule}.txt") + _changes_in(MORE_CASES)
    return [each for each in changes if each[2].fact.rule is rule]


def class_of(change):
    return change.scope_path if change.lineage else None


def imports_of(change, reading):
    """The imports that the witness takes for granted."""
    code = witness_of(change)
    if code.startswith(("import ", "from ")):
        return ""
    path = change.scope_path
    while "." in path and not _is_module(path, reading.apis[0]):
        path = path.rpartition(".")[0]
    base = getattr(change.fact.breaks, "base", "").rpartition(".")[0]
    return f"import importlib.metadata, inspect, weakref, {path}, {base or path}\n"


def _is_module(path, api):
    scopes = [surface.get(path) for surface in api.surfaces.values()]
    return any(scope and scope.form == "module" for scope in scopes)


def impact_on(change, reading):
    """The statuses and rules of all that `impact` says of the witness."""
    cls = class_of(change)
    declared = f"{instance_name(cls)}: {cls}\n" if cls else ""
    client = imports_of(change, reading) + declared + witness_of(change)
    source = read_source("main.py", "/app/main.py", client.encode())
    outcome = analyse(
        *main_releases(*reading.apis, READERS.look_up, reading.settlers(READERS)), [source], "/app"
    )
    assert not outcome.unread
    statuses = ("breaks", "doubts", "guarded", "unresolved")
    return {(status, use.rule) for status in statuses for use in getattr(outcome, status)}


def install(files, folder):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    project = tomllib.loads(files.get("pyproject.toml", "")).get("project", {})
    extras = [f"Provides-Extra: {name}" for name in project.get("optional-dependencies", ())]
    groups = {"console_scripts": project.get("scripts", {}), **project.get("entry-points", {})}
    entries = [
        f"[{group}]\n{name} = {target}"
        for group, targets in groups.items()
        for name, target in targets.items()
    ]
    (info := folder / "lib-1.dist-info").mkdir()
    (info / "METADATA").write_text("\n".join(["Name: lib", *extras]), "utf-8")
    (info / "entry_points.txt").write_text("\n".join(entries), "utf-8")


def execute(change, reading):
    """Run the witness, with an instance for the class's variable and a text for other names."""
    code, cls, names = witness_of(change), class_of(change), {}
    exec(imports_of(change, reading), names)
    nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    free = {node.id for node in nodes if isinstance(node.ctx, ast.Load)}
    for name in () if code.startswith("from ") else free - {*names, *vars(builtins)}:
        names[name] = _instance(eval(cls, names)) if cls and name == instance_name(cls) else "lib"
    result = eval(compile(code, "witness", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if inspect.iscoroutine(result):
        asyncio.run(result)


def _instance(cls):
    parameters = inspect.signature(cls).parameters.values()
    required = [p for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    return cls(**{parameter.name: "text" for parameter in required})


def error_under(files, folder, change, reading):
    folder.mkdir(parents=True)
    install(files, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        if not hasattr(warnings, "deprecated"):  # It came with Python 3.13.
            patch.setattr(warnings, "deprecated", lambda _: lambda marked: marked, raising=False)
        try:
            execute(change, reading)
        except Exception as error:
            return error
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "lib"]:
                del sys.modules[name]
    return None


def can_run(case):
    """Stubs and goldens hold no code, and `install` does not build a `setup.py`."""
    return not any(name.endswith((".pyi", ".pbtxt", "setup.py")) for name in case.old)


@pytest.mark.parametrize("rule", MAJOR)
def test_impact_finds_the_break_of_every_witness(rule):
    statuses = []
    for case, reading, change in witnessed(rule):
        said = {status for status, under in impact_on(change, reading) if under == rule}
        statuses.append("breaks" if "breaks" in said else min(said, default=None))
        allowed = ("breaks", "doubts") if rule in MAY_SURVIVE else ("breaks",)
        assert statuses[-1] in allowed, (case.title, witness_of(change))
    assert statuses
    assert ("doubts" in statuses) is (rule in MAY_SURVIVE)


@pytest.mark.parametrize("rule", MAJOR)
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_witness_runs_under_the_old_code_and_raises_under_the_new(rule, tmp_path):
    proofs = []
    for index, (case, reading, change) in enumerate(witnessed(rule)):
        if can_run(case):
            story = (case.title, witness_of(change))
            error = error_under(case.old, tmp_path / f"old{index}", change, reading)
            if isinstance(error, ModuleNotFoundError) and not error.name.startswith("lib"):
                continue  # The case has made a dependency up.
            assert error is None, story
            proofs.append(error_under(case.new, tmp_path / f"new{index}", change, reading))
            assert proofs[-1] or rule in UNPROVED, story
            if proofs[-1]:
                assert ("breaks", rule) in impact_on(change, reading), story
    assert (None in proofs) is (rule in UNPROVED)
