"""What a release's edits say of a name that has left an open scope.

A `__getattr__`, or a write to `globals()`, that stood beside the name's own definition was there
for other names. It supplies this one only if the release tells it to, or if the definition did no
more than it does. Both leave marks in the changed lines.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.model.api import Api, Form, Member, Opening, Role, Scope
from semverguard.source.resolve.models import maker_of
from semverguard.trees.tree import Tree

# A definition, an import, or an assignment to a name, an attribute or a keyword.
_BINDS = re.compile(
    rb"\b(?:def|class|as) +(\w++)|\b(\w++)(?=[ \t]*+(?:=[^=]|,?[ \t]*+$))"
    rb"|^[ \t]*+(\w++) *:|\bimport +([\w, ]++)",
    re.MULTILINE,
)
_QUOTES = re.compile(rb"""["']([\w.:]++)["']""")
_PREFIXES = re.compile(rb"""["']\^?([A-Za-z]\w*_)["'{(%]""")
# Another object is asked for the name, or it is used as a key.
_PASSES_ON = re.compile(
    rb"""(?:\b(?:self|cls)\.[\w.]+?(?:\(\))?|super\(\)|(?:=|return|await) +(?!self\.|cls\.)\w++)"""
    rb"""\.(\w++)(?!\.)|[\[(,] *["'](\w++)["']"""
)
_WORD = re.compile(rb"\w+")


class Code(NamedTuple):
    """One side: its API, and the files that this was read from."""

    api: Api
    tree: Tree
    paths: Iterable[str]


def dropped_names(old: Code, new: Code) -> frozenset[tuple[str, str]]:
    """By the origin of an open scope, the names that it lost and shows no sign of supplying."""
    edits = _Edits(old, new)
    return frozenset(
        (after.origin or "", name)
        for before, after in _equally_open(old.api, new.api)
        for name in before.members.keys() - after.members.keys() - after.importable.keys()
        if edits.has_dropped(name, before.members[name], after)
    )


def _equally_open(old: Api, new: Api) -> Iterator[tuple[Scope, Scope]]:
    sides = ((*api.surfaces.values(), api.definitions) for api in (old, new))
    pairs = (
        (before, after)
        for olds, news in zip(*sides, strict=True)
        for path, after in news.items()
        if after.open_because and (before := olds.get(path))
    )
    for before, after in dict.fromkeys(pairs):
        was, why = before.open_because, after.open_because
        if not (was and why and after.location and after.bases_complete):
            continue
        is_described = why.how is Opening.FOREIGN_BASE and maker_of(why.subject)
        if why.ways <= was.ways and replace(why, ways=was.ways) == was and not is_described:
            yield before, after


class _Edits:
    def __init__(self, old: Code, new: Code) -> None:
        self._old, self._new = old, new
        self._spelled: dict[str, tuple[set[bytes], set[bytes]]] = {}

    def has_dropped(self, name: str, member: Member, scope: Scope) -> bool:
        assert scope.location
        word, marks = name.encode(), self._marks
        if member.role is Role.SERVED:
            return word in marks.unquoted and word not in marks.offered
        if word not in marks.unbound or word in marks.offered:
            return False
        if member.location and word in marks.passed_on.get(member.location.path, ()):
            return False
        quoted, prefixes = self._spelled_in(scope.location.path)
        if scope.form is Form.MODULE and word in quoted:
            return False  # A table may have held it all along.
        return not any(word[: end.end()] in prefixes for end in re.finditer(b"_", word))

    def _spelled_in(self, path: str) -> tuple[set[bytes], set[bytes]]:
        if path not in self._spelled:
            tree = self._new.tree
            text = tree.read(path.removeprefix(tree.prefix))
            self._spelled[path] = set(_words(_QUOTES, text)), set(_PREFIXES.findall(text))
        return self._spelled[path]

    @cached_property
    def _marks(self) -> "_Marks":
        sides = (self._old, self._new)
        before, after = ({p: side.tree.content_id(p) for p in side.paths} for side in sides)
        changed = sorted({path for path, _ in before.items() ^ after.items()})
        olds, news = (
            dict(side.tree.read_many([path for path in changed if path in ids]))
            for side, ids in zip(sides, (before, after), strict=True)
        )
        marks = _Marks(set(), set(), set(), defaultdict(set))
        for path in changed:
            old, new = (Counter(texts.get(path, b"").splitlines()) for texts in (olds, news))
            gone, come = (b"\n".join(lines.elements()) for lines in (old - new, new - old))
            unbound, bound = Counter(_words(_BINDS, gone)), Counter(_words(_BINDS, come))
            marks.unbound.update(unbound - bound)
            marks.offered.update(name for word in bound - unbound for name in _stands_for(word))
            unquoted, quoted = Counter(_words(_QUOTES, gone)), Counter(_words(_QUOTES, come))
            marks.unquoted.update(unquoted - quoted)
            marks.offered.update(quoted - unquoted)
            marks.passed_on[self._old.tree.prefix + path].update(_words(_PASSES_ON, gone))
        return marks


class _Marks(NamedTuple):
    unbound: set[bytes]  # Some file binds them less often than it did...
    unquoted: set[bytes]  # ...or quotes them less often...
    offered: set[bytes]  # ...or does either more often.
    passed_on: Mapping[str, set[bytes]]  # By lines that are gone, for each file.


def _words(pattern: re.Pattern[bytes], text: bytes) -> list[bytes]:
    return _WORD.findall(b" ".join(each[each.lastindex or 0] for each in pattern.finditer(text)))


def _stands_for(word: bytes) -> list[bytes]:
    """A `__getattr__` may find `size` under `_size` or `_deprecated_size`."""
    parts = word.split(b"_", 4) if word.startswith(b"_") else [word]
    return [b"_".join(parts[start:]) for start in range(len(parts))]
