"""Walking `def` and `class` statements."""

import ast
from collections.abc import Callable, Sequence

from semverguard.impact.access import RESULT
from semverguard.impact.annotations import annotated
from semverguard.impact.expressions import CLASS_CELL, Expressions, parameters_of
from semverguard.impact.frames import Frame
from semverguard.impact.guards import within
from semverguard.impact.ledger import Guard
from semverguard.impact.lineage import ancestors_of
from semverguard.impact.subclasses import abstract_issues, derivation_issues, override_issues
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    ClientClass,
    ClientFunction,
    Foreign,
    Instance,
    Probe,
    Symbol,
    Value,
    is_of_library,
)
from semverguard.model.uses import Call, Way
from semverguard.source.parsing.syntax import FunctionNode, last_name

WalkBody = Callable[[Expressions, Sequence[ast.stmt]], object]
_KEEP_THE_RESULT = ("staticmethod", "classmethod", "cache", "lru_cache", "override")
_TAKE_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")


def define_function(outer: Expressions, node: FunctionNode, walk_body: WalkBody) -> None:
    world = outer.access.world
    guard = _decorate(outer, node.decorator_list)
    for default in filter(None, (*node.args.defaults, *node.args.kw_defaults)):
        outer.value(default)
    marks = [last_name(getattr(each, "func", each)) for each in node.decorator_list]
    cls = (
        world.classes.get(outer.frame.node) if isinstance(outer.frame.node, ast.ClassDef) else None
    )
    frame = Frame(node, outer.frame, world.memory)
    notes = {each: each.annotation for each in parameters_of(node.args) if each.annotation}
    for note in filter(None, (*notes.values(), node.returns)):
        annotated(outer, note)

    def meaning(note: ast.expr) -> Value:
        # Only now are the names known that the annotation refers forward to.
        with world.ledger.muted():
            return annotated(outer, note)

    def walk() -> None:
        receiver = next(iter((*node.args.posonlyargs, *node.args.args)), None)
        for parameter in parameters_of(node.args):
            value: Value = OTHER
            if cls and parameter is receiver and "staticmethod" not in marks:
                takes_class = "classmethod" in marks or node.name in _TAKE_THE_CLASS
                value = cls if takes_class else Instance(cls)
            elif parameter in notes and parameter not in (node.args.vararg, node.args.kwarg):
                value = meaning(notes[parameter])
            frame.bind(parameter.arg, value, node.lineno)
        if cls:
            frame.bind(CLASS_CELL, cls, node.lineno)
        if node.returns and isinstance(result := meaning(node.returns), Instance):
            frame.result = result
            world.memory.note(node, RESULT, result)
        walk_body(Expressions(outer.access, frame), node.body)

    world.defer(outer.access.source, guard, walk)
    is_property = any("property" in mark for mark in marks)
    if marks and marks[0] in ("setter", "deleter") and outer.frame.read(node.name):
        return
    is_plain = all(mark in _KEEP_THE_RESULT or "property" in mark for mark in marks)
    value = ClientFunction(node, is_property) if is_plain else OTHER
    outer.frame.bind(node.name, value, node.lineno)


def define_class(outer: Expressions, node: ast.ClassDef, walk_body: WalkBody) -> None:
    access = outer.access
    world = access.world
    guard = _decorate(outer, node.decorator_list)
    bases = [outer.value(base, Way.AS_CLASS) for base in node.bases]
    bases = [VAGUE if isinstance(base, Symbol) and not base.is_class else base for base in bases]
    bases = [
        Foreign(b.name, world.new.pair.standard(b.name)) if isinstance(b, Foreign) else b
        for b in bases
    ]
    for keyword in node.keywords:
        outer.value(keyword.value)
    cls = world.classes.setdefault(node, ClientClass(node))
    cls.ancestors = ancestors_of(bases)
    for ancestor in cls.ancestors:
        if isinstance(ancestor, ClientClass):
            ancestor.heirs.add(cls)
    frame = Frame(node, outer.frame, world.memory)
    with world.ledger.under(guard):
        walk_body(Expressions(access, frame), node.body)
        cls.members = frame.names
        if is_of_library(cls):
            _judge_subclass(outer, cls)
    outer.frame.bind(node.name, cls, node.lineno)


def _judge_subclass(outer: Expressions, cls: ClientClass) -> None:
    access = outer.access
    for issue in derivation_issues(cls):
        access.report(issue, cls.node)
    # The heirs of a class answer for what it lacks, as do the lines that instantiate it.
    for issue in () if cls.heirs else abstract_issues(cls):
        access.report(issue._replace(raises=None), cls.node)
    # What stands under an `if` is most likely there for one release only.
    for statement in cls.node.body:
        match statement:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                issues = override_issues(cls, name, statement)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), value=ast.expr()):
                issues = override_issues(cls, name, statement.value)
            case _:
                continue
        for issue in issues:
            access.report(issue, statement)


def _decorate(outer: Expressions, decorators: Sequence[ast.expr]) -> Guard:
    """Judge each as a call. One that looks at the release, as `skipIf` may, is a guard."""
    guard = outer.access.world.ledger.guard
    for decorator in decorators:
        value = outer.value(decorator, Way.READ if isinstance(decorator, ast.Call) else Way.CALLED)
        if isinstance(value, Probe) and value.is_version:
            guard = within(guard, value, True)
        elif isinstance(value, Symbol):
            outer.access.call(value, Call(("_",)), decorator)
    return guard
