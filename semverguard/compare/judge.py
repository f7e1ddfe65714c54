"""What becomes of one use of a name that both sides have.

It serves `impact` and witnesses alike. A use is broken by the very facts that `diff` reports:
those whose witness is a use of its kind. A call is also bound to both signatures.
"""

from collections.abc import Iterator
from typing import NamedTuple

from semverguard.compare.call_outcomes import call_outcomes
from semverguard.compare.classes import Lineages, class_facts
from semverguard.compare.constructors import with_inherited
from semverguard.compare.distribution import distribution_facts, new_lacks
from semverguard.compare.functions import function_facts, settled
from semverguard.compare.hooks import derivation_outcomes
from semverguard.compare.members import member_facts, required_key_fact
from semverguard.compare.outcomes import Outcome, Status, outcome_of, unresolved
from semverguard.compare.pair import ApiPair
from semverguard.compare.presence import unless_inherited
from semverguard.compare.slots import slots_outcomes
from semverguard.compare.subclasses import override_outcomes, subclass_outcomes
from semverguard.compare.values import Verdict, compare_values
from semverguard.model.api import (
    CONSTRUCTOR,
    Form,
    Kind,
    Member,
    Role,
    Scope,
    TooNew,
)
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import (
    CLASS_WAYS,
    Build,
    Call,
    Derive,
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
    Vars,
    Way,
    WeakRef,
    Write,
)

_DRIFTS = (
    Rule.RESULT_CHANGED,
    Rule.TYPE_CHANGED,
    Rule.ENUM_VALUE_CHANGED,
    Rule.PROTO_FIELD_CHANGED,
)
_CALLABLE = (Kind.FUNCTION, Kind.CLASS)
_RAISED = {Write: AttributeError, Hash: TypeError, Unpack: ValueError, Subscript: TypeError}


class Subject(NamedTuple):
    """A name on both sides. The scopes are what it holds, if it is a module or a class."""

    name: str
    old: Member
    new: Member
    old_scope: Scope | None = None
    new_scope: Scope | None = None

    def facts(self, pair: ApiPair) -> list[Fact]:
        facts = []
        if self.old != self.new:
            facts += member_facts(self.name, self.old, self.new, self.new_scope, pair)
        if self.old_scope and self.new_scope:
            facts += class_facts(self.old_scope, self.new_scope, pair)
        return facts


def judge(use: Use, subject: Subject, pair: ApiPair) -> list[Outcome]:
    before, after = subject.old_scope, subject.new_scope
    match use:
        case Read():
            return list(_read(use, subject, pair))
        case Call():
            return _call(use, subject, pair)
        case Override():
            name, old, new = subject.name, subject.old, subject.new
            facts = subject.facts(pair)
            return override_outcomes(use, settled(name, old, new), settled(name, new, old), facts)
        case Write():
            return _broken(use, subject, pair)
    if not (before and after):
        return []
    match use:
        case Import():
            return [
                # The client may never run on so early a Python.
                outcome_of(Status.DOUBT, fact)
                if isinstance(lack.unmet, TooNew)
                else outcome_of(Status.BREAK, fact, ImportError)
                for lack, fact in new_lacks(before, after, pair)
            ][:1]
        case Subclass():
            return subclass_outcomes(use, after)
        case Derive():
            return derivation_outcomes(use, before, after)
        case Vars() | WeakRef():
            return slots_outcomes(use, before, after)
        case Build(str(value)):
            return list(_enum_look_up(value, before, after, pair))
        case IsInstance(base) if _has_lost(base, before, after, pair):
            return [Outcome(Status.BREAK, Rule.BASE_REMOVED, Phrase.BASE_REMOVED(bases=base))]
        case IsInstance():
            # With no surfaces, it tells of other projects' bases alone.
            ancestry = Lineages({}, {}, pair).compare(before, after)
            facts = [*ancestry.facts, *class_facts(before, after, pair)]
            return [outcome_of(Status.BREAK, fact) for fact in facts if fact.breaks == use]
        case Match(fields) if before.match_args and after.match_args is not None:
            matched = before.match_args[: len(fields)]
            if after.match_args[: len(matched)] != matched:
                said = Phrase.MATCH_CHANGED(old=", ".join(matched))
                return [Outcome(Status.BREAK, Rule.CAPABILITY_LOST, said)]
        case Unpack(fields) if len(fields) == len(before.fields):
            return _broken(use, subject, pair)
        case Subscript(count) if _takes_types(before, count) and not _takes_types(after, count):
            return _broken(use, subject, pair)
        case Hash():
            return _broken(use, subject, pair)
    return []


def judge_install(use: Install, pair: ApiPair) -> list[Outcome]:
    """This use is of the distribution, and so has no subject."""
    facts = distribution_facts(pair)
    return [outcome_of(Status.BREAK, fact) for fact in facts if fact.breaks == use]


def _broken(use: Use, subject: Subject, pair: ApiPair) -> list[Outcome]:
    facts = (fact for fact in subject.facts(pair) if type(fact.breaks) is type(use))
    return [outcome_of(Status.BREAK, fact, _RAISED[type(use)]) for fact in facts]


