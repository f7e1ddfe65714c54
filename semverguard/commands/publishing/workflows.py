"""The jobs and steps of a repository's GitHub workflows. They are only ever read."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.policy.document import Node, parse

FOLDER = ".github/workflows"
_MAX_BYTES = 1_000_000
_MAX_STEPS = 10_000  # Through aliases, a small file can stand for millions.


class Step(NamedTuple):
    line: int
    indent: int
    condition: str
    uses: str
    inputs: dict[str, str]
    run: str
    env: dict[str, str]
    folder: str
    may_fail: bool

    @property
    def action(self) -> str:
        """`uses` with no version, in lower case."""
        return self.uses.partition("@")[0].lower()


class Job(NamedTuple):
    name: str
    line: int
    indent: int
    condition: str
    needs: tuple[str, ...]
    calls: str  # A reusable workflow, which stands in place of steps.
    steps: tuple[Step, ...]


class Workflow(NamedTuple):
    path: str  # From the repository's root.
    text: str
    events: frozenset[str]
    runs_for_tags: bool
    inputs: tuple[str, ...]
    jobs: dict[str, Job]

    def before(self, job: Job) -> list[Job]:
        """The jobs that `job` waits for, the nearest first."""
        names = list(job.needs)
        for name in names:
            if name in self.jobs:
                names += [need for need in self.jobs[name].needs if need not in names]
        return [self.jobs[name] for name in names if name in self.jobs]


def read_workflows(root: Path) -> tuple[list[Workflow], list[SemverguardError]]:
    """The workflows, and what is wrong with those that cannot be read."""
    workflows, problems = [], []
    for file in sorted((root / FOLDER).glob("*")):
        if file.suffix.lower() in (".yml", ".yaml"):
            try:
                workflows.append(_workflow(root, f"{FOLDER}/{file.name}"))
            except SemverguardError as error:
                problems.append(error)
    return workflows, problems


def steps_of_action(root: Path, folder: str) -> tuple[Step, ...]:
    """Those of a composite action in this repository."""
    for name in ("action.yml", "action.yaml"):
        try:
            text = read_text(root, f"{folder}/{name}")
            top = parse(text.encode(), name, aliases=True)
        except SemverguardError:
            continue
        return tuple(_steps(_at(top, "runs", "steps"), text.split("\n")))
    return ()


def read_text(root: Path, path: str) -> str:
    try:
        file = (root / path).resolve()
        if not (file.is_relative_to(root) and file.is_file()):
            raise SemverguardError("is no file of this repository.", path)
        if file.stat().st_size > _MAX_BYTES:
            raise SemverguardError(f"is over the limit of {_MAX_BYTES:,} bytes.", path)
        return file.read_text("utf-8-sig", "replace")
    except (OSError, RuntimeError, ValueError) as error:
        raise SemverguardError("cannot be read. Check its permissions.", path) from error


def _workflow(root: Path, path: str) -> Workflow:
    text = read_text(root, path)
    top, lines = parse(text.encode(), path, aliases=True), text.split("\n")
    on = _at(top, "on")
    events = frozenset(_entries(on) or map(_text, on.sequence()))
    # A push with no filter is run for tags too. One that names only branches is not.
    filters = {key.partition("-")[0] for key in _entries(_at(on, "push"))}
    is_tag_pushed = "push" in events and ("tags" in filters or "branches" not in filters)
    inputs = [_at(on, event, "inputs") for event in ("workflow_dispatch", "workflow_call")]
    listed = _at(top, "jobs").value
    pairs = listed if isinstance(listed, tuple) else ()
    if sum(len(_at(job, "steps").sequence()) for _, job in pairs) > _MAX_STEPS:
        raise SemverguardError(f"has over {_MAX_STEPS:,} steps, which is the limit.", path)
    return Workflow(
        path=path,
        text=text,
        events=events,
        runs_for_tags=is_tag_pushed or bool(events & {"release", "create"}),
        inputs=tuple(name for node in inputs for name in _entries(node)),
        jobs={_text(key): _job(key, job, lines) for key, job in pairs},
    )


def _job(key: Node, job: Node, lines: list[str]) -> Job:
    return Job(
        name=_text(key),
        line=key.line,
        indent=_indent(lines, key.line),
        condition=_text(_at(job, "if")),
        needs=tuple(map(_text, _at(job, "needs").sequence())),
        calls=_text(_at(job, "uses")),
        steps=tuple(_steps(_at(job, "steps"), lines)),
    )


def _steps(listed: Node, lines: list[str]) -> Iterator[Step]:
    for step in listed.sequence():
        line = step.line
        if re.fullmatch(r" *- *(#.*)?", "".join(lines[line - 2 : line - 1])):
            line -= 1  # The dash stands on a line of its own.
        yield Step(
            line=line,
            indent=_indent(lines, line),
            condition=_text(_at(step, "if")),
            uses=_text(_at(step, "uses")),
            inputs={key: _text(value) for key, value in _entries(_at(step, "with")).items()},
            run=_text(_at(step, "run")),
            env={key: _text(value) for key, value in _entries(_at(step, "env")).items()},
            folder=_text(_at(step, "working-directory")),
            may_fail=_text(_at(step, "continue-on-error")).lower() == "true",
        )


def _indent(lines: list[str], line: int) -> int:
    text = "".join(lines[line - 1 : line])
    return len(text) - len(text.lstrip(" "))


def _entries(node: Node) -> dict[str, Node]:
    pairs = node.value if isinstance(node.value, tuple) else ()
    return {_text(key): value for key, value in pairs}


def _at(node: Node, *keys: str) -> Node:
    for key in keys:
        node = _entries(node).get(key, node._replace(value=None))
    return node


def _text(node: Node) -> str:
    return node.value.strip() if isinstance(node.value, str) else ""
