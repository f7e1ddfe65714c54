"""What becomes of one call of a function: its arguments, its style and its result."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.compare.binding import Rebinding, takes_keyword
from semverguard.compare.calls import bind
from semverguard.compare.exceptions import exception_outcomes
from semverguard.compare.function_bodies import disabled_facts, with_none_default
from semverguard.compare.old_parameters import as_called
from semverguard.compare.outcomes import Outcome, Status, outcome_of, unresolved
from semverguard.compare.pair import ApiPair
from semverguard.compare.results import result_lacks, result_length
from semverguard.compare.signatures import is_bare, signature_facts
from semverguard.model.api import (
    Binding,
    Member,
    ParameterKind,
)
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import (
    WAY_FOR_STYLE,
    Call,
)


def call_outcomes(
    call: Call, old: Member, new: Member, facts: dict[Rule, Fact], pair: ApiPair
) -> list[Outcome]:
    if call.on_class:  # There an instance method takes its receiver as the first argument.
        had, has = (member.binding is Binding.INSTANCE for member in (old, new))
        call = replace(call, positional=call.positional[had:])
        if had != has and Binding.UNMARKED not in (old.binding, new.binding):
            if old.signature and bind(old.signature, call) is None:
                return [unresolved(Phrase.NOT_FOR_OLD())]
            said = Phrase.NEEDS_INSTANCE(old=old.binding) if has else Phrase.TAKES_NO_INSTANCE()
            return [Outcome(Status.BREAK, Rule.CALL_STYLE_CHANGED, said, TypeError)]
    if old != new and (disabled := disabled_facts(old, new)):
        return [outcome_of(Status.BREAK, disabled[0])]
    outcomes = _arguments(call, *as_called(old, new, pair))
    if not any(outcome.status is Status.BREAK for outcome in outcomes):
        outcomes += _none_defaults(call, old, new, pair)
    if not outcomes and (lost := facts.get(Rule.OVERLOAD_REMOVED)):
        outcomes = _lost_form(call, old, lost)
    if changed := facts.get(Rule.RESULT_CHANGED):
        outcomes += _result(call, old, new, changed, pair)
    if call.caught:
        outcomes += exception_outcomes(call, old, new, pair)
    return [*_style(call, old, new, facts), *outcomes]


def _none_defaults(call: Call, old: Member, new: Member, pair: ApiPair) -> list[Outcome]:
    """The defaults that became None, among those that the call relies on."""
    bound = bind(old.signature, call) if old.signature else None
    if bound is None or old.signature == new.signature:
        return []
    passed = {parameter.name for parameter in bound.values()}
    facts = signature_facts(old.signature, new.signature, pair)
    return [
        outcome_of(Status.DOUBT, fact)._replace(
            parameter=fact.parameter, replacement=f"{fact.parameter}={fact.said.slot('old')}"
        )
        for fact in (with_none_default(each, old, new) for each in facts)
        if fact.doubts and fact.parameter not in passed
    ]


def _lost_form(call: Call, old: Member, fact: Fact) -> list[Outcome]:
    """The function still takes the call. Whether an overload does goes by the arguments' types."""
    lost = (form for form in old.overloads if str(form) == fact.before)
    is_reached = any(bind(form, call) is not None for form in lost)
    return [outcome_of(Status.DOUBT, fact)] if is_reached else []


def _result(call: Call, old: Member, new: Member, fact: Fact, pair: ApiPair) -> list[Outcome]:
    """A result that is only kept, or handed on, may still do."""
    witness = fact.breaks
    assert isinstance(witness, Call)
    if call.unpacked and call.unpacked == witness.unpacked:
        return [outcome_of(Status.BREAK, fact, ValueError)]
    if call.member and result_lacks(call.member, old, new, pair):
        return [outcome_of(Status.BREAK, fact, AttributeError)]
    had, has = witness.unpacked, result_length(new)
    if call.unpacked and call.unpacked == has:
        return []
    if had and has and call.index is not None and has <= call.index < had:
        return [outcome_of(Status.BREAK, fact, IndexError)]
    types = [(each.as_type or "").rpartition(".")[2] for each in (call, witness)]
    is_asserted = call.as_type and types[0] == types[1]
    return [outcome_of(Status.BREAK if is_asserted else Status.DOUBT, fact)]


def _style(call: Call, old: Member, new: Member, facts: dict[Rule, Fact]) -> Iterator[Outcome]:
    fact = facts.get(Rule.CALL_STYLE_CHANGED)
    if fact and old.style and new.style and old.style is not new.style:
        needed, was_needed = WAY_FOR_STYLE.get(new.style), WAY_FOR_STYLE.get(old.style)
        # Else the old result suited this use, and the new one is made for it.
        if needed is not call.way or was_needed is call.way:
            is_certain = was_needed is call.way or (was_needed is None and needed is not None)
            yield outcome_of(Status.BREAK if is_certain else Status.DOUBT, fact)


def _arguments(call: Call, old: Member, new: Member) -> list[Outcome]:
    # Beside `*args`, it is the overloads that say which calls are offered.
    is_loose = new.signature is None or new.signature.variadic(ParameterKind.VAR_POSITIONAL)
    by_overloads = is_loose and new.overloads
    if old.signature and new.signature and not (by_overloads or is_bare(new.signature)):
        if old.signature == new.signature and old.shims == new.shims:
            return []
        is_relayed = call.relays and bind(new.signature, call) is not None
        return [] if is_relayed else _with_shims(call, old, new)
    forms = [member.overloads or filter(None, [member.signature]) for member in (old, new)]
    fitted, fits = (any(bind(form, call) is not None for form in each) for each in forms)
    if not (by_overloads and fitted):
        return [unresolved(Phrase.SIGNATURE_UNKNOWN())]
    refusal = Outcome(Status.BREAK, Rule.OVERLOAD_REMOVED, Phrase.CALL_REFUSED(), TypeError)
    return [] if fits else [refusal]


def _with_shims(call: Call, old: Member, new: Member) -> list[Outcome]:
    """What only a deprecation decorator took is judged apart from the signature."""
    assert old.signature and new.signature
    declared = {parameter.name for parameter in old.signature.parameters}
    former = [key for key in call.keywords if key in old.shims and key not in declared]
    is_loose = "*" in old.shims and bind(old.signature, call) is None
    if is_loose and "*" not in new.shims and bind(new.signature, call) is None:
        said = Phrase.POSITIONS_REFUSED()
        return [Outcome(Status.BREAK, Rule.PARAMETER_KIND_NARROWED, said, TypeError)]
    if not former:
        return Rebinding(old.signature, new.signature, new.shims, call).outcomes()
    return [
        Outcome(Status.BREAK, Rule.PARAMETER_REMOVED, Phrase.SHIM_REMOVED(name=key), TypeError, key)
        for key in former
        if key not in new.shims and not takes_keyword(new.signature, key)
    ]
