"""What a scope's opaque `__getattr__`s show of their names, with what other modules spell."""

import re
from collections.abc import Iterable, Iterator

from semverguard.model.api import NameFilter
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.star_imports import table_of
from semverguard.source.resolve.targets import Entity, Module, Target
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    DunderGetattr,
    Function,
    Import,
    NameTests,
    Reference,
)

_QUOTED = re.compile(r"'([^']+)'")


def name_filter(names: Names, owners: Iterable[Module | Entity]) -> NameFilter | None:
    """Of a module, or of a class and its ancestors."""
    admitted: set[str] = set()
    refused: set[str] = set()
    found = []
    for owner in owners:
        module = owner if isinstance(owner, Module) else owner.module
        fallback = names.fallback(owner)
        # In a stub, a `__getattr__` only says that the stub is incomplete.
        if fallback is None or not fallback.opaque or module.is_stub:
            continue
        tests = _tests_of(fallback)
        found.append(tests)
        admitted.update(_words(names, module, tests.admitted))
        refused.update(_words(names, module, tests.refused))
        if owner is module:
            admitted.update(_known_to_helpers(names, module, tests))
    if not found:
        return None
    takes_any, ways = any(each.takes_any for each in found), sum(each.ways for each in found)
    return NameFilter(_public(admitted), _public(refused), takes_any, ways)


def _tests_of(fallback: DunderGetattr) -> NameTests:
    return fallback.tests or NameTests(helpers=[Reference("__getattr__")])  # It is imported.


def _public(words: set[str]) -> frozenset[str]:
    return frozenset(word for word in words if word and not word.startswith("_"))


def _words(
    names: Names, module: Module, clues: Iterable[str | Import | Reference]
) -> Iterator[str]:
    for clue in clues:
        if isinstance(clue, str):
            yield clue
        else:
            yield from _spelled_by(names, names.meant_by(module, clue))


def _spelled_by(names: Names, target: Target | None) -> Iterator[str]:
    if isinstance(target, Module):
        listed = names.stars.listed(target)
        yield from listed.names if listed else ()
        for name, definitions in target.summary.names.items():
            value = getattr(leading(definitions), "value", None)
            if target.is_package or not isinstance(value, Import):
                yield name
    elif isinstance(target, Entity):
        match target.value:
            case Class(names=members):
                yield from members
            case Constant("str", str(text)) | Call("re.compile", [Constant("str", str(text)), *_]):
                yield from _QUOTED.findall(text)
            case _:
                yield from table_of(target) or ()


def _known_to_helpers(names: Names, module: Module, tests: NameTests) -> Iterator[str]:
    """A function that gets the name may look it up in any table of its own module."""
    helpers = (names.meant_by(module, each) for each in tests.helpers)
    homes = {h.module for h in helpers if isinstance(h, Entity) and isinstance(h.value, Function)}
    for home in homes:
        for entry in (entry for table in home.summary.tables.values() for entry in table):
            holder, _, name = entry.replace(":", ".").rpartition(".")
            if holder in ("", module.name):  # One table may serve many modules.
                yield name
