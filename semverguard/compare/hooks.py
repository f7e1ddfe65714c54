"""Methods that users supply and the library calls, and `__init_subclass__`, which Python calls."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.compare.outcomes import Outcome, Status, outcome_of
from semverguard.model.api import Form, Member, Role, Scope, Signature
from semverguard.model.doubts import MayBePassed
from semverguard.model.dunders import SUBCLASS_HOOK
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import Derive, Override


def unless_passed(facts: list[Fact], old: Member, new: Member) -> list[Fact]:
    """A hook's new optional parameter is harmless only while the library does not pass it."""
    was = old.signature
    if not (was and _is_hook(old) and _is_hook(new)) or any(p.is_variadic for p in was.parameters):
        return facts
    return [
        replace(fact, doubts=(MayBePassed(new, was),))
        if fact.rule is Rule.PARAMETER_ADDED_OPTIONAL and not fact.doubts
        else fact
        for fact in facts
    ]


def hook_fact(old: Signature, parameter: str) -> Fact:
    """Its witness is an override that takes what the hook took."""
    bare = (replace(p, annotation=None, default=p.default and "...") for p in old.parameters)
    witness = Override(Signature(tuple(bare)))
    return Fact(Rule.HOOK_CHANGED, Phrase.HOOK_CHANGED(name=parameter), parameter, breaks=witness)


def _is_hook(member: Member) -> bool:
    """A protocol's methods are abstract, whatever their bodies hold."""
    return member.body is not None and (member.body.is_hook or member.role is Role.ABSTRACT)


def subclassing_facts(old: Scope, new: Scope) -> Iterator[Fact]:
    before, after = old.members.get(SUBCLASS_HOOK), new.members.get(SUBCLASS_HOOK)
    if after is None or old.form not in (Form.CLASS, Form.PROTOCOL):
        return
    needed = _needed_keywords(before) if before else ()
    if needed is None or (before and _refuses(before)):
        return
    if _refuses(after):
        # An old one that raised for some subclasses, or may have, promised little.
        if before is None or (before.body and before.body.always_raises is False):
            yield Fact(Rule.SUBCLASSING_BROKEN, Phrase.REFUSES_HEIRS(), breaks=Derive(needed))
        return
    if before is None and old.open_because and old.bases:
        return  # Another project's base may have asked for the same keywords.
    for name in _needed_keywords(after) or ():
        if name not in needed:
            said = Phrase.NEEDS_CLASS_KEYWORD(name=name)
            yield Fact(Rule.SUBCLASSING_BROKEN, said, name, breaks=Derive(needed))


def derivation_outcomes(use: Derive, old: Scope, new: Scope) -> list[Outcome]:
    return [
        outcome_of(Status.BREAK, fact, TypeError)._replace(parameter=fact.parameter)
        for fact in subclassing_facts(old, new)
        if fact.parameter is None or not (use.unpacks_keywords or fact.parameter in use.keywords)
    ]


def _refuses(hook: Member) -> bool:
    """No subclass can supply this method, so a NotImplementedError is a refusal too."""
    body = hook.body
    return bool(body and (body.always_raises or (body.is_hook and hook.role is not Role.ABSTRACT)))


def _needed_keywords(hook: Member) -> tuple[str, ...] | None:
    if hook.signature is None or hook.wrappers:
        return None
    whole = hook.signature.spelled_out(hook.body.forwarded if hook.body else None)
    return tuple(parameter.name for parameter in whole.parameters if parameter.is_required)
