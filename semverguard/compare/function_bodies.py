"""What the bodies of two functions show plainly."""

from msgspec.structs import replace

from semverguard.compare.binding import takes_keyword
from semverguard.compare.calls import Calls, positional_parameters, shortest_call
from semverguard.compare.hooks import hook_fact
from semverguard.compare.pair import ApiPair
from semverguard.compare.results import result_facts
from semverguard.compare.signatures import is_bare
from semverguard.model.api import Member, Parameter, Signature, is_private
from semverguard.model.doubts import MayMeanTheSame
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.spelling import EnumMember, Plain, value_of
from semverguard.model.uses import Call, Read


def disabled_facts(old: Member, new: Member) -> list[Fact]:
    if (
        not (old.body and new.body and new.body.always_raises)
        or old.body.always_raises is not False
    ):
        return []
    witness = shortest_call(old.signature) if old.signature else Read()
    return [
        Fact(Rule.MEMBER_DISABLED, Phrase.DISABLED(), breaks=witness, deprecation=old.deprecation)
    ]


def body_facts(old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    before, after = old.body, new.body
    if not (before and after and old.signature and new.signature):
        return []
    facts = []
    if before.is_hook and after.is_hook:
        facts += _hook_facts(old.signature, new.signature, after.passed)
    return facts + result_facts(old, new, pair)


def _hook_facts(old: Signature, new: Signature, passed: tuple[str, ...]) -> list[Fact]:
    if any(parameter.is_variadic for parameter in old.parameters):
        return []
    taken = {parameter.name for parameter in old.parameters}
    return [
        hook_fact(old, later.name)
        for later in new.parameters[len(old.parameters) :]
        if later.default and later.name in passed and later.name not in taken
    ]


def lost_star_facts(old: Member, new: Member) -> list[Fact]:
    """A bare `*args, **kwargs` that the body itself took apart was the real signature."""
    reads = old.body and old.body.reads
    if not (reads and old.signature and new.signature and is_bare(old.signature)):
        return []
    rest, options = old.signature.parameters
    places, needed = len(positional_parameters(new.signature)), len(positional_parameters(reads))
    facts = []
    if not new.signature.variadic(rest.kind) and (reads.variadic(rest.kind) or needed > places):
        call = Call(tuple(f"item{at}" for at in range(max(needed, places + 1))))
        facts.append(_lost_star(rest, call))
    keywords = [p.name for p in reads.parameters if p.takes_keyword and not is_private(p.name)]
    if reads.variadic(options.kind):
        keywords.append("extra_keyword")
    refused = [k for k in keywords if k.isidentifier() and not takes_keyword(new.signature, k)]
    if refused and refused[0] not in new.shims:
        call = Call(tuple(f"item{at}" for at in range(needed)), (refused[0],))
        facts.append(_lost_star(options, call))
    return facts


def _lost_star(star: Parameter, witness: Call) -> Fact:
    name = f"{star.kind}{star.name}"
    return Fact(Rule.VARIADIC_REMOVED, Phrase.VARIADIC_REMOVED(name=name), name, breaks=witness)


def with_none_default(fact: Fact, old: Member, new: Member) -> Fact:
    """A plain default that became None is a break, unless the body takes None to mean it."""
    default = str(fact.said.slot("old"))
    if fact.rule is not Rule.DEFAULT_DEFERRED or fact.said.slot("new") != "None":
        return fact
    value = value_of(default)
    is_known = isinstance(value, EnumMember) or (
        isinstance(value, Plain) and value.value is not ...
    )
    if not (is_known and old.body and old.signature and old.location and new.location):
        return fact
    doubt = MayMeanTheSame(default, old.location, new.location)
    witness = Calls(old.signature).shortest()
    return replace(fact, rule=Rule.DEFAULT_CHANGED, breaks=witness, doubts=(doubt,))
