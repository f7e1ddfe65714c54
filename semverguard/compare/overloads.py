"""The forms of call that overloads offer."""

from msgspec.structs import replace

from semverguard.compare.annotations import is_narrower
from semverguard.compare.calls import Call, bind, call_by_keyword, shortest_call
from semverguard.compare.matching import as_callers_see
from semverguard.model.api import Member, ParameterKind, Signature
from semverguard.model.facts import Fact
from semverguard.model.types import union_members


def overload_facts(old: Member, new: Member) -> list[Fact]:
    if set(old.overloads) == set(new.overloads):
        return []
    before, after = _forms(old), _forms(new)
    if not before or not after:
        return []
    facts = []
    if _overloads_are_binding(old, new) and (lost := _unmatched(before, after)):
        form, call = lost
        message = f"the form {_without_result(form)} is no longer offered"
        facts.append(Fact("overload-removed", message, before=str(form), witness=call.witness()))
    if _overloads_are_binding(new, old) and (gained := _unmatched(after, before)):
        message = f"the form {_without_result(gained[0])} is new"
        facts.append(Fact("overload-added", message, after=str(gained[0])))
    if not facts and old.overloads and new.overloads:
        facts.append(Fact("annotation-changed", "overloads changed"))
    return facts


def _forms(member: Member) -> tuple[Signature, ...]:
    return member.overloads or ((member.signature,) if member.signature else ())


def _overloads_are_binding(old: Member, new: Member) -> bool:
    """Whether a form that `new` lacks is really lost.

    Overloads are often respelled or corrected while the function stays as it was. They count where
    they are all that is known of the signature, or where one was simply deleted.
    """
    if new.signature is None:
        return True
    if not old.overloads or not new.overloads:
        return False
    takes_anything = new.signature.variadic(ParameterKind.VAR_POSITIONAL) is not None
    return takes_anything or set(new.overloads) < set(old.overloads)


def _unmatched(
    forms: tuple[Signature, ...], others: tuple[Signature, ...]
) -> tuple[Signature, Call] | None:
    """The first call that one of `forms` allows and none of `others` does."""
    for declared in forms:
        if declared in others:
            continue
        form = as_callers_see(declared, by_position=False)
        calls = [shortest_call(form), shortest_call(form, len(form.parameters))]
        calls += [call_by_keyword(form, p.name) for p in form.parameters if p.takes_keyword]
        for call in calls:
            if not _accepted(call, form, others):
                return declared, call
    return None


def _accepted(call: Call, form: Signature, others: tuple[Signature, ...]) -> bool:
    """A form may have been split, so each type of a union may go to another of `others`."""
    before = bind(form, call)
    if before is None:
        return True
    afters = [bound for other in others if (bound := bind(other, call)) is not None]
    return bool(afters) and all(
        any(not is_narrower(member, after[key].annotation) for after in afters)
        for key, parameter in before.items()
        for member in union_members(parameter.annotation or "Any")
    )


def _without_result(signature: Signature) -> Signature:
    return replace(signature, returns=None)