def _takes_types(scope: Scope, count: int) -> bool:
    parameters = scope.type_parameters or ()
    return sum(not each.has_default for each in parameters) <= count <= len(parameters)


def _enum_look_up(value: str, old: Scope, new: Scope, pair: ApiPair) -> Iterator[Outcome]:
    for name, member in old.members.items():
        if name in new.members and compare_values(member.value or "", value) is Verdict.SAME:
            for fact in Subject(name, member, new.members[name]).facts(pair):
                if isinstance(fact.breaks, Build):
                    yield outcome_of(Status.BREAK, fact)._replace(member=name)


def _read(use: Read, subject: Subject, pair: ApiPair) -> Iterator[Outcome]:
    old, new = subject.old.kind, subject.new.kind
    if old is new and old in (Kind.FUNCTION, Kind.MODULE):
        return
    for fact in subject.facts(pair):
        if fact.rule in _DRIFTS:
            is_asserted = use.as_type is not None and fact.breaks == use
            yield outcome_of(Status.BREAK if is_asserted else Status.DOUBT, fact)
        elif fact.rule is not Rule.KIND_CHANGED:
            if use.way is Way.TESTED_FOR and fact.breaks == Read(Way.AS_CLASS):
                yield outcome_of(Status.BREAK, fact, TypeError)
        elif use.way is Way.CALLED:
            if old in _CALLABLE and new not in _CALLABLE:
                yield outcome_of(Status.BREAK, fact, TypeError)
        elif (old, new) == (Kind.ATTRIBUTE, Kind.FUNCTION):
            yield outcome_of(Status.BREAK, fact)._replace(replacement=f"{subject.name}()")
        elif use.way is Way.TESTED_FOR and new is Kind.UNKNOWN:
            yield outcome_of(Status.DOUBT, fact)  # `isinstance` takes a union of classes.
        elif use.way in CLASS_WAYS and old is Kind.CLASS and new is not Kind.ATTRIBUTE:
            yield outcome_of(Status.BREAK, fact, TypeError)
        elif (old, new) == (Kind.FUNCTION, Kind.ATTRIBUTE) or fact.breaks == use:
            yield outcome_of(Status.DOUBT, fact)


def _has_lost(name: str, old: Scope, new: Scope, pair: ApiPair) -> bool:
    """Whether the answer of `isinstance` was yes, and is now no."""
    if new.open_because or not new.bases_complete:
        return False
    if standard := pair.standard(name):
        return pair.passes_for(old, standard) and not pair.passes_for(new, standard)
    before, after = (
        next((surface[name] for surface in api.surfaces.values() if name in surface), None)
        for api in (pair.old, pair.new)
    )
    if not (before and after) or after.runtime_checkable:
        return False
    return before.origin in old.bases and after.origin not in (new.origin, *new.bases)


def _call(call: Call, subject: Subject, pair: ApiPair) -> list[Outcome]:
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
        old, new = with_inherited(before, after, pair)
    if old is None or new is None or Kind.UNKNOWN in (old.kind, new.kind):
        is_enum = after and after.form is Form.ENUM
        outcomes = [] if is_enum else [unresolved(Phrase.SIGNATURE_UNKNOWN())]
    else:
        name = member or subject.name
        old, new = settled(name, old, new), settled(name, new, old)
        facts = {fact.rule: fact for fact in subject.facts(pair)}
        outcomes = call_outcomes(call, old, new, facts, pair)
        if any(outcome.parameter for outcome in outcomes):
            found = function_facts(name, old, new, pair)
            if member and before and after:
                found = [unless_inherited(fact, before, after, pair) for fact in found]
            outcomes = [_with_doubts(outcome, found) for outcome in outcomes]
    return [outcome._replace(member=member) for outcome in outcomes]


def _with_doubts(outcome: Outcome, facts: list[Fact]) -> Outcome:
    """An argument that no longer binds is as doubtful as the change to its parameter."""
    breaking = [fact for fact in facts if fact.breaks and fact.parameter]
    unbinding = [fact for fact in breaking if fact.rule is not Rule.DEFAULT_CHANGED]
    causes = [fact for fact in breaking if fact.parameter == outcome.parameter] or unbinding
    if outcome.parameter and causes and all(fact.doubts for fact in causes):
        return outcome._replace(doubted=causes[0])
    return outcome


def _lacking_keys(call: Call, old: Scope, new: Scope) -> Iterator[Outcome]:
    if not (call.positional or call.unpacks_positions or call.unpacks_keywords):
        given = {*call.keywords, *old.demands}
        for key, member in new.members.items():
            if member.role is Role.REQUIRED_KEY and key not in given:
                yield outcome_of(Status.BREAK, required_key_fact(member))._replace(member=key)


def _callee(member: Member, scope: Scope | None) -> Member | None:
    if member.kind is Kind.CLASS:
        return scope.members.get(CONSTRUCTOR) if scope else None
    return member if member.kind is Kind.FUNCTION else None
