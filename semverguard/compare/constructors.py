"""Constructors that a class takes from the standard library."""

from msgspec.structs import replace

from semverguard.compare.functions import function_facts
from semverguard.compare.pair import ApiPair
from semverguard.model.api import CONSTRUCTOR, Member, Scope, Signature
from semverguard.model.facts import Fact
from semverguard.model.rules import Rule

_ASKS_FOR_MORE = (Rule.PARAMETER_ADDED_REQUIRED, Rule.PARAMETER_MADE_REQUIRED)


def inherited_breaks(old: Scope, new: Scope, pair: ApiPair) -> list[Fact]:
    """What breaks as a class gains a constructor of its own, or loses it."""
    before, after = with_inherited(old, new, pair)
    is_gained, is_lost = (
        before is not old.members[CONSTRUCTOR],
        after is not new.members[CONSTRUCTOR],
    )
    facts = function_facts(CONSTRUCTOR, before, after, pair) if is_gained or is_lost else []
    # The base's options were not the class's promise, so only what is now required counts.
    return [
        fact
        for fact in facts
        if fact.breaks and not fact.doubts and (is_lost or fact.rule in _ASKS_FOR_MORE)
    ]


def with_inherited(old: Scope, new: Scope, pair: ApiPair) -> tuple[Member, Member]:
    """The two constructors. Where only one is the class's own, the other is spelled out."""
    before, after = old.members[CONSTRUCTOR], new.members[CONSTRUCTOR]
    if before.signature and (inherited := _inherited(new, pair)):
        return before, replace(after, signature=beside(before.signature, inherited))
    if after.signature and (inherited := _inherited(old, pair)):
        return replace(before, signature=beside(after.signature, inherited)), after
    return before, after


def _inherited(scope: Scope, pair: ApiPair) -> Signature | None:
    own = scope.members[CONSTRUCTOR]
    if own.signature or own.overloads or own.wrappers or scope.open_because:
        return None
    bases = filter(None, map(pair.standard, scope.bases))
    found = [base.members[CONSTRUCTOR] for base in bases if CONSTRUCTOR in base.members]
    return found[0].signature if len(found) == 1 else None


def beside(own: Signature, inherited: Signature) -> Signature:
    """A stub has types that the class never gave, and may spell out what `**kwargs` takes."""
    notes = {each.name: each.annotation for each in own.parameters}
    parameters = [replace(each, annotation=notes.get(each.name)) for each in inherited.parameters]
    parameters += (p for p in own.parameters if p.is_variadic and not inherited.variadic(p.kind))
    return Signature.in_order(parameters, None)
