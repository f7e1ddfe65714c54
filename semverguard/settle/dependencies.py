"""Settling doubts by reading the classes of the project's dependencies."""

from msgspec.structs import replace

from semverguard.compare.classes import brought_bases
from semverguard.compare.constructors import beside
from semverguard.compare.functions import function_facts
from semverguard.compare.pair import ApiPair
from semverguard.compare.presence import removal_fact
from semverguard.compare.signatures import is_telling
from semverguard.compare.suppliers import served_by_base
from semverguard.model.api import CONSTRUCTOR, Api, Form, Kind, LookUp, Role, Scope
from semverguard.model.doubts import (
    Doubt,
    HandedOver,
    MayBeField,
    MayBeRespelled,
    MayBeServed,
    MayBeSet,
    MayBringBase,
    MayHaveBeenUnhashable,
    MayInherit,
)
from semverguard.model.facts import Fact
from semverguard.model.stdlib import is_stdlib
from semverguard.settle.answers import Answer, Question


class Dependencies:
    def __init__(self, old: Api, new: Api, installed: LookUp) -> None:
        self._pair = ApiPair(old, new, installed)

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt | Fact:
        read = self._pair.foreign
        match doubt:
            case MayInherit(base) if question.name == CONSTRUCTOR:
                return self._constructed_by(read(base), question) or doubt
            case MayInherit(base) if scope := read(base):
                return _inherited(base, scope, question)
            case MayBeServed(opening) if opening.through:
                return self._passed_on(doubt, question.name)
            case MayBringBase(base, lost):
                if (scope := read(base)) and lost.rpartition(".")[2] in brought_bases(scope):
                    return Answer.HOLDS
                return Answer.BREAKS if self._has_known_ancestry(base) else doubt
            case MayBeField(base):
                scope = read(base)
                is_unread = base not in question.old.bases and not (
                    scope and not scope.open_because
                )
                has_it = scope and _supplies(scope, question.fact.parameter or "")
                return doubt if has_it or is_unread else Answer.BREAKS
            case HandedOver(heir):
                return _if(self._is_lost_to(heir, question))
            case MayHaveBeenUnhashable(base):
                scope = read(base)
                return _if(bool(scope and scope.hashable and not scope.open_because))
            case MayBeRespelled(base):
                return _if(self._has_known_ancestry(base))
        return doubt

    def _constructed_by(self, base: Scope | None, question: Question) -> Answer | Fact | None:
        """What becomes of the old calls, now that the base gets them."""
        if base is None or CONSTRUCTOR not in base.members:
            return None
        before, inherited = question.old.members[CONSTRUCTOR], base.members[CONSTRUCTOR].signature
        if not (before.signature and inherited and is_telling(inherited)):
            return None
        after = replace(before, signature=beside(before.signature, inherited), body=None)
        facts = function_facts(CONSTRUCTOR, replace(before, body=None), after, self._pair)
        return next((fact for fact in facts if fact.breaks), Answer.HOLDS)

    def _passed_on(self, doubt: MayBeServed, name: str) -> Answer | Doubt:
        """A `__getattr__` that only asks other projects' modules has what they have."""
        asked = [self._pair.foreign(target) for target in doubt.opening.through]
        if not all(each and name not in each.members and not each.may_hide(name) for each in asked):
            return replace(doubt, is_old=False)
        return doubt if any(each and each.open_because for each in asked) else Answer.BREAKS

    def _has_known_ancestry(self, base: str) -> bool:
        scope = self._pair.foreign(base)
        return bool(scope and scope.bases_complete and not self._pair.unread_bases(scope))

    def _is_lost_to(self, origin: str, question: Question) -> bool:
        name, old = question.name, question.old
        heir, member = self._pair.foreign(origin), old.members[name]
        if heir is None or heir.form is Form.MODULE or heir.open_because or name in heir.members:
            return False
        # typeshed leaves out some attributes that a standard class's constructor sets.
        if is_stdlib(origin) and CONSTRUCTOR in heir.members and member.kind is not Kind.FUNCTION:
            return False
        fact = removal_fact(name, member, old, heir, self._pair)
        return bool(fact and fact.breaks and not fact.doubts)


def _inherited(base: str, scope: Scope, question: Question) -> Answer | Doubt:
    name, old = question.name, question.old
    if _supplies(scope, name):
        return Answer.HOLDS
    if name in question.new.members and CONSTRUCTOR in scope.members:  # It is still annotated.
        return MayBeSet()
    return served_by_base(name, old.members[name], old, base, scope) or Answer.BREAKS


def _supplies(scope: Scope, name: str) -> bool:
    return name in scope.members and scope.members[name].role is not Role.ABSTRACT


def _if(is_borne_out: bool) -> Answer:
    return Answer.BREAKS if is_borne_out else Answer.HOLDS
