"""Knowing a step that uploads to a package index."""

import re
from collections.abc import Iterator
from pathlib import Path

from semverguard.commands.publishing.workflows import Step, read_text, steps_of_action
from semverguard.errors import SemverguardError

_ACTIONS = ("pypa/gh-action-pypi-publish", "jrubics/poetry-publish")
_MATURIN_ACTIONS = ("pyo3/maturin-action", "messense/maturin-action")
_COMMAND = re.compile(
    r"""(?<![\w-])
    (?P<tool>twine|uv|poetry|hatch|flit|pdm|rye|maturin|setup\.py)
    (?:[@=<>~]\S*)?                           # uvx twine@6
    (?:\ +-\S+(?:\ +(?!-|run\b)\S+)??){0,8}   # poetry -C lib
    (?:\ +(?:sdist|bdist_wheel))*
    \ +(?P<verb>upload|publish)(?![\w-])""",
    re.VERBOSE,
)
# A step that is handed one of these uploads, whatever make, tox or nox does on the way.
_CREDENTIALS = (
    "TWINE_PASSWORD",
    "UV_PUBLISH_TOKEN",
    "UV_PUBLISH_PASSWORD",
    "POETRY_PYPI_TOKEN_PYPI",
    "HATCH_INDEX_AUTH",
    "FLIT_PASSWORD",
    "PDM_PUBLISH_PASSWORD",
    "MATURIN_PYPI_TOKEN",
)
_REHEARSAL = re.compile(r"test[._-]?pypi|--dry-run|(?:-r|--repo\w*)[ =]test\b", re.IGNORECASE)
_SCRIPT = re.compile(r"(?:(?:ba)?sh +)?([\w.-]+(?:/[\w.-]+)+|[\w.-]+\.sh)(?!\S)")


def uploader(step: Step, root: Path) -> str | None:
    """What the step uploads with, itself or in a script or action of this repository."""
    steps = [step]
    if step.uses.startswith("./"):
        steps += steps_of_action(root, step.uses)
    return next(filter(None, (_own_uploader(each, root) for each in steps)), None)


def commands(script: str) -> Iterator[str]:
    """The simple commands of a shell script, without comments and without what it only prints."""
    for line in script.replace("\\\n", " ").split("\n"):
        code = re.sub(r"(^|\s)#.*", "", line)
        # An expression may hold `&&` too.
        for command in re.findall(r"(?:\$\{\{[^{}]*\}\}|[^;&|])+", code):
            if (words := command.split()) and words[0] not in ("echo", "printf"):
                yield " ".join(words)


def _own_uploader(step: Step, root: Path) -> str | None:
    settings = (*step.inputs.items(), *step.env.items())
    places = (value for key, value in settings if re.search(r"(?i)repo|url|^args$", key))
    if any(map(_is_rehearsal, places)):
        return None
    if step.action in _ACTIONS:
        return step.uses.partition("@")[0]
    verb = step.inputs.get("command")
    if step.action in _MATURIN_ACTIONS and verb in ("upload", "publish"):
        return f"maturin {verb}"
    found = [match for command in _reached(step, root) if (match := _COMMAND.search(command))]
    for match in found:
        if not _is_rehearsal(match.string):
            return f"{match['tool']} {match['verb']}"
    if step.run and not found and not _is_rehearsal(step.run):
        return next((f"a step that has {name}" for name in _CREDENTIALS if name in step.env), None)
    return None


def _is_rehearsal(text: str) -> bool:
    """Whether it names TestPyPI or a dry run. An expression may choose the real index too."""
    return bool(_REHEARSAL.search(re.sub(r"\$\{\{[^{}]*(?:&&|\|\|)[^{}]*\}\}", "", text)))


def _reached(step: Step, root: Path) -> Iterator[str]:
    for command in commands(step.run):
        yield command
        if script := _SCRIPT.match(command):
            try:
                yield from commands(read_text(root, f"{step.folder or '.'}/{script[1]}"))
            except SemverguardError:
                continue  # A program that is not the repository's.
