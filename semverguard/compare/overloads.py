"""The forms of call that overloads offer."""

from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from semverguard.compare.annotations import is_narrower, is_same
from semverguard.compare.calls import Calls, bind, positional_parameters, shortest_call
from semverguard.compare.matching import as_callers_see
from semverguard.compare.pair import ApiPair
from semverguard.compare.subtypes import alternatives
from semverguard.model.api import Member, ParameterKind, Signature
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.types import ANY, Type, head, union_members
from semverguard.model.uses import Call


def overload_facts(old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    if _spellings(old) == _spellings(new):
        return []
    before, after = _forms(old), _forms(new)
    if not before or not after:
        return []
    facts = []
    if _overloads_are_binding(old, new) and (narrowed := _unmatched(before, after, pair)):
        is_deleted = _spellings(new) < _spellings(old)
        lost = narrowed if is_deleted else _unmatched(before, after, pair, in_part=True)
        if lost:
            form, call = lost
            said = Phrase.FORM_LOST(form=_without_result(form))
            facts.append(Fact(Rule.OVERLOAD_REMOVED, said, before=str(form), breaks=call))
        else:  # Every old call still has a form, though a type checker may refuse an argument.
            said = Phrase.OVERLOADS_CHANGED()
            facts.append(Fact(Rule.ANNOTATION_INCOMPATIBLE, said, before=str(narrowed[0])))
    if _overloads_are_binding(new, old) and (gained := _unmatched(after, before, pair)):
        said = Phrase.FORM_GAINED(form=_without_result(gained[0]))
        facts.append(Fact(Rule.OVERLOAD_ADDED, said, after=str(gained[0])))
    if not facts and old.overloads and new.overloads and not _are_alike(before, after, pair):
        facts.append(Fact(Rule.ANNOTATION_CHANGED, Phrase.OVERLOADS_CHANGED()))
    return facts


def only_respells(fact: Fact, old: Member, new: Member) -> bool:
    """Whether a change to the implementation's signature leaves the overloads' calls as they were.

    It may name an argument that `*args` took, or take a keyword out of `**kwargs` by hand.
    """
    if not (old.overloads and new.overloads and old.signature and new.signature):
        return False
    if not isinstance(fact.breaks, Call) or bind(new.signature, fact.breaks) is None:
        return False
    if fact.rule is Rule.PARAMETER_ABSORBED:
        reads = new.body.reads if new.body else None
        offered = (p.name for form in new.overloads for p in form.parameters)
        taken = (p.name for p in reads.parameters) if reads else ()
        return fact.parameter in set(fact.breaks.keywords).intersection(offered, taken)
    if fact.rule is Rule.PARAMETER_MOVED and (fact.parameter or "").startswith("*"):
        places = [p.name for p in positional_parameters(new.signature)]
        start = len(positional_parameters(old.signature))
        forms = ([p.name for p in positional_parameters(form)] for form in old.overloads)
        return any(form[start : len(places)] == places[start:] for form in forms)
    return False


def _spellings(member: Member) -> set[str]:
    return set(map(str, member.overloads))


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
    return takes_anything or _spellings(new) < _spellings(old)


def _unmatched(
    forms: tuple[Signature, ...],
    others: tuple[Signature, ...],
    pair: ApiPair,
    in_part: bool = False,
) -> tuple[Signature, Call] | None:
    """The first call that one of `forms` allows and none of `others` does.

    With `in_part`, it is enough that they take some of the values of each argument's type.
    """

    @cache  # The same few types recur in every form.
    def takes(old: Type, new: Type | None) -> bool:
        if new is None or not is_narrower(old, new, pair):
            return True
        return in_part and any(pair.subtyping.fits(each, old) for each in union_members(new))

    kept, takers = set(others), [Calls(other) for other in others]
    for declared in forms:
        if declared in kept:
            continue
        form = as_callers_see(declared, by_position=False)
        own = Calls(form)
        calls = [shortest_call(form), shortest_call(form, len(form.parameters))]
        calls += [own.by_keyword(p.name) for p in form.parameters if p.takes_keyword]
        if form.variadic(ParameterKind.VAR_KEYWORD) and not any(map(_is_unpacked, (form, *others))):
            calls.append(own.by_keyword("extra_keyword"))
        for call in calls:
            if not _accepted(call, own, takers, takes):
                return declared, call
    return None


def _accepted(
    call: Call, form: Calls, others: list[Calls], takes: Callable[[Type, Type | None], bool]
) -> bool:
    """A form may have been split, so each type of a union may go to another of `others`."""
    before = form.bind(call)
    if before is None:
        return True
    afters = [bound for other in others if (bound := other.bind(call)) is not None]
    return bool(afters) and all(
        any(takes(member, after[key].annotation) for after in afters)
        for key, parameter in before.items()
        for member in alternatives(parameter.annotation or ANY)
    )


def _without_result(signature: Signature) -> str:
    return str(Signature(signature.parameters))


def _is_unpacked(form: Signature) -> bool:
    """Whether its `**kwargs` stands for the keys of a TypedDict."""
    return any(head(parameter.annotation) == "Unpack" for parameter in form.parameters)


def _are_alike(old: tuple[Signature, ...], new: tuple[Signature, ...], pair: ApiPair) -> bool:
    """Whether they differ only in how their types are spelled."""

    def is_alike(one: Signature, other: Signature) -> bool:
        plain = [[replace(p, annotation=None) for p in each.parameters] for each in (one, other)]
        notes = [(each.returns, *(p.annotation for p in each.parameters)) for each in (one, other)]
        return plain[0] == plain[1] and all(
            is_same(a or ANY, b or ANY, pair) for a, b in zip(*notes, strict=True)
        )

    return len(old) == len(new) and all(map(is_alike, old, new))
