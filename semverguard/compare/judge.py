"""What becomes of one use of a name that both sides have.

It serves `impact` and witnesses alike. A use is broken by the very facts that `diff` reports:
those whose witness is a use of its kind. A call is also bound to both signatures.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.binding import Rebinding, takes_keyword
from semverguard.compare.calls import bind
from semverguard.compare.classes import Lineages, class_facts
from semverguard.compare.constructors import with_inherited
from semverguard.compare.distribution import distribution_facts, new_lacks
from semverguard.compare.forwarding import spelled_out
from semverguard.compare.function_bodies import disabled_facts
from semverguard.compare.functions import function_facts, settled
from semverguard.compare.ground import Ground
from semverguard.compare.members import member_facts, required_key_fact
from semverguard.compare.outcomes import Outcome, Status, unresolved
from semverguard.compare.presence import unless_inherited
from semverguard.compare.signatures import is_bare
from semverguard.compare.subclasses import override_outcomes, subclass_outcomes
from semverguard.compare.values import Verdict, compare_values
from semverguard.model.api import (
    CONSTRUCTOR,
    Binding,
    Form,
    Kind,
    Member,
    ParameterKind,
    Role,
    Scope,
)
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import (
    CLASS_WAYS,
    WAY_FOR_STYLE,
    Build,
    Call,
    Hash,
    Import,
    Install,
    IsInstance,
    Match,
    Override,
    Read,
    Subclass,
    Subscript,
    Unpack,
    Use,
    Way,
    Write,
)

_DRIFTS = (Rule.TYPE_CHANGED, Rule.ENUM_VALUE_CHANGED, Rule.PROTO_FIELD_CHANGED)
_CALLABLE = (Kind.FUNCTION, Kind.CLASS)
_RAISED = {Write: AttributeError, Hash: TypeError, Unpack: ValueError, Subscript: TypeError}


class Subject(NamedTuple):
    """A name on both sides. The scopes are what it holds, if it is a module or a class."""

    name: str
    old: Member
    new: Member
    old_scope: Scope | None = None
    new_scope: Scope | None = None

    def facts(self, ground: Ground) -> list[Fact]:
        facts = []
        if self.old != self.new:
            facts += member_facts(self.name, self.old, self.new, self.new_scope, ground)
        if self.old_scope and self.new_scope:
            facts += class_facts(self.old_scope, self.new_scope, ground)
        return facts


def judge(use: Use, subject: Subject, ground: Ground) -> list[Outcome]:
    before, after = subject.old_scope, subject.new_scope
    match use:
        case Read():
            return list(_read(use, subject, ground))
        case Call():
            return _call(use, subject, ground)
        case Override():
            name, old, new = subject.name, subject.old, subject.new
            facts = subject.facts(ground)
            return override_outcomes(use, settled(name, old, new), settled(name, new, old), facts)
        case Write():
            return _broken(use, subject, ground)
    if not (before and after):
        return []
    match use:
        case Import():
            lacks = new_lacks(before, after, ground)
            return [_outcome(Status.BREAK, fact, ImportError) for _, fact in lacks][:1]
        case Subclass():
            return subclass_outcomes(use, after)
        case Build(str(value)):
            return list(_enum_look_up(value, before, after, ground))
        case IsInstance(base) if _has_lost(base, before, after, ground):
            return [Outcome(Status.BREAK, Rule.BASE_REMOVED, Phrase.BASE_REMOVED(bases=base))]
        case IsInstance():
            # With no surfaces, it tells of other projects' bases alone.
            ancestry = Lineages({}, {}, ground).compare(before, after)
            facts = [*ancestry.facts, *class_facts(before, after, ground)]
            return [_outcome(Status.BREAK, fact) for fact in facts if fact.breaks == use]
        case Match(fields) if before.match_args and after.match_args is not None:
            matched = before.match_args[: len(fields)]
            if after.match_args[: len(matched)] != matched:
                said = Phrase.MATCH_CHANGED(old=", ".join(matched))
                return [Outcome(Status.BREAK, Rule.CAPABILITY_LOST, said)]
        case Unpack(fields) if len(fields) == len(before.fields):
            return _broken(use, subject, ground)
        case Subscript(count) if _takes_types(before, count) and not _takes_types(after, count):
            return _broken(use, subject, ground)
        case Hash():
            return _broken(use, subject, ground)
    return []


def judge_install(use: Install, ground: Ground) -> list[Outcome]:
    """This use is of the distribution, and so has no subject."""
    facts = distribution_facts(ground.old, ground.new)
    return [_outcome(Status.BREAK, fact) for fact in facts if fact.breaks == use]


def _broken(use: Use, subject: Subject, ground: Ground) -> list[Outcome]:
    facts = (fact for fact in subject.facts(ground) if type(fact.breaks) is type(use))
    return [_outcome(Status.BREAK, fact, _RAISED[type(use)]) for fact in facts]


def _takes_types(scope: Scope, count: int) -> bool:
    parameters = scope.type_parameters or ()
    return sum(not each.has_default for each in parameters) <= count <= len(parameters)


def _enum_look_up(value: str, old: Scope, new: Scope, ground: Ground) -> Iterator[Outcome]:
    for name, member in old.members.items():
        if name in new.members and compare_values(member.value or "", value) is Verdict.SAME:
            for fact in Subject(name, member, new.members[name]).facts(ground):
                if isinstance(fact.breaks, Build):
                    yield _outcome(Status.BREAK, fact)._replace(member=name)


def _outcome(status: Status, fact: Fact, raises: type[Exception] | None = None) -> Outcome:
    return Outcome(status, fact.rule, fact.said, raises, doubted=fact if fact.doubts else None)


def _read(use: Read, subject: Subject, ground: Ground) -> Iterator[Outcome]:
    old, new = subject.old.kind, subject.new.kind
    if old is new and old in (Kind.FUNCTION, Kind.MODULE):
        return
    for fact in subject.facts(ground):
        if fact.rule in _DRIFTS:
            is_asserted = use.as_type is not None and fact.breaks == use
            yield _outcome(Status.BREAK if is_asserted else Status.DOUBT, fact)
        elif fact.rule is not Rule.KIND_CHANGED:
            if use.way is Way.TESTED_FOR and fact.breaks == Read(Way.AS_CLASS):
                yield _outcome(Status.BREAK, fact, TypeError)
        elif use.way is Way.CALLED:
            if old in _CALLABLE and new not in _CALLABLE:
                yield _outcome(Status.BREAK, fact, TypeError)
        elif (old, new) == (Kind.ATTRIBUTE, Kind.FUNCTION):
            yield _outcome(Status.BREAK, fact)._replace(replacement=f"{subject.name}()")
        elif use.way is Way.TESTED_FOR and new is Kind.UNKNOWN:
            yield _outcome(Status.DOUBT, fact)  # `isinstance` takes a union of classes.
        elif use.way in CLASS_WAYS and old is Kind.CLASS and new is not Kind.ATTRIBUTE:
            yield _outcome(Status.BREAK, fact, TypeError)
        elif (old, new) == (Kind.FUNCTION, Kind.ATTRIBUTE) or fact.breaks == use:
            yield _outcome(Status.DOUBT, fact)


def _has_lost(name: str, old: Scope, new: Scope, ground: Ground) -> bool:
    """Whether the answer of `isinstance` was yes, and is now no."""
    if new.open_because or not new.bases_complete:
        return False
    if standard := ground.standard(name):
        return ground.passes_for(old, standard) and not ground.passes_for(new, standard)
    before, after = (
        next((surface[name] for surface in api.surfaces.values() if name in surface), None)
        for api in (ground.old, ground.new)
    )
    if not (before and after) or after.runtime_checkable:
        return False
    return before.origin in old.bases and after.origin not in (new.origin, *new.bases)


def _call(call: Call, subject: Subject, ground: Ground) -> list[Outcome]:
    before, after = subject.old_scope, subject.new_scope
    if before and after and after.form is Form.PROTO:
        lost = (name for name in call.keywords if name in before.members.keys() - after.members)
        gone = Outcome(Status.BREAK, Rule.MEMBER_REMOVED, Phrase.REMOVED(), ValueError)
        return [gone._replace(member=name) for name in lost]
    if before and after and after.form is Form.TYPED_DICT:
        return list(_lacking_keys(call, before, after))
    member = CONSTRUCTOR if subject.old.kind is Kind.CLASS else None
    old, new = _callee(subject.old, before), _callee(subject.new, after)
    if old and new and before and after and subject.old.kind is subject.new.kind is Kind.CLASS:
        old, new = with_inherited(before, after, ground)
    if old is None or new is None or Kind.UNKNOWN in (old.kind, new.kind):
        is_enum = after and after.form is Form.ENUM
        outcomes = [] if is_enum else [unresolved(Phrase.SIGNATURE_UNKNOWN())]
    else:
        name = member or subject.name
        old, new = settled(name, old, new), settled(name, new, old)
        facts = {fact.rule: fact for fact in subject.facts(ground)}
        outcomes = _function_call(call, old, new, facts)
        if any(outcome.parameter for outcome in outcomes):
            found = function_facts(name, old, new, ground)
            if member and before and after:
                found = [unless_inherited(fact, before, after, ground) for fact in found]
            outcomes = [_with_doubts(outcome, found) for outcome in outcomes]
    return [outcome._replace(member=member) for outcome in outcomes]


def _with_doubts(outcome: Outcome, facts: list[Fact]) -> Outcome:
    """An argument that no longer binds is as doubtful as the change to its parameter."""
    breaking = [fact for fact in facts if fact.breaks and fact.parameter]
    causes = [fact for fact in breaking if fact.parameter == outcome.parameter] or breaking
    if outcome.parameter and causes and all(fact.doubts for fact in causes):
        return outcome._replace(doubted=causes[0])
    return outcome


def _lacking_keys(call: Call, old: Scope, new: Scope) -> Iterator[Outcome]:
    if not (call.positional or call.unpacks_positions or call.unpacks_keywords):
        given = {*call.keywords, *old.demands}
        for key, member in new.members.items():
            if member.role is Role.REQUIRED_KEY and key not in given:
                yield _outcome(Status.BREAK, required_key_fact(member))._replace(member=key)


def _callee(member: Member, scope: Scope | None) -> Member | None:
    if member.kind is Kind.CLASS:
        return scope.members.get(CONSTRUCTOR) if scope else None
    return member if member.kind is Kind.FUNCTION else None


def _function_call(call: Call, old: Member, new: Member, facts: dict[Rule, Fact]) -> list[Outcome]:
    if call.on_class:  # There an instance method takes its receiver as the first argument.
        had, has = (member.binding is Binding.INSTANCE for member in (old, new))
        call = replace(call, positional=call.positional[had:])
        if had != has and Binding.UNMARKED not in (old.binding, new.binding):
            if old.signature and bind(old.signature, call) is None:
                return [unresolved(Phrase.NOT_FOR_OLD())]
            said = Phrase.NEEDS_INSTANCE(old=old.binding) if has else Phrase.TAKES_NO_INSTANCE()
            return [Outcome(Status.BREAK, Rule.CALL_STYLE_CHANGED, said, TypeError)]
    if old != new and (disabled := disabled_facts(old, new)):
        return [_outcome(Status.BREAK, disabled[0])]
    outcomes = _arguments(call, *spelled_out(old, new))
    if not outcomes and (lost := facts.get(Rule.OVERLOAD_REMOVED)):
        outcomes = _lost_form(call, old, lost)
    if changed := facts.get(Rule.RESULT_CHANGED):
        outcomes += _result(call, new, changed)
    return [*_style(call, old, new, facts), *outcomes]


def _lost_form(call: Call, old: Member, fact: Fact) -> list[Outcome]:
    """The function still takes the call. Whether an overload does goes by the arguments' types."""
    lost = (form for form in old.overloads if str(form) == fact.before)
    is_reached = any(bind(form, call) is not None for form in lost)
    return [_outcome(Status.DOUBT, fact)] if is_reached else []


