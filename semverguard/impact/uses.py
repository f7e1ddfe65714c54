"""Handing a client's use of a name to the judge, and following what the use yields."""

from semverguard.compare.judge import Subject, judge
from semverguard.compare.outcomes import Outcome, Status
from semverguard.impact.ledger import Issue
from semverguard.impact.library import ReleaseNames
from semverguard.impact.values import OTHER, VAGUE, ClientClass, Instance, Super, Symbol, Value
from semverguard.model.api import Form, Member, Role, Scope
from semverguard.model.doubts import MayInherit
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import NONE, Named, Type, head, union_members
from semverguard.model.uses import Use
from semverguard.settle.answers import Question, settled

_TO_SETTLE = ". To settle that, pass --python an environment that has its package"
_NO_SCOPE = Scope(Form.CLASS, {})


def issues_of(use: Use, value: Value) -> list[Issue]:
    """For an instance, the use is judged on its class."""
    symbol = value.cls if isinstance(value, Instance) else value
    if not isinstance(symbol, Symbol) or symbol.old is None:
        return []
    old, new = symbol.old, symbol.new
    subject = Subject(symbol.name.rpartition(".")[2], old.member, new.member, old.scope, new.scope)
    issues: list[Issue] = []
    for outcome in judge(use, subject, new.release.pair):
        issue = as_issue(outcome, symbol.name)
        if outcome.doubted:
            # Only a class's own facts have doubts that depend on the scopes.
            scopes = old.scope or _NO_SCOPE, new.scope or _NO_SCOPE
            question = Question(outcome.doubted, outcome.member or "", *scopes)
            issues += filter(None, [settled_issue(issue, question, new.release)])
        else:
            issues.append(issue)
    return issues


def settled_issue(issue: Issue, question: Question, release: ReleaseNames) -> Issue | None:
    """What is left of an issue once its fact's doubts are answered, as they are for `diff`."""
    fact = settled(question, release.settlers)
    if fact and fact.rule is Rule.DEFAULT_DEFERRED:
        return None  # The function most often works the old value out.
    if fact and fact.rule is Rule.HOOK_CHANGED:
        message = str(Phrase.OVERRIDE_LACKS(name=fact.parameter or ""))
        return issue._replace(status=Status.BREAK, rule=fact.rule, message=message)
    if fact and not fact.breaks and question.fact.breaks:
        doubts = fact.suspected.doubts if fact.suspected else ()
        hint = _TO_SETTLE if doubts and isinstance(doubts[0], MayInherit) else ""
        message = f"{fact.said}{hint}"
        return issue._replace(status=Status.DOUBT, rule=Rule.UNVERIFIABLE, message=message)
    return issue if fact else None


def as_issue(outcome: Outcome, symbol: str) -> Issue:
    return Issue(
        outcome.status,
        outcome.rule,
        f"{symbol}.{outcome.member}" if outcome.member else symbol,
        str(outcome.said),
        outcome.raises,
        outcome.parameter,
        outcome.replacement,
    )


def result_of(symbol: Symbol, is_call: bool) -> Value:
    """What the library's annotations say that a call returns, or that an attribute holds."""
    places = symbol.old or symbol.new, symbol.new
    annotations = [_annotation(place.member, is_call) for place in places]
    if head(annotations[0]) == "Self" and symbol.owner:
        owner = symbol.owner.cls if isinstance(symbol.owner, Instance | Super) else symbol.owner
        return Instance(owner) if isinstance(owner, Symbol | ClientClass) else VAGUE
    old = places[0].annotated(annotations[0]) or places[0].handed_out(is_call)
    new = places[1].annotated(annotations[1] or annotations[0]) or places[1].handed_out(is_call)
    if old and new:
        return Instance(Symbol(old.path, old if symbol.old else None, new))
    return OTHER if annotations[0] and _is_built_in(annotations[0]) else VAGUE


def _annotation(member: Member, is_call: bool) -> Type | None:
    if is_call:
        return member.signature.returns if member.signature and not member.overloads else None
    has_type = member.type and member.role is Role.ORDINARY
    return member.annotation or (Named(member.type or "") if has_type else None)


def _is_built_in(annotation: Type) -> bool:
    return all(each == NONE or is_stdlib(head(each)) for each in union_members(annotation))
