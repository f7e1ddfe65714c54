"""The same `raise`, with a class that handlers for the old one do not catch."""

import builtins
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.calls import shortest_call
from semverguard.compare.outcomes import Outcome, Status
from semverguard.compare.pair import ApiPair
from semverguard.model.api import Member, is_private
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.uses import Call


class _Escape(NamedTuple):
    """The classes that caught an error, and those that catch it now. The nearest come first."""

    old: list[str]
    new: list[str]

    @property
    def said(self) -> Said:
        return Phrase.RAISES_ANOTHER(old=_short(self.old[0]), new=_short(self.new[0]))


def exception_facts(old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    """One for the function, however many of its errors changed."""
    for escape in _escapes(old, new, pair):
        call = shortest_call(old.signature) if old.signature else Call()
        witness = replace(call, style=old.style, caught=(escape.old[0],))
        return [Fact(Rule.EXCEPTION_CHANGED, escape.said, breaks=witness)]
    return []


def exception_outcomes(call: Call, old: Member, new: Member, pair: ApiPair) -> list[Outcome]:
    """Only a doubt, since the call may never reach that `raise`."""
    caught = set(map(_short, call.caught))
    return [
        Outcome(Status.DOUBT, Rule.EXCEPTION_CHANGED, escape.said)
        for escape in _escapes(old, new, pair)
        if caught & set(map(_short, escape.old)) and not caught & set(map(_short, escape.new))
    ][:1]


def _escapes(old: Member, new: Member, pair: ApiPair) -> Iterator[_Escape]:
    if not (old.body and new.body) or old.body.raised == new.body.raised:
        return
    twins = defaultdict(list)
    for raised in new.body.raised:
        twins[raised.key].append(raised.classes)
    for raised in old.body.raised:
        if raised.key not in twins or raised.classes in twins[raised.key]:
            continue
        before = _catchers(raised.classes, pair)
        afters = [_catchers(classes, pair) for classes in twins[raised.key]]
        if before and all(after and not _catches(before[0], after, pair) for after in afters):
            yield _Escape(before, afters[0])


def _catchers(classes: tuple[str, ...], pair: ApiPair) -> list[str]:
    """The public ones, with the bases of the standard library's. Empty if some are unknown."""
    found: list[str] = []
    for name in classes:
        if isinstance(cls := getattr(builtins, name, None), type):
            found += (each.__name__ for each in cls.__mro__[:-1])  # `IOError` is `OSError`.
        elif name in pair.old.definitions or name in pair.new.definitions or pair.is_own(name):
            found.append(name)
        elif scope := pair.standard(name):
            found += (scope.origin or name, *scope.bases)
        else:
            return []
    is_exception = "BaseException" in found
    return [name for name in found if is_exception and not is_private(_short(name))]


def _catches(old: str, classes: list[str], pair: ApiPair) -> bool:
    """The old class may have moved, or its name may now be an alias of another."""
    meant = (pair.new.stand_in(surface, old) for surface in pair.new.surfaces.values())
    names = {old, *(scope.origin for scope in meant if scope and scope.origin)}
    if "." in old and old not in pair.new.definitions:
        names.update(name for name in classes if _short(name) == _short(old))
    return not names.isdisjoint(classes)


def _short(name: str) -> str:
    return name.rpartition(".")[2]
