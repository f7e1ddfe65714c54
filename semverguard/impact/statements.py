"""Walking statements in the order that they run, branch by branch."""

import ast
from collections.abc import Sequence

from semverguard.impact import assignments, guards
from semverguard.impact.access import RESULT
from semverguard.impact.definitions import define_class, define_function
from semverguard.impact.expressions import Expressions
from semverguard.impact.frames import Layer
from semverguard.impact.imports import from_import, plain_import
from semverguard.impact.ledger import Catch, Guard
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    Probe,
    TypeChecking,
    Value,
    instance_of,
    is_of_library,
)
from semverguard.model.uses import Match, Way
from semverguard.source.parsing.syntax import last_name

_SKIPS = ("skip", "skipTest", "xfail")


def walk_body(expressions: Expressions, body: Sequence[ast.stmt]) -> None:
    _Statements(expressions).block(body)


class _Statements:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions
        self._access = expressions.access
        self._frame = expressions.frame
        self._ledger = expressions.access.world.ledger

    def block(self, body: Sequence[ast.stmt], guard: Guard | None = None) -> None:
        # An early exit changes the guard for the rest of its block.
        with self._ledger.under(guard or self._ledger.guard):
            for statement in body:
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        expressions = self._expressions
        match node:
            case ast.Expr():
                expressions.value(node.value)
            case ast.Assign():
                assignments.assign_all(expressions, node)
            case ast.AnnAssign():
                assignments.assign_annotated(expressions, node)
            case ast.AugAssign():
                before = expressions.value(node.target)
                expressions.value(node.value)
                if isinstance(node.target, ast.Name):
                    after = VAGUE if is_of_library(before) else OTHER
                    assignments.assign(expressions, node.target, after)
            case ast.Return():
                value = expressions.value(node.value) if node.value else None
                if value and not self._frame.result:
                    self._access.world.memory.note(self._frame.node, RESULT, value)
            case ast.If():
                self._if(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                define_function(expressions, node, walk_body)
            case ast.ClassDef():
                define_class(expressions, node, walk_body)
            case ast.Import():
                plain_import(self._access, self._frame, node)
            case ast.ImportFrom():
                from_import(self._access, self._frame, node)
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.With() | ast.AsyncWith():
                self._with(node)
            case ast.Match():
                self._match(node)
            case ast.Global() | ast.Nonlocal():
                for name in node.names:
                    self._frame.declare(name, isinstance(node, ast.Global))
            case ast.Delete():
                for target in node.targets:
                    if isinstance(target, ast.Name):
                        self._frame.suppose({target.id: OTHER})
                    else:
                        expressions.value(target)
            case ast.Assert():
                expressions.value(node.test, Way.ASSERTED)
                if node.msg:
                    expressions.value(node.msg)
                self._frame.suppose(expressions.shown_by(node.test))
            case _:
                for part in ast.iter_child_nodes(node):
                    if isinstance(part, ast.expr):
                        expressions.value(part)

    def _if(self, node: ast.If) -> None:
        test, outer = self._expressions.test(node.test), self._ledger.guard
        layers, remaining = [], []
        for_typing: Layer = {}
        for outcome, body in ((True, node.body), (False, node.orelse)):
            shown = self._expressions.shown_by(node.test, outcome)
            with self._frame.branch() as layer, self._frame.assuming(shown):
                self.block(body, guards.within(outer, test, outcome))
            if test == TypeChecking(not outcome):
                for_typing = layer
            elif not _leaves(body):
                layers.append(layer)
                remaining.append(shown)
            elif isinstance(test, Probe) and not _fails(body):
                self._ledger.guard = guards.within(outer, test, not outcome)
        if len(remaining) == 1:
            self._frame.suppose(remaining[0])
        self._frame.merge(layers, by_release=isinstance(test, Probe))
        self._frame.declare_types(for_typing)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        with self._frame.branch() as layer:
            if isinstance(node, ast.While):
                self._expressions.value(node.test)
            else:
                method = "__iter__" if isinstance(node, ast.For) else "__aiter__"
                item = self._expressions.iterate(node.iter, method)
                assignments.assign(self._expressions, node.target, item)
            self.block(node.body)
        self._frame.merge([{}, layer])
        self.block(node.orelse)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        ledger, outer = self._ledger, self._ledger.guard
        survivors = [handler for handler in node.handlers if not _fails(handler.body)]
        catch = Catch(tuple(e for h in survivors for e in guards.caught_by(h.type, node.body)))
        checked, uncertain = ledger.checked, ledger.uncertain
        handled = outer.handled + guards.exception_names(each.type for each in node.handlers)
        with self._frame.branch() as tried:
            self.block(node.body, outer._replace(catches=(*outer.catches, catch), handled=handled))
        differs = ledger.uncertain > uncertain
        # Where the new release gets through the body, it never reaches a fallback.
        gets_through = (differs or ledger.checked > checked) and not catch.has_failed
        with self._frame.branch(tried) as completed:
            self.block(node.orelse, _avoided(outer, catch.has_failed))
        layers: list[Layer] = [] if _leaves(node.orelse or node.body) else [completed]
        fallbacks = [each for each in node.handlers if guards.is_fallback(each, node.body)]
        by_release = bool(fallbacks) and (differs or catch.has_failed)
        for handler in node.handlers:
            is_unreached = handler in fallbacks and gets_through
            with self._frame.branch(None if handler in fallbacks else tried) as layer:
                self._handle(handler, _avoided(outer, is_unreached))
            if _leaves(handler.body):
                if handler in fallbacks and handler in survivors and catch.has_failed:
                    ledger.guard = _avoided(outer, True)
            elif by_release or not (is_unreached and layers):
                layers.append(layer)
        if by_release and gets_through and _leaves(node.orelse or node.body):
            ledger.guard = _avoided(outer, True)
        self._frame.merge(layers, by_release)
        self.block(node.finalbody, outer)

    def _handle(self, handler: ast.ExceptHandler, guard: Guard) -> None:
        with self._ledger.under(guard):
            caught = self._expressions.value(handler.type, Way.AS_CLASS) if handler.type else OTHER
            if handler.name:
                self._frame.bind(handler.name, instance_of(caught), handler.lineno)
            self.block(handler.body)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        guard = self._ledger.guard
        for item in node.items:
            assignments.enter(self._expressions, item, isinstance(node, ast.AsyncWith))
            named = guards.exception_names(guards.manager_types(item))
            guard = guard._replace(handled=guard.handled + named)
            if caught := guards.caught_by_manager(item, node.body):
                guard = guard._replace(catches=(*guard.catches, Catch(tuple(caught))))
        self.block(node.body, guard)

    def _match(self, node: ast.Match) -> None:
        subject = self._expressions.value(node.subject)
        guard = _avoided(self._ledger.guard, isinstance(subject, Probe))
        layers: list[Layer] = [{}]
        for case in node.cases:
            with self._frame.branch() as layer:
                self._pattern(case.pattern, VAGUE if is_of_library(subject) else OTHER)
                if case.guard:
                    self._expressions.value(case.guard)
                self.block(case.body, guard)
            layers.append(layer)
        self._frame.merge(layers)

    def _pattern(self, pattern: ast.AST, captured: Value) -> None:
        if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
            self._frame.bind(name, captured, getattr(pattern, "lineno", 0))
        for part in ast.iter_child_nodes(pattern):
            if isinstance(part, ast.expr) and isinstance(pattern, ast.MatchClass):
                cls = self._expressions.value(part, Way.TESTED_FOR)
                self._access.judge(Match(("_",) * len(pattern.patterns)), cls, part)
            elif isinstance(part, ast.expr):
                self._expressions.value(part)
            else:
                self._pattern(part, captured)


def _avoided(guard: Guard, is_avoided: bool) -> Guard:
    return guard._replace(is_avoided=True) if is_avoided else guard


def _leaves(body: Sequence[ast.stmt]) -> bool:
    """Whether what follows the block is never reached through it."""
    match body:
        case [*_, ast.Return() | ast.Raise() | ast.Continue() | ast.Break()]:
            return True
        case [*_, ast.Expr(ast.Call(func))]:
            return last_name(func) in (*_SKIPS, "exit")
    return False


def _fails(body: Sequence[ast.stmt]) -> bool:
    """A branch that ends in an error saves no release: the client still fails there."""
    match body:
        case [*_, ast.Raise(exc)]:
            return "Skip" not in last_name(getattr(exc, "func", exc))
        case [*_, ast.Expr(ast.Call(func))]:
            return last_name(func) == "exit"
    return False
