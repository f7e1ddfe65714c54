"""Signatures with the parameters that their `**kwargs` stands for."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.compare.class_index import ClassIndex
from semverguard.model.api import CONSTRUCTOR, Member, Parameter, ParameterKind, Signature
from semverguard.model.types import head


def spelled_out(old: Member, new: Member, classes: ClassIndex) -> tuple[Member, Member]:
    """The two, spelled out as far as that is fair to both."""
    if lost := _stars(old) - _stars(new):
        old, new = _with_standard_callee(old, classes), _with_standard_callee(new, classes)
        if ParameterKind.VAR_POSITIONAL in lost:
            old = _without_idle_star(old)
    kept, keeps = (member.body and member.body.keeps_extra for member in (old, new))
    if old.signature and kept and keeps is False:
        # No field of a model starts with an underscore.
        name = "_extra" if "extra" in _names(old.signature) else "extra"
        rest = Parameter(name, ParameterKind.VAR_KEYWORD)
        return replace(old, signature=Signature((*old.signature.parameters, rest))), new
    had, has = (member.body.forwarded if member.body else None for member in (old, new))
    if old.signature is new.signature is None and had and has:
        return _newly_required(old, new, had, has)
    if not (old.signature and new.signature) or (had == has and old.signature == new.signature):
        return old, new
    if has is None and (had is None or _is_open(new.signature)):
        return old, new
    before = old.signature.spelled_out(had)
    was_unknown = had is None and _is_open(old.signature)
    telling = tuple(_telling(has, old.signature, before, was_unknown)) if has else ()
    after = new.signature.spelled_out(Signature(telling) if has else None)
    if was_unknown and not _names(before).issuperset(p.name for p in telling if p.takes_position):
        return old, new
    # All that it stood for may be there still. `Unpack` refuses nothing at run time.
    if was_unknown or (_is_open(before) and _is_unpacked(new.signature)):
        stars = (
            p for p in new.signature.parameters if p.is_variadic and not after.variadic(p.kind)
        )
        after = Signature.in_order((*after.parameters, *stars), after.returns)
    # A keyword that was never written out may still get through.
    if not was_unknown and _is_open(after):
        named = _names(old.signature) | _names(after)
        shown = (
            p
            for p in before.parameters
            if p.name in named or p.kind is not ParameterKind.KEYWORD_ONLY
        )
        before = replace(before, parameters=tuple(shown))
    return replace(old, signature=before), replace(new, signature=after)


def _stars(member: Member) -> set[ParameterKind]:
    parameters = member.signature.parameters if member.signature else ()
    return {each.kind for each in parameters if each.is_variadic}


def _with_standard_callee(member: Member, classes: ClassIndex) -> Member:
    """Where the stars go to a standard class's constructor, its stub tells what they can hold."""
    if not (member.body and (relay := member.body.relay) and relay.callee):
        return member
    cls = classes.standard(relay.callee)
    constructor = cls.members.get(CONSTRUCTOR) if cls else None
    if not (constructor and constructor.signature):
        return member
    return replace(
        member, body=replace(member.body, forwarded=relay.left_of(constructor.signature))
    )


def _without_idle_star(member: Member) -> Member:
    """`*args` could hold nothing, if the callee that got it had no place left."""
    body = member.body
    if not (member.signature and body and body.relay and body.relay.has_rest and body.forwarded):
        return member
    if body.forwarded.takes_positions:
        return member
    rest = ParameterKind.VAR_POSITIONAL
    kept = tuple(each for each in member.signature.parameters if each.kind is not rest)
    return replace(member, signature=replace(member.signature, parameters=kept))


def _newly_required(
    old: Member, new: Member, had: Signature, has: Signature
) -> tuple[Member, Member]:
    """Where only some parameters are known, all that shows is what a call must now pass."""
    # A field may change its name, while an alias keeps the keyword.
    known = _names(had)
    is_respelled = not (known - _names(has)).isdisjoint(new.shims)
    required = [
        replace(p, annotation=None)
        for p in has.parameters
        if p.is_required and (p.name in known or not (is_respelled or p.name in old.shims))
    ]
    names = {parameter.name for parameter in required}
    if names <= {parameter.name for parameter in had.parameters if parameter.is_required}:
        return old, new
    twins = [replace(p, annotation=None) for p in had.parameters if p.name in names]
    rest = Parameter("data", ParameterKind.VAR_KEYWORD)
    before, after = (Signature((*each, rest)) for each in (twins, required))
    return replace(old, signature=before), replace(new, signature=after)


def _telling(
    forwarded: Signature, written: Signature, before: Signature, was_unknown: bool
) -> Iterator[Parameter]:
    """Those of the new callee's parameters that bear on an old call."""
    twins, own = {parameter.name: parameter for parameter in before.parameters}, _names(written)
    for parameter in forwarded.parameters:
        if parameter.is_variadic:
            yield parameter
        elif twin := twins.get(parameter.name):
            # A callee answers for its own defaults, and a key that is read by hand shows none.
            is_excused = twin.name not in own or parameter.default == "..."
            is_alike = twin.default and parameter.default and is_excused
            yield replace(parameter, default=twin.default) if is_alike else parameter
        elif parameter.takes_position or (parameter.is_required and not was_unknown):
            yield parameter


def _is_open(signature: Signature) -> bool:
    return signature.variadic(ParameterKind.VAR_KEYWORD) is not None


def _is_unpacked(signature: Signature) -> bool:
    options = signature.variadic(ParameterKind.VAR_KEYWORD)
    return options is not None and head(options.annotation) == "Unpack"


def _names(signature: Signature) -> set[str]:
    return {parameter.name for parameter in signature.parameters}
