"""What a subclass owes the library: its abstract methods, and overrides that still fit."""

import ast
from collections.abc import Iterator

from semverguard.compare.binding import takes_keyword
from semverguard.compare.calls import bind, positional_parameters
from semverguard.compare.functions import settled
from semverguard.compare.outcomes import Status
from semverguard.compare.signatures import is_bare
from semverguard.impact.ledger import Issue
from semverguard.impact.lineage import inherited, is_opaque
from semverguard.impact.relays import is_relay
from semverguard.impact.uses import subject_of
from semverguard.impact.values import ClientClass, Instance, Symbol
from semverguard.model.api import CallStyle, Form, Kind, Parameter, ParameterKind, Role, Signature
from semverguard.model.facts import Fact
from semverguard.model.rules import Rule
from semverguard.model.uses import Call
from semverguard.source.summarise.syntax import FunctionNode, last_name

# Whoever makes an instance calls these, so they need not be like the base's.
_CONSTRUCTORS = ("__init__", "__new__", "__init_subclass__", "__post_init__")
_TRANSPARENT = ("staticmethod", "classmethod", "override", "abstractmethod", "final")


def abstract_issues(cls: ClientClass | Symbol) -> list[Issue]:
    """Why a class that could be instantiated no longer can."""
    order = (cls, *cls.ancestors) if isinstance(cls, ClientClass) else (cls,)
    issues, supplied, was_supplied = [], set[str](), set[str]()
    for ancestor in order:
        if isinstance(ancestor, ClientClass):
            if _abstract_names(ancestor.node) - supplied:
                return []
            supplied.update(ancestor.members)
            was_supplied.update(ancestor.members)
        elif isinstance(ancestor, Symbol) and ancestor.old and ancestor.old.scope:
            before, after = ancestor.old.scope, ancestor.new.scope
            is_protocol = after is not None and after.form is Form.PROTOCOL
            owed = {n for n, m in before.members.items() if m.role is Role.ABSTRACT} - was_supplied
            if owed and not is_protocol:
                return []
            for name, member in after.members.items() if after else ():
                if member.role is Role.ABSTRACT and name not in supplied and name not in owed:
                    # A protocol's methods are inherited, whether or not they do anything.
                    status = Status.DOUBT if is_protocol else Status.BREAK
                    lacker = f"{cls.node.name} lacks it" if isinstance(cls, ClientClass) else ""
                    message = f"is now abstract, and {lacker or 'the class cannot be instantiated'}"
                    symbol = f"{ancestor.name}.{name}"
                    issues.append(Issue(status, Rule.ABSTRACT_ADDED, symbol, message, TypeError))
            was_supplied.update(before.members)
            supplied.update(after.members if after else ())
        elif is_opaque(ancestor):
            break
    return issues


def override_issue(cls: ClientClass, name: str, node: ast.stmt) -> Issue | None:
    if name in _CONSTRUCTORS:
        return None
    base = inherited(cls, name, Instance(cls), None, skip_own=True)
    if isinstance(base, Issue):
        return _orphaned(cls, name, node, base) if base.status is Status.BREAK else None
    if not isinstance(base, Symbol) or base.old is None or not isinstance(node, FunctionNode):
        return None
    decorators = {last_name(decorator) for decorator in node.decorator_list}
    subject = subject_of(base)
    facts = subject.facts(base.new.release.ground) if subject else {}
    if fact := facts.get(Rule.KIND_CHANGED):
        was_method = base.old.member.kind is Kind.FUNCTION
        is_like_old = was_method != any("property" in each for each in decorators)
        return _unlike(base, fact) if is_like_old else None
    if not decorators.issubset(_TRANSPARENT):
        return None
    is_async = isinstance(node, ast.AsyncFunctionDef)
    styles = [member.style is CallStyle.ASYNC for member in (base.old.member, base.new.member)]
    if (fact := facts.get(Rule.CALL_STYLE_CHANGED)) and styles == [is_async, not is_async]:
        return _unlike(base, fact)
    old = settled(name, base.old.member, base.new.member).signature
    new = settled(name, base.new.member, base.old.member).signature
    if not old or not new or old == new or is_bare(old) or is_bare(new):
        return None
    own = _signature(node.args, has_receiver="staticmethod" not in decorators)
    issues = _misfits(base.name, own, old, new)
    relays = any(is_relay(each, node) for each in ast.walk(node))
    return next((i for i in issues if not (relays and i.rule == Rule.PARAMETER_MOVED)), None)


