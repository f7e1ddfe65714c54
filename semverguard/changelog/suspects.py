"""Which commits may have made a change: a quick guess from the text, for a proof to check."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from semverguard.model.api import Form
from semverguard.model.facts import Change
from semverguard.model.rules import OF_DISTRIBUTION, Rule
from semverguard.project.files import PROJECT_FILES
from semverguard.trees.commits import Edit
from semverguard.trees.git import Repository
from semverguard.workers import in_shares

_MAX_FOLDERS = 50
_TEXTS_HELD = 4
_EDITS_PER_WORKER = 50
_PARTS_OF_WORDS = ("python", "eprecat")
_WORD = re.compile(r"\w+")
_STATEMENT = re.compile(r"([ \t]*)(?:(?:class|def|async def) +(\w+)|[\w@])")
_REQUIREMENT = Rule.PYTHON_REQUIREMENT_RAISED
# How well an edit fits: a word came or went in the definition, a line with it changed there,
# the definition changed at all, or a line with the word changed elsewhere in the file.
_APPEARS, _REWORDED, _TOUCHED, _MENTIONED = 4, 3, 2, 1


def files_of(change: Change, prefix: str) -> set[str]:
    """Where the name is defined, and where it is offered, on either side."""
    if change.fact.rule in OF_DISTRIBUTION:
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
    numbers = {change: number for number, change in enumerate(changes)}

    def fitting(share: Sequence[tuple[int, Edit]]) -> list[tuple[int, int, int]]:
        """How well an edit fits, its age, and the number of the change."""
        with repository.blobs() as blob:
            read = lru_cache(_TEXTS_HELD)(
                lambda name: _Text(
                    blob(name).decode("utf-8", "replace").split("\n") if name else []
                )
            )
            return [
                (-fit, age, numbers[change])
                for age, edit in share
                for change, fit in _fits(by_file[edit.path], read(edit.after), read(edit.before))
            ]

    found = [
        (-_APPEARS, age, numbers[change])
        for age, edit in enumerate(edits)
        if None in (edit.before, edit.after)
        for change in by_name.get(_module_name(edit.path), ())
    ]
    in_files = [(age, edit) for age, edit in enumerate(edits) if edit.path in by_file]
    for more in in_shares(fitting, sorted(in_files, key=lambda e: e[1].path), _EDITS_PER_WORKER):
        found += more
    ranked: dict[Change, dict[str, None]] = defaultdict(dict)
    for _, age, number in sorted(found):
        ranked[changes[number]][edits[age].commit] = None
    return {change: list(commits) for change, commits in ranked.items()}


class _Text:
    """A file, or one definition in it. What is asked of it is worked out once, for all names."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    def passage(self, names: tuple[str, ...]) -> "_Text":
        """The innermost class or function of these that the text has."""
        outer = self.passage(names[:-1]) if names[1:] else self
        return outer._definitions.get(names[-1], outer) if names else self

    def mentions(self, word: str) -> list[str]:
        if word in _PARTS_OF_WORDS:
            return [line.strip() for line in self.lines if word in line]
        return self._by_word.get(word, [])

    @cached_property
    def checksum(self) -> int:
        return hash(tuple(self.lines))

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for line in self.lines:
            for word in _WORD.findall(line):
                found[word].append(line.strip())
        return found

    @cached_property
    def _definitions(self) -> "dict[str, _Text]":
        """Each with its decorators, by indentation alone. Overloads count as one."""
        found: dict[str, list[str]] = defaultdict(list)
        opened: list[tuple[int, str, int]] = []  # The indent, the name, and the first line.
        decorated = None
        for at, line in enumerate([*self.lines, "end"]):
            if not (match := _STATEMENT.match(line)):
                continue
            while opened and opened[-1][0] >= len(match[1]):
                _, name, start = opened.pop()
                found[name] += self.lines[start:at]
            if match[2]:
                opened.append((len(match[1]), match[2], at if decorated is None else decorated))
                decorated = None
            elif decorated is None and line.lstrip().startswith("@"):
                decorated = at
        return {name: _Text(lines) for name, lines in found.items()}


def _fits(changes: Sequence[Change], one: _Text, other: _Text) -> Iterator[tuple[Change, int]]:
    changed = _Text([line for line, _ in Counter(one.lines).items() ^ Counter(other.lines).items()])
    for change in changes:
        word, names = _word(change), _names(change)
        passages = [text.passage(names) for text in (one, other)]
        if passages[0].checksum != passages[1].checksum:
            mentions = [each.mentions(word) for each in passages] if changed.mentions(word) else []
            if mentions[:1] != mentions[1:]:
                yield change, _REWORDED if all(mentions) else _APPEARS
            elif change.old and change.new and passages[0] is not one.passage(names[:-1]):
                yield change, _TOUCHED
        elif changed.mentions(word):
            yield change, _MENTIONED


def _word(change: Change) -> str:
    """What the lines of the change are likely to hold."""
    if change.fact.rule == _REQUIREMENT:
        return "python"
    if change.fact.rule is Rule.DEPRECATED:
        return "eprecat"
    return (change.fact.parameter or change.symbol.rpartition(".")[2]).lstrip("*")


def _names(change: Change) -> tuple[str, ...]:
    """The class that holds the member, if any, and its own name."""
    member = change.new or change.old
    origin = (member and member.origin) or change.symbol
    in_class = change.name and change.form is not Form.MODULE
    return tuple(origin.split(".")[-2 if in_class else -1 :])


def _module_name(path: str) -> str:
    stem = posixpath.splitext(path)[0].removesuffix("/__init__")
    return re.split(r"[/.]", stem)[-1]