def _result(call: Call, new: Member, fact: Fact) -> list[Outcome]:
    """A result that is only kept, or handed on, may still do."""
    witness = fact.breaks
    assert isinstance(witness, Call)
    if call.unpacked and call.unpacked == witness.unpacked:
        return [_outcome(Status.BREAK, fact, ValueError)]
    had, has = witness.unpacked, new.conduct and new.conduct.tuple_length
    if call.unpacked and call.unpacked == has:
        return []
    if had and has and call.index is not None and has <= call.index < had:
        return [_outcome(Status.BREAK, fact, IndexError)]
    types = [(each.as_type or "").rpartition(".")[2] for each in (call, witness)]
    is_asserted = call.as_type and types[0] == types[1]
    return [_outcome(Status.BREAK if is_asserted else Status.DOUBT, fact)]


def _style(call: Call, old: Member, new: Member, facts: dict[Rule, Fact]) -> Iterator[Outcome]:
    fact = facts.get(Rule.CALL_STYLE_CHANGED)
    if fact and old.style and new.style and old.style is not new.style:
        needed, was_needed = WAY_FOR_STYLE.get(new.style), WAY_FOR_STYLE.get(old.style)
        # Else the old result suited this use, and the new one is made for it.
        if needed is not call.way or was_needed is call.way:
            is_certain = was_needed is call.way or (was_needed is None and needed is not None)
            yield _outcome(Status.BREAK if is_certain else Status.DOUBT, fact)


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
