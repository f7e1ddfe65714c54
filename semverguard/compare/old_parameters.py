"""Parameters on their way out: deprecated, or kept only as another's former name."""

from msgspec.structs import replace

from semverguard.compare.binding import takes_keyword
from semverguard.compare.class_index import ClassIndex
from semverguard.compare.forwarding import spelled_out
from semverguard.model.api import BodyFacts, Member, Parameter, ParameterKind, Signature, is_private
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule

_TAKE_IT_AWAY = (
    Rule.PARAMETER_REMOVED,
    Rule.PARAMETER_RENAMED,
    Rule.PARAMETER_ABSORBED,
    Rule.VARIADIC_REMOVED,
)


def with_deprecations(facts: list[Fact], old: Member, new: Member) -> list[Fact]:
    """With the warning that a lost parameter had, and a fact for each that newly has one."""
    had, has = dict(old.deprecated_parameters), dict(new.deprecated_parameters)
    if not (had or has):
        return facts
    messages = {**dict.fromkeys(_TAKE_IT_AWAY, had), Rule.DEPRECATED: has}
    facts = [
        replace(fact, deprecation=messages[fact.rule].get(fact.parameter or ""))
        if fact.rule in messages
        else fact
        for fact in facts
    ]
    if new.deprecation is not None or not (old.signature and new.signature):
        return facts
    told = {*new.shims, *(fact.parameter for fact in facts if fact.rule in messages)}
    stars = {f"{p.kind}{p.name}" for p in old.signature.parameters if p.is_variadic}
    names = {*stars, *(p.name for p in old.signature.parameters), *old.shims}
    return facts + [
        Fact(Rule.DEPRECATED, Phrase.PARAMETER_DEPRECATED(name=name), name, deprecation=message)
        for name, message in has.items()
        if name not in had and name not in told and not is_private(name)
        if name in names or (name[0] != "*" and takes_keyword(old.signature, name))
    ]


def as_called(old: Member, new: Member, classes: ClassIndex) -> tuple[Member, Member]:
    """The two, with the signatures that their bodies give them."""
    if old.signature and new.signature and new.body and new.body.renamed:
        new = replace(new, signature=_with_former_names(old.signature, new.signature, new.body))
    return spelled_out(old, new, classes)


def _with_former_names(old: Signature, signature: Signature, body: BodyFacts) -> Signature:
    """The new signature as old callers meet it, where the body copies an old keyword to a new one.

    The two are one parameter. So `(pad_to=3, bold=False, pad=None)` takes every old call just as
    `(pad=3, bold=False, pad_to=None)` would.
    """
    before = {parameter.name: parameter for parameter in old.parameters}
    for former, name in body.renamed:
        after = {parameter.name: parameter for parameter in signature.parameters}
        kept = after.get(former, Parameter(former, ParameterKind.KEYWORD_ONLY, "None"))
        if former in before and name not in before and name in after and kept.takes_keyword:
            after[name], after[former] = replace(after[name], name=former), replace(kept, name=name)
            signature = Signature.in_order(after.values(), signature.returns)
    return signature
