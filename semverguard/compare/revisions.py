"""Goldens that two revisions of the reader wrote: a difference may be the readers' own."""

from semverguard.model.api import Api
from semverguard.model.facts import Change
from semverguard.model.rules import REMOVALS, Rule

# Readers differ in how they spell a type or a value, and in which decorators they understand.
_MATTERS_OF_READING = (
    Rule.ANNOTATION_CHANGED,
    Rule.VALUE_CHANGED,
    Rule.DEPRECATED,
    Rule.MADE_FINAL,
)
_BETWEEN_KNOWN_VALUES = (
    Rule.ANNOTATION_INCOMPATIBLE,
    Rule.ENUM_VALUE_CHANGED,
    Rule.PROTO_FIELD_CHANGED,
    Rule.TYPE_CHANGED,
)


def across_revisions(changes: list[Change], old: Api, new: Api) -> tuple[list[Change], list[str]]:
    """The changes that hold whichever reader saw them, and a note if any other was left out."""
    if old.revision is None or new.revision is None or old.revision == new.revision:
        return changes, []
    kept = list(filter(_holds_for_any_reader, changes))
    if len(kept) == len(changes):
        return changes, []
    note = (
        "two versions of semverguard wrote these goldens, so only lost names and changes between "
        "known signatures and values were taken from them. The source shows additions too."
    )
    return kept, [note]


def _holds_for_any_reader(change: Change) -> bool:
    rule, old, new = change.fact.rule, change.old, change.new
    if rule in REMOVALS or rule in _BETWEEN_KNOWN_VALUES:
        return True
    if old is None or rule in _MATTERS_OF_READING:
        return False
    return new is None or bool(old.signature and new.signature)
