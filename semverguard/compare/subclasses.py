"""What a subclass owes its base: the abstract members, and overrides that still fit."""

from collections.abc import Iterator, Sequence

from semverguard.compare.binding import takes_keyword
from semverguard.compare.calls import bind, positional_parameters, shortest_call
from semverguard.compare.outcomes import Outcome, Status
from semverguard.compare.signatures import is_bare
from semverguard.model.api import CallStyle, Form, Member, Scope, Signature
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.uses import Call, Override, Subclass


def subclass_outcomes(use: Subclass, new: Scope) -> list[Outcome]:
    # A protocol's methods are inherited, whether or not they do anything.
    status = Status.DOUBT if new.form is Form.PROTOCOL else Status.BREAK
    said = Phrase.NOT_SUPPLIED(cls=use.name) if use.name else Phrase.NOT_INSTANTIABLE()
    return [
        Outcome(status, Rule.ABSTRACT_ADDED, said, TypeError, member=name)
        for name in sorted(new.abstract_names - use.supplied)
    ]


def override_outcomes(
    use: Override, old: Member, new: Member, facts: Sequence[Fact]
) -> list[Outcome]:
    """The first way in which the override suited the old member and does not suit the new."""
    for fact in facts:
        if _keeps_old_form(use, fact.rule, old, new):
            return [Outcome(Status.BREAK, fact.rule, Phrase.OVERRIDE_UNLIKE(said=fact.said))]
    own, before, after = use.signature, old.signature, new.signature
    if not (own and before and after) or before == after or is_bare(before) or is_bare(after):
        return []
    misfits = [
        *_refusals(own, before, after),
        *(() if use.relays else _shifts(own, before, after)),
        *_new_hook_arguments(own, new, facts),
        *_new_options(own, before, after, facts),
    ]
    return sorted(misfits, key=lambda outcome: outcome.status is not Status.BREAK)[:1]


def _keeps_old_form(use: Override, rule: Rule, old: Member, new: Member) -> bool:
    if rule is Rule.KIND_CHANGED:
        return use.kind is old.kind
    if rule is Rule.CALL_STYLE_CHANGED and use.signature:
        was_async, is_async = (member.style is CallStyle.ASYNC for member in (old, new))
        return use.is_async == was_async != is_async
    return False


def _refusals(own: Signature, old: Signature, new: Signature) -> Iterator[Outcome]:
    """Where the override cannot take even the shortest call that the library can now make."""
    if bind(own, shortest_call(old)) is None or bind(own, shortest_call(new)) is not None:
        return
    before, after = _names(old), _names(new)
    for name in (p.name for p in new.parameters if p.is_required and p.name not in before):
        yield _misfit(Rule.PARAMETER_ADDED_REQUIRED, name, Phrase.OVERRIDE_LACKS(name=name))
    for name in (p.name for p in own.parameters if p.is_required and p.name in before - after):
        yield _misfit(Rule.PARAMETER_REMOVED, name, Phrase.OVERRIDE_NEEDS(name=name))


def _shifts(own: Signature, old: Signature, new: Signature) -> Iterator[Outcome]:
    before, after = _names(old), _names(new)
    for mine, was, now in zip(*map(positional_parameters, (own, old, new)), strict=False):
        if mine.name == was.name != now.name and (was.name in after or now.name in before):
            said = Phrase.OVERRIDE_SHIFTED(name=mine.name, new=now.name)
            yield _misfit(Rule.PARAMETER_MOVED, mine.name, said, is_certain=now.is_required)


def _new_hook_arguments(own: Signature, new: Member, facts: Sequence[Fact]) -> Iterator[Outcome]:
    """Where the base itself is seen to pass what the override does not take."""
    if new.body is None:
        return
    passed, count = new.body.passed, new.body.passed_by_position
    lacks_place = bind(own, Call(passed[:count], (), True, True)) is None
    for fact in facts:
        if isinstance(fact.breaks, Override) and (name := fact.parameter):
            lacks_keyword = name in passed[count:] and not takes_keyword(own, name)
            if lacks_keyword or (name in passed[:count] and lacks_place):
                yield _misfit(fact.rule, name, Phrase.OVERRIDE_LACKS(name=name))


def _new_options(
    own: Signature, old: Signature, new: Signature, facts: Sequence[Fact]
) -> Iterator[Outcome]:
    # A hook's may prove to be passed.
    doubted = {f.parameter: f for f in facts if f.doubts and not f.breaks}
    has_every_place = len(positional_parameters(own)) >= len(positional_parameters(new))
    gained = _names(new) - _names(old)
    for parameter in new.parameters:
        name = parameter.name
        is_taken = parameter.takes_position and has_every_place
        if name in gained and not (is_taken or name.startswith("_") or takes_keyword(own, name)):
            said = Phrase.OVERRIDE_MAY_LACK(name=name)
            misfit = _misfit(Rule.PARAMETER_ADDED_OPTIONAL, name, said, is_certain=False)
            yield misfit._replace(doubted=doubted.get(name))


def _names(signature: Signature) -> set[str]:
    return {parameter.name for parameter in signature.parameters if not parameter.is_variadic}


def _misfit(rule: Rule, parameter: str, said: Said, is_certain: bool = True) -> Outcome:
    return Outcome(Status.BREAK if is_certain else Status.DOUBT, rule, said, None, parameter)
