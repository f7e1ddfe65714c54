"""How to make a change without breaking the promise."""

from semverguard.model.api import CONSTRUCTOR, Kind
from semverguard.model.facts import Change
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.policy.report import Finding, lead_of

# `{name}` is the parameter if there is one, else the member. Other slots are the phrase's.
_CURES = {
    Rule.MEMBER_REMOVED: "keep `{name}`, and deprecate it",
    Rule.DEPRECATED_MEMBER_REMOVED: "keep `{name}` until the next major release",
    Rule.KIND_CHANGED: "leave `{name}` as it was, and give the new form another name",
    Rule.TYPE_CHANGED: "keep its old type, and give the new value another name",
    Rule.PARAMETER_REMOVED: "go on taking `{name}`, with a DeprecationWarning",
    Rule.PARAMETER_RENAMED: "take the keyword `{name}` too, with a DeprecationWarning",
    Rule.PARAMETER_MOVED: "restore the order of the parameters",
    Rule.PARAMETER_ADDED_REQUIRED: "give `{name}` a default",
    Rule.PARAMETER_MADE_REQUIRED: "keep a default for `{name}`",
    Rule.PARAMETER_KIND_NARROWED: "go on taking `{name}` in the old way, with a DeprecationWarning",
    Rule.PARAMETER_ABSORBED: "keep `{name}` in the signature",
    Rule.VARIADIC_REMOVED: "keep `{name}`, and warn when it gets anything",
    Rule.DEFAULT_CHANGED: "keep the old default, and warn callers who leave `{name}` out",
    Rule.BASE_REMOVED: "keep the base class beside the new one",
    Rule.ABSTRACT_ADDED: "give `{name}` a default implementation",
    Rule.ATTRIBUTE_MADE_READONLY: "give `{name}` a setter that warns",
    Rule.CALL_STYLE_CHANGED: "leave `{name}` as it was, and give the new form another name",
    Rule.OVERLOAD_REMOVED: "keep that overload, and mark it `@deprecated`",
    Rule.RECORD_CHANGED: "keep the record's shape, and make what is new optional",
    Rule.CAPABILITY_LOST: "restore the method or decorator that gave it",
    Rule.ENUM_VALUE_CHANGED: "keep the old value, and put new members last",
    Rule.PROTO_FIELD_CHANGED: "leave the field as it was, and add a new one",
    Rule.IMPORT_BROKEN: "ship what it imports, or mend the import",
    Rule.SUBMODULE_UNLOADED: "import `{name}` in its package again, or serve it by `__getattr__`",
    Rule.MEMBER_DISABLED: "let `{name}` go on working, with a DeprecationWarning",
    Rule.HOOK_CHANGED: "pass `{name}` only to overrides that take it",
    Rule.SLOTS_ADDED: "give it slots for `__dict__` and `__weakref__` too",
    Rule.SUBCLASSING_BROKEN: "give `{name}` a default",
    Rule.RESULT_CHANGED: "keep the old result, and give the new one another function",
    Rule.EXCEPTION_CHANGED: "raise a class that derives from both `{old}` and `{new}`",
    Rule.EXTRA_REMOVED: "keep the extra `{name}`, even if it is empty",
    Rule.ENTRY_POINT_REMOVED: "keep the entry point `{name}`, and what it leads to",
    Rule.COMMAND_REMOVED: "keep `{word}` as a hidden command that warns",
    Rule.OPTION_REMOVED: "go on taking `{word}`, with a warning",
    Rule.OPTION_MADE_REQUIRED: "keep a default, and warn where `{command}` falls back on it",
    Rule.OPTION_VALUE_REFUSED: "let `{word}` go on taking the old values, with a warning",
    Rule.TYPING_MARKER_REMOVED: "ship `py.typed` again",
}
_BY_PHRASE = {
    Phrase.IMPORTS_DROPPED: "require `{requirement}` again, or guard the import of `{target}`",
    Phrase.IMPORTS_TOO_NEW: "do without `{target}`, or raise `requires-python` to `>={needed}`",
    Phrase.INSERTED: "put `{inserted}` last, or make it keyword-only",
    Phrase.LEFT_ALL: "list `{name}` in `__all__` again",
    Phrase.BASE_SUPERSEDED: "derive from `{old}`, and give the new classes other names",
    Phrase.NO_DICT: "give it a slot for `__dict__` too",
    Phrase.NO_WEAKREF: "give it a slot for `__weakref__` too, as a record's `weakref_slot` does",
    Phrase.REFUSES_HEIRS: "let `__init_subclass__` give a DeprecationWarning, and not raise",
    Phrase.UNHASHABLE: "define `__hash__` too",
}


def cure_for(finding: Finding) -> list[tuple[str, bool]]:
    """Each piece of the sentence, and whether it is code. Empty where there is no cure to give."""
    lead = lead_of(finding)
    name = finding.parameter or finding.symbol.removesuffix(f".{CONSTRUCTOR}").rpartition(".")[2]
    reason = _reason(lead)
    slots = {**dict(reason.slots), "name": name}
    template = _BY_PHRASE.get(reason.phrase) or _template(lead)
    if finding.parameter != lead.fact.parameter:  # One line stands for several parameters.
        template = template.replace("`{name}`", "each of them")
    pieces = enumerate(template.split("`"))
    return [(piece.format_map(slots), at % 2 == 1) for at, piece in pieces if piece]


def _reason(lead: Change) -> Said:
    """What is said of an entry point holds what became of it."""
    said = lead.fact.said
    inner = said.slot("said") if said.phrase is Phrase.ENTRY_POINT else None
    return inner if isinstance(inner, Said) else said


def _template(lead: Change) -> str:
    if lead.fact.rule is Rule.MEMBER_REMOVED and lead.old and lead.old.kind is Kind.MODULE:
        return "keep `{name}` as a module that warns, and imports from the new place"
    if lead.fact.rule is Rule.MEMBER_REMOVED and lead.successor:
        return "keep `{name}` as a deprecated alias"
    return _CURES.get(lead.fact.rule, "")
