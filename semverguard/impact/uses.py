"""A name that both releases have, and what the client does with it."""

from enum import Enum, auto

from semverguard.compare.functions import settled
from semverguard.compare.members import member_facts
from semverguard.compare.signatures import is_bare
from semverguard.impact.binding import NOT_FOR_OLD, Arguments, Rebinding, landings, takes_keyword
from semverguard.impact.ledger import Issue, Status, unresolved
from semverguard.impact.library import Place
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    ClientClass,
    Foreign,
    Instance,
    Super,
    Symbol,
    Value,
)
from semverguard.model.api import (
    CONSTRUCTOR,
    Binding,
    CallStyle,
    Form,
    Kind,
    Member,
    ParameterKind,
    Role,
)
from semverguard.model.facts import Fact
from semverguard.model.stdlib import find_class
from semverguard.model.types import union_members


class Way(Enum):
    """What the code around an expression does with it."""

    READ = auto()
    CALLED = auto()
    AWAITED = auto()
    ENTERED = auto()
    ITERATED = auto()
    AS_CLASS = auto()  # Derived from, caught, or tested for.


_WAY_FOR_STYLE = {
    CallStyle.ASYNC: Way.AWAITED,
    CallStyle.ASYNC_GENERATOR: Way.ITERATED,
    CallStyle.CONTEXT_MANAGER: Way.ENTERED,
    CallStyle.ASYNC_CONTEXT_MANAGER: Way.ENTERED,
}
_METHODS = {
    Binding.INSTANCE: "an instance method",
    Binding.STATIC: "a static method",
    Binding.CLASS: "a class method",
}
_DRIFTS = ("type-changed", "enum-value-changed")


def facts_about(symbol: Symbol) -> dict[str, Fact]:
    old, new = symbol.old, symbol.new
    if old is None or old.member == new.member:
        return {}
    name = symbol.name.rpartition(".")[2]
    return {fact.rule: fact for fact in member_facts(name, old.member, new.member, new.scope)}


def from_fact(
    status: Status, symbol: Symbol, fact: Fact, raises: type[Exception] | None = None
) -> Issue:
    return Issue(status, fact.rule, symbol.name, fact.message, raises)


def read_issue(symbol: Symbol, way: Way) -> Issue | None:
    if symbol.old is None:
        return None
    old, new = symbol.old.member.kind, symbol.new.member.kind
    if old is new and old is not Kind.ATTRIBUTE:
        return None
    facts = facts_about(symbol)
    if way is Way.AS_CLASS and old is Kind.CLASS and new in (Kind.FUNCTION, Kind.MODULE):
        message = f"was a class, and is now a {new}"
        return Issue(Status.BREAK, "kind-changed", symbol.name, message, TypeError)
    if fact := facts.get("kind-changed"):
        if way is Way.CALLED and new in (Kind.ATTRIBUTE, Kind.MODULE) and old is not Kind.MODULE:
            if old is not Kind.ATTRIBUTE:
                return from_fact(Status.BREAK, symbol, fact, TypeError)
        elif way is not Way.CALLED and (old, new) == (Kind.ATTRIBUTE, Kind.FUNCTION):
            cure = f"{symbol.name.rpartition('.')[2]}()"
            return from_fact(Status.BREAK, symbol, fact)._replace(replacement=cure)
        elif (old, new) == (Kind.FUNCTION, Kind.ATTRIBUTE):
            return from_fact(Status.DOUBT, symbol, fact)
    drift = next((facts[rule] for rule in _DRIFTS if rule in facts), None)
    return from_fact(Status.DOUBT, symbol, drift) if drift else None


def write_issue(symbol: Symbol) -> Issue | None:
    fact = facts_about(symbol).get("attribute-made-readonly")
    if fact and isinstance(symbol.owner, Instance):
        return from_fact(Status.BREAK, symbol, fact, AttributeError)
    return None


def call_issues(symbol: Symbol, arguments: Arguments, way: Way) -> list[Issue]:
    if symbol.old is None:
        return []
    name = f"{symbol.name}.{CONSTRUCTOR}" if symbol.is_class else symbol.name
    if symbol.old.scope and symbol.new.scope and symbol.new.scope.form is Form.PROTO:
        return _field_issues(symbol, arguments)
    old, new = _callee(symbol.old), _callee(symbol.new)
    if old is None or new is None or Kind.UNKNOWN in (old.kind, new.kind):
        is_record = symbol.new.scope and symbol.new.scope.form in (Form.ENUM, Form.TYPED_DICT)
        return [] if is_record else [unresolved(name, "its signature is not known")]
    short = name.rpartition(".")[2]
    old, new = settled(short, old, new), settled(short, new, old)
    if isinstance(symbol.owner, Symbol | ClientClass) and not symbol.is_class:
        # Through the class, an instance method takes its receiver as the first argument.
        had, has = (member.binding is Binding.INSTANCE for member in (old, new))
        if had and arguments.positional:
            arguments = arguments._replace(positional=arguments.positional - 1)
        if had != has and Binding.UNMARKED not in (old.binding, new.binding):
            if old.signature and landings(old.signature, arguments) is None:
                return [unresolved(name, NOT_FOR_OLD)]
            now = "needs an instance" if has else "takes no instance"
            message = f"was {_METHODS[old.binding]}, and now {now}"
            return [Issue(Status.BREAK, "call-style-changed", name, message, TypeError)]
    return [*_style_issues(symbol, old, new, way), *_signature_issues(name, old, new, arguments)]


