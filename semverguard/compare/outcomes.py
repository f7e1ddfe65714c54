"""What a change does to one use."""

from enum import Enum
from typing import NamedTuple

from semverguard.model.facts import Fact
from semverguard.model.phrases import Said
from semverguard.model.rules import Rule


class Status(Enum):
    BREAK = "break"
    DOUBT = "doubt"
    GUARDED = "guarded"  # It would break, but a check of the client's stands around it.
    UNRESOLVED = "unresolved"


class Outcome(NamedTuple):
    status: Status
    rule: Rule | None
    said: Said
    raises: type[Exception] | None = None  # None: it goes wrong in silence.
    parameter: str | None = None
    replacement: str | None = None  # Code to write instead.
    member: str | None = None  # The class's member that it is about, such as its constructor.
    doubted: Fact | None = None  # The status holds once the doubts of this fact are ruled out.


def outcome_of(status: Status, fact: Fact, raises: type[Exception] | None = None) -> Outcome:
    return Outcome(status, fact.rule, fact.said, raises, doubted=fact if fact.doubts else None)


def unresolved(said: Said) -> Outcome:
    return Outcome(Status.UNRESOLVED, None, said)
