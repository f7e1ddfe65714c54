"""What instances lose when their class gains slots."""

from semverguard.compare.outcomes import Outcome, Status
from semverguard.model.api import Form, Scope
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import Vars, WeakRef


def slots_fact(old: Scope, new: Scope) -> Fact | None:
    lost_dict, lost_weakref = _losses(old, new)
    if lost_dict:
        phrase = Phrase.NO_DICT_OR_WEAKREF if lost_weakref else Phrase.NO_DICT
        return Fact(Rule.SLOTS_ADDED, phrase(), breaks=Vars())
    return Fact(Rule.SLOTS_ADDED, Phrase.NO_WEAKREF(), breaks=WeakRef()) if lost_weakref else None


def slots_outcomes(use: Vars | WeakRef, old: Scope, new: Scope) -> list[Outcome]:
    lost_dict, lost_weakref = _losses(old, new)
    if isinstance(use, WeakRef):
        outcome = Outcome(Status.BREAK, Rule.SLOTS_ADDED, Phrase.NO_WEAKREF(), TypeError)
        return [outcome] if lost_weakref else []
    name = use.attribute
    if not lost_dict or name in new.members:
        return []
    if name is None:
        return [Outcome(Status.BREAK, Rule.SLOTS_ADDED, Phrase.NO_DICT(), TypeError)]
    if name == "__dict__":
        return [Outcome(Status.BREAK, Rule.SLOTS_ADDED, Phrase.NO_DICT(), AttributeError)]
    # Private slots are not listed, and a class with a `__getattr__` may store names elsewhere.
    status = Status.DOUBT if name.startswith("_") or new.open_because else Status.BREAK
    return [Outcome(status, Rule.SLOTS_ADDED, Phrase.NO_ROOM(name=name), AttributeError)]


def _losses(old: Scope, new: Scope) -> tuple[bool, bool]:
    """Of the `__dict__`, and of weak references."""
    if old.form is Form.PROTOCOL or old.abstract_names:
        return False, False  # Only its heirs have instances, and those of users have both.
    return (
        bool(old.has_dict) and new.has_dict is False,
        bool(old.has_weakref) and new.has_weakref is False,
    )