def ancestry_issue(subject: Value, base: Value) -> Issue | None:
    """For `isinstance` or `issubclass`, where the answer was yes and is now no."""
    cls = subject.cls if isinstance(subject, Instance) else subject
    if not (isinstance(cls, Symbol) and cls.old and cls.old.scope and cls.new.scope):
        return None
    old, new = cls.old.scope, cls.new.scope
    if isinstance(base, Symbol) and base.old and base.old.scope and base.new.scope:
        was = base.old.scope.origin in old.bases
        now = base.new.scope.origin in (new.origin, *new.bases)
    elif isinstance(base, Foreign) and type(standard := find_class(base.name)) is type:
        assert standard  # An abstract base class may accept a class for its methods alone.
        was, now = (
            any(issubclass(each, standard) for each in map(find_class, scope.bases) if each)
            for scope in (old, new)
        )
    else:
        return None
    if now or not was or new.open_because or not new.bases_complete:
        return None
    return Issue(Status.BREAK, "base-removed", cls.name, f"no longer derives from {base.name}")


def result_of(symbol: Symbol, is_call: bool) -> Value:
    """What the library's annotations say that a call returns, or that an attribute holds."""
    places = symbol.old or symbol.new, symbol.new
    annotations = [_annotation(place.member, is_call) for place in places]
    if annotations[0] == "Self" and symbol.owner:
        owner = symbol.owner.cls if isinstance(symbol.owner, Instance | Super) else symbol.owner
        return Instance(owner) if isinstance(owner, Symbol | ClientClass) else VAGUE
    old = places[0].annotated(annotations[0])
    new = places[1].annotated(annotations[1] or annotations[0])
    if old and new:
        return Instance(Symbol(old.path, old if symbol.old else None, new))
    return OTHER if annotations[0] and _is_built_in(annotations[0]) else VAGUE


def _annotation(member: Member, is_call: bool) -> str | None:
    if is_call:
        return member.signature.returns if member.signature and not member.overloads else None
    return member.annotation or (member.type if member.role is Role.ORDINARY else None)


def _is_built_in(annotation: str) -> bool:
    names = [name.partition("[")[0] for name in union_members(annotation)]
    return all(name == "None" or (name.isidentifier() and find_class(name)) for name in names)


def _callee(place: Place) -> Member | None:
    if place.member.kind is Kind.CLASS:
        return place.scope.members.get(CONSTRUCTOR) if place.scope else None
    return place.member if place.member.kind is Kind.FUNCTION else None


def _field_issues(symbol: Symbol, arguments: Arguments) -> list[Issue]:
    return [
        Issue(Status.BREAK, "member-removed", f"{symbol.name}.{name}", "removed", ValueError)
        for name in arguments.keywords
        if symbol.old and symbol.old.child(name) and not symbol.new.child(name)
    ]


def _style_issues(symbol: Symbol, old: Member, new: Member, way: Way) -> list[Issue]:
    fact = facts_about(symbol).get("call-style-changed") if old.style is not new.style else None
    if fact is None or old.style is None or new.style is None:
        return []
    needed, was_needed = _WAY_FOR_STYLE.get(new.style), _WAY_FOR_STYLE.get(old.style)
    if needed is way and was_needed is not way:
        return []  # The old result suited this use, and the new one is made for it.
    is_certain = was_needed is way or (was_needed is None and needed is not None)
    return [from_fact(Status.BREAK if is_certain else Status.DOUBT, symbol, fact)]


def _signature_issues(name: str, old: Member, new: Member, arguments: Arguments) -> list[Issue]:
    # Beside `*args`, it is the overloads that say which calls are offered.
    is_loose = new.signature is None or new.signature.variadic(ParameterKind.VAR_POSITIONAL)
    by_overloads = is_loose and new.overloads
    if old.signature and new.signature and not (by_overloads or is_bare(new.signature)):
        if old.signature == new.signature and old.shims == new.shims:
            return []
        return _with_shims(name, old, new, arguments)
    forms = [member.overloads or filter(None, [member.signature]) for member in (old, new)]
    fitted, fits = (any(landings(form, arguments) is not None for form in each) for each in forms)
    if not (by_overloads and fitted):
        return [unresolved(name, "its signature is not known")]
    message = "no longer offers this form of call"
    return [] if fits else [Issue(Status.BREAK, "overload-removed", name, message, TypeError)]


def _with_shims(name: str, old: Member, new: Member, arguments: Arguments) -> list[Issue]:
    """What only a deprecation decorator took is judged apart from the signature."""
    assert old.signature and new.signature
    declared = {parameter.name for parameter in old.signature.parameters}
    former = [key for key in arguments.keywords if key in old.shims and key not in declared]
    is_loose = "*" in old.shims and landings(old.signature, arguments) is None
    if is_loose and "*" not in new.shims and landings(new.signature, arguments) is None:
        message = "no longer takes its keyword-only parameters by position"
        return [Issue(Status.BREAK, "parameter-kind-narrowed", name, message, TypeError)]
    if not former:
        return Rebinding(name, old.signature, new.signature, new.shims, arguments).issues()
    message = "deprecated keyword {} removed"
    return [
        Issue(Status.BREAK, "parameter-removed", name, message.format(key), TypeError, key)
        for key in former
        if key not in new.shims and not takes_keyword(new.signature, key)
    ]
