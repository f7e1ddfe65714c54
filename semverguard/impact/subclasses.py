"""The uses that a class makes of its bases: deriving from them, and overriding their members."""

import ast

from semverguard.compare.outcomes import Status
from semverguard.impact.ledger import Issue
from semverguard.impact.lineage import inherited, is_opaque
from semverguard.impact.relays import is_relay
from semverguard.impact.uses import issues_of
from semverguard.impact.values import ClientClass, Instance, Symbol
from semverguard.model.api import Form, Kind, Signature
from semverguard.model.dunders import PROTOCOL_DUNDERS, SUBCLASS_HOOK, is_library_dunder
from semverguard.model.spelling import Speller
from semverguard.model.uses import Derive, Override, Subclass
from semverguard.source.parsing.syntax import FunctionNode, last_name
from semverguard.source.summarise.expressions import Expressions

# Whoever makes an instance calls these, so they need not be like the base's.
_CONSTRUCTORS = ("__init__", "__new__", "__init_subclass__", "__post_init__")
_TRANSPARENT = ("staticmethod", "classmethod", "override", "abstractmethod", "final")
_READER = Expressions(Speller(lambda _: None), lambda _: None)


def abstract_issues(cls: ClientClass | Symbol) -> list[Issue]:
    """Why a class that could be instantiated no longer can."""
    name = cls.node.name if isinstance(cls, ClientClass) else ""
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
            owed = before.abstract_names - was_supplied
            if owed and not (after and after.form is Form.PROTOCOL):
                return []
            issues += issues_of(Subclass(name, frozenset(supplied | owed)), ancestor)
            was_supplied.update(before.members)
            supplied.update(after.members if after else ())
        elif is_opaque(ancestor):
            break
    return issues


def derivation_issues(cls: ClientClass) -> list[Issue]:
    """Why its `class` statement now raises. Python calls the first `__init_subclass__` it finds."""
    given = [each.arg for each in cls.node.keywords]
    use = Derive(tuple(filter(None, given)), None in given)
    for ancestor in cls.ancestors:
        if isinstance(ancestor, ClientClass) and SUBCLASS_HOOK in ancestor.members:
            break
        if isinstance(ancestor, Symbol) and ancestor.new.child(SUBCLASS_HOOK):
            return issues_of(use, ancestor)
    return []


def override_issues(cls: ClientClass, name: str, node: ast.AST | None) -> list[Issue]:
    """`node` is the `def`, or the value that the class's body assigns."""
    if name in _CONSTRUCTORS:
        return []
    base = inherited(cls, name, Instance(cls), None, skip_own=True)
    is_function = isinstance(node, FunctionNode | ast.Lambda)
    if isinstance(base, Issue) and base.status is Status.BREAK:
        if name in PROTOCOL_DUNDERS:
            return []  # Python calls it, with or without a base that has one.
        return [_orphaned(cls, name, base, is_function)]
    if isinstance(base, Symbol) and isinstance(node, FunctionNode | ast.Lambda):
        return issues_of(_as_override(node), base)
    return []


def _as_override(node: FunctionNode | ast.Lambda) -> Override:
    marks = {last_name(each) for each in getattr(node, "decorator_list", ())}
    if not marks.issubset(_TRANSPARENT):
        is_property = any("property" in mark for mark in marks)
        return Override(None, Kind.ATTRIBUTE if is_property else Kind.FUNCTION)
    parameters = _READER.signature(node)[0].parameters
    if "staticmethod" not in marks and parameters and parameters[0].takes_position:
        parameters = parameters[1:]
    return Override(
        Signature(parameters),
        is_async=isinstance(node, ast.AsyncFunctionDef),
        relays=any(is_relay(each, node) for each in ast.walk(node)),
    )


def _orphaned(cls: ClientClass, name: str, removal: Issue, is_function: bool) -> Issue:
    issue = removal._replace(raises=None)
    if not is_function:
        return issue.suffixed(", so this setting may have no effect", Status.DOUBT)
    if is_library_dunder(name):  # Another library may be the one that calls it.
        return issue.suffixed(", so this override may no longer be called", Status.DOUBT)
    successor = (removal.replacement or "").rpartition(".")[2]
    is_used = any(
        isinstance(each, ast.Attribute) and each.attr == name and last_name(each.value) == "self"
        for each in ast.walk(cls.node)
    )
    status = Status.DOUBT if is_used or successor in cls.members else Status.BREAK
    return issue.suffixed(", so the library no longer calls this override", status)


def _abstract_names(node: ast.ClassDef) -> set[str]:
    return {
        each.name
        for each in node.body
        if isinstance(each, FunctionNode)
        and any(last_name(mark).startswith("abstract") for mark in each.decorator_list)
    }
