"""Which commits may have made a change: a quick guess from the text, for a proof to check."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from semverguard.model.api import Form
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.project.files import PROJECT_FILES
from semverguard.trees.commits import Edit
from semverguard.trees.git import Repository

_MAX_FOLDERS = 50
_TEXTS_HELD = 4
_REQUIREMENT = Rule.PYTHON_REQUIREMENT_RAISED
# How well an edit fits: a word came or went in the definition, a line with it changed there,
# the definition changed at all, or a line with the word changed elsewhere in the file.
_APPEARS, _REWORDED, _TOUCHED, _MENTIONED = 4, 3, 2, 1


def files_of(change: Change, prefix: str) -> set[str]:
    """Where the name is defined, and where it is offered, on either side."""
    if change.fact.rule == _REQUIREMENT:
        return {prefix + name for name in PROJECT_FILES}
    members = filter(None, (change.old, change.new))
    return {*change.files, *(member.location.path for member in members if member.location)}


def folders_of(changes: Sequence[Change], prefix: str) -> list[str]:
    """Few enough for a command line."""
    paths = {path for change in changes for path in files_of(change, prefix)}
    folders = sorted({posixpath.dirname(path) or path for path in paths})
    return folders if len(folders) <= _MAX_FOLDERS else [posixpath.commonpath(folders) or "."]


def find_suspects(
    repository: Repository, edits: Sequence[Edit], changes: Sequence[Change], prefix: str
) -> Mapping[Change, list[str]]:
    """For each change, the commits that fit it best first, and the newest first among equals."""
    by_file: dict[str, list[Change]] = defaultdict(list)
    by_name: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for path in files_of(change, prefix):
            by_file[path].append(change)
        if change.fact.parameter is None:
            by_name[change.symbol.rpartition(".")[2]].append(change)
    ranked: dict[Change, list[tuple[int, int, str]]] = defaultdict(list)
    with repository.blobs() as blob:
        read = lru_cache(_TEXTS_HELD)(
            lambda name: _Text(blob(name).decode("latin-1") + "\n" if name else "")
        )
        for age, edit in sorted(enumerate(edits), key=lambda item: item[1].path):
            if None in (edit.before, edit.after):
                for change in by_name.get(_module_name(edit.path), ()):
                    ranked[change].append((-_APPEARS, age, edit.commit))
            if edit.path in by_file:
                for change, fit in _fits(by_file[edit.path], read(edit.after), read(edit.before)):
                    ranked[change].append((-fit, age, edit.commit))
    return {
        change: list(dict.fromkeys(commit for _, _, commit in sorted(found)))
        for change, found in ranked.items()
    }


class _Text:
    def __init__(self, text: str) -> None:
        self.lines = set(text.split("\n"))
        self._passages: dict[tuple[str, ...], str] = {(): text}

    def passage(self, names: tuple[str, ...]) -> str:
        """The innermost class or function of these that the text has. Overloads count as one."""
        if names not in self._passages:
            outer = self.passage(names[:-1])
            self._passages[names] = "".join(_definitions(outer, names[-1])) or outer
        return self._passages[names]


def _fits(changes: Sequence[Change], one: _Text, other: _Text) -> Iterator[tuple[Change, int]]:
    changed = "\n".join(one.lines ^ other.lines)
    for change in changes:
        word, names = _word(change), _names(change)
        passages = [text.passage(names) for text in (one, other)]
        if passages[0] != passages[1]:
            mentions = [_mentions(word, passage) for passage in passages]
            if mentions[0] != mentions[1]:
                yield change, _REWORDED if all(mentions) else _APPEARS
            elif change.old and change.new and passages[0] is not one.passage(names[:-1]):
                yield change, _TOUCHED
        elif _mentions(word, changed):
            yield change, _MENTIONED


def _word(change: Change) -> str:
    """A pattern for what the lines of the change are likely to hold."""
    if change.fact.rule == _REQUIREMENT:
        return r"python(?:_requires)?\b"
    if change.fact.rule is Rule.DEPRECATED:
        return "eprecat"
    name = change.fact.parameter or change.symbol.rpartition(".")[2]
    name = re.escape(name.lstrip("*"))
    return rf"{name}(?<!\w{name})\b"  # With a literal in front, the search is much quicker.


def _names(change: Change) -> tuple[str, ...]:
    """The class that holds the member, if any, and its own name."""
    member = change.new or change.old
    origin = (member and member.origin) or change.symbol
    in_class = change.name and change.form is not Form.MODULE
    return tuple(origin.split(".")[-2 if in_class else -1 :])


def _mentions(word: str, text: str) -> list[str]:
    return [
        text[text.rfind("\n", 0, match.start()) + 1 : text.find("\n", match.end())].strip()
        for match in re.finditer(word, text)
    ]


def _definitions(text: str, name: str) -> Iterator[str]:
    """Each one with its decorators, by indentation alone."""
    for match in re.finditer(rf" {re.escape(name)}\b", text):
        start = text.rfind("\n", 0, match.start()) + 1
        head = text[start : match.start()]
        if head.strip() in ("class", "def", "async def"):
            indent = len(head) - len(head.lstrip())
            end = re.compile(rf"\n[ \t]{{0,{indent}}}[\w@]").search(text, match.end())
            above = text[max(text.rfind("\n\n", 0, start), 0) : start]
            yield above + text[start : end.start() if end else None] + "\n"


def _module_name(path: str) -> str:
    stem = posixpath.splitext(path)[0].removesuffix("/__init__")
    return re.split(r"[/.]", stem)[-1]
