"""Putting each doubt to the settlers, and what becomes of its change."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from semverguard.model.api import CONSTRUCTOR, Scope
from semverguard.model.doubts import (
    Doubt,
    MayBeAwaited,
    MayBeField,
    MayBeForDevelopers,
    MayBeInstalled,
    MayBeServed,
    MayBeSet,
    MayBeWrapped,
    MayBringBase,
    MayHaveMade,
    MayHaveServed,
    MayInherit,
    MayMeanTheSame,
    Unread,
    UnreadSubmodule,
)
from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule


class Answer(Enum):
    BREAKS = "breaks"  # The doubt is ruled out. Once all of them are, the fact is certain.
    HOLDS = "holds"  # The old use still works, so there is no such fact.


class Question(NamedTuple):
    """A doubted fact, about a member of the two scopes or, with no name, about the scopes."""

    fact: Fact
    name: str
    old: Scope
    new: Scope
    symbol: str = ""


class Settler(Protocol):
    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt | Fact:
        """Or the doubt that is left for the next one, or the break as it turns out to be."""


def settle(changes: Iterable[Change], settlers: Sequence[Settler]) -> list[Change]:
    """Without the changes that prove to be none. Those that stay in doubt become `unverifiable`."""
    kept = []
    uncertain: set[tuple[str, Fact]] = set()
    for change in changes:
        if change.holders is None:
            kept.append(change)
            continue
        fact = settled(Question(change.fact, change.name, *change.holders, change.symbol), settlers)
        if fact is None or fact.suspected:
            uncertain.add((change.symbol, change.fact))
        if fact:
            successor = None if fact.suspected else change.successor
            kept.append(replace(change, fact=fact, successor=successor, holders=None))
    # Members are told with the base class that took them along, if it is certain to have gone.
    return [
        replace(each, follows=None)
        if each.follows and (each.scope_path, each.follows) in uncertain
        else each
        for each in kept
    ]


def settled(question: Question, settlers: Sequence[Settler]) -> Fact | None:
    fact, still_open = question.fact, []
    for doubt in fact.doubts:
        answer: Answer | Doubt | Fact = doubt
        for settler in settlers:
            if isinstance(answer, Doubt):
                answer = settler.answer(answer, question)
        if answer is Answer.HOLDS:
            return None
        if isinstance(answer, Fact):
            return answer
        if isinstance(answer, Doubt):
            still_open.append(answer)
    fact = replace(fact, doubts=tuple(still_open))
    if not still_open:
        return fact
    if isinstance(still_open[0], MayMeanTheSame):
        return Fact(Rule.DEFAULT_DEFERRED, fact.said, fact.parameter, fact.before, fact.after)
    said = _told(still_open[0], question)
    return Fact(Rule.UNVERIFIABLE, said, fact.parameter, lack=fact.lack, suspected=fact)


def _told(doubt: Doubt, question: Question) -> Said:
    fact = question.fact
    match doubt:
        case MayBringBase(base, lost):
            return Phrase.BASE_UNSEEN(base=lost, other=base.rpartition(".")[2])
        case MayBeField() if fact.rule is Rule.PARAMETER_REMOVED:
            return Phrase.HANDED_UP(said=fact.said)
        case MayBeField():
            return Phrase.REDECLARED(said=fact.said)
        case MayBeWrapped(wrapper) if fact.rule is Rule.KIND_CHANGED:
            return Phrase.MAY_BE_PROPERTY(said=fact.said, wrapper=wrapper)
        case MayBeWrapped(wrapper):
            return Phrase.BRIDGED(said=fact.said, wrapper=wrapper)
        case MayBeForDevelopers():
            return Phrase.MAY_BE_FOR_DEVELOPERS(said=fact.said)
        case MayBeInstalled(module):
            return Phrase.MAY_BE_INSTALLED(said=fact.said, target=module)
        case MayBeAwaited(wrapper):
            return Phrase.MAY_BE_AWAITED(said=fact.said, wrapper=wrapper)
        case Unread() | UnreadSubmodule() | MayHaveServed() | MayHaveMade():
            return fact.said
        case MayInherit(base):
            why = Phrase.MAY_INHERIT(base=base)
        case MayBeServed(opening):
            why = Phrase.MAY_SUPPLY(supplier=str(opening))
        case MayBeSet(by_setattr=True):
            why = Phrase.MAY_SUPPLY(supplier="a call of setattr")
        case MayBeSet():
            why = Phrase.MAY_SET()
        case _:
            why = Phrase.NEVER_CERTAIN()
    if (
        question.name != CONSTRUCTOR and question.name in question.new.members
    ):  # It is still annotated.
        return Phrase.UNSET(doubt=why)
    return Phrase.INVISIBLE(doubt=why)