def _unlike(base: Symbol, fact: Fact) -> Issue:
    return Issue(Status.BREAK, fact.rule, base.name, f"{fact.said}, but this override is not")


def _orphaned(cls: ClientClass, name: str, node: ast.stmt, removal: Issue) -> Issue:
    issue = removal._replace(raises=None)
    if not isinstance(node, FunctionNode):
        return issue.suffixed(", so this setting may have no effect", Status.DOUBT)
    successor = (removal.replacement or "").rpartition(".")[2]
    is_used = any(
        isinstance(each, ast.Attribute) and each.attr == name and last_name(each.value) == "self"
        for each in ast.walk(cls.node)
    )
    status = Status.DOUBT if is_used or successor in cls.members else Status.BREAK
    return issue.suffixed(", so the library no longer calls this override", status)


def _misfits(symbol: str, own: Signature, old: Signature, new: Signature) -> Iterator[Issue]:
    """The calls that the library may now make, where the override took their old forms."""

    def issue(status: Status, rule: Rule, name: str, message: str) -> Issue:
        return Issue(status, rule, symbol, message, None, name)

    before, after = ({p.name: p for p in s.parameters if not p.is_variadic} for s in (old, new))
    lost = [name for name in before if name not in after]
    gained = [parameter for name, parameter in after.items() if name not in before]
    if _takes(own, old) and not _takes(own, new):
        if required := [p.name for p in gained if p.is_required]:
            message = f"now passes {required[0]}, which this override does not take"
            yield issue(Status.BREAK, Rule.PARAMETER_ADDED_REQUIRED, required[0], message)
        elif needed := [p.name for p in own.parameters if p.is_required and p.name in lost]:
            message = f"no longer passes {needed[0]}, which this override requires"
            yield issue(Status.BREAK, Rule.PARAMETER_REMOVED, needed[0], message)
    places = [[p.name for p in positional_parameters(s)] for s in (own, old, new)]
    for mine, was, now in zip(*places, strict=False):
        if mine == was != now and (was in after or now in before):
            message = f"now has {now} where this override has {mine}"
            status = Status.BREAK if after[now].is_required else Status.DOUBT
            yield issue(status, Rule.PARAMETER_MOVED, mine, message)
    for parameter in gained:
        if not takes_keyword(own, parameter.name):
            is_renamed = parameter.takes_position and len(places[0]) >= len(places[2])
            if not is_renamed and not parameter.name.startswith("_"):
                message = f"may now pass {parameter.name}, which this override does not take"
                yield issue(Status.DOUBT, Rule.PARAMETER_ADDED_OPTIONAL, parameter.name, message)


def _takes(own: Signature, base: Signature) -> bool:
    passed = [p for p in base.parameters if p.is_required]
    keywords = tuple(p.name for p in passed if not p.takes_position)
    return bind(own, Call(("_",) * (len(passed) - len(keywords)), keywords)) is not None


def _signature(arguments: ast.arguments, has_receiver: bool) -> Signature:
    places = [(each, ParameterKind.POSITIONAL_ONLY) for each in arguments.posonlyargs]
    places += [(each, ParameterKind.ORDINARY) for each in arguments.args]
    required = len(places) - len(arguments.defaults)
    parameters = [
        Parameter(each.arg, kind, None if index < required else "...")
        for index, (each, kind) in enumerate(places)
    ][has_receiver:]
    if arguments.vararg:
        parameters.append(Parameter(arguments.vararg.arg, ParameterKind.VAR_POSITIONAL))
    for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        parameters.append(
            Parameter(each.arg, ParameterKind.KEYWORD_ONLY, "..." if default else None)
        )
    if arguments.kwarg:
        parameters.append(Parameter(arguments.kwarg.arg, ParameterKind.VAR_KEYWORD))
    return Signature(tuple(parameters))


def _abstract_names(node: ast.ClassDef) -> set[str]:
    return {
        each.name
        for each in node.body
        if isinstance(each, FunctionNode)
        and any(last_name(mark).startswith("abstract") for mark in each.decorator_list)
    }
