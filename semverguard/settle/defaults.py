"""Whether a default that became None changes what a call does.

Most often the release also teaches the function to work the old value out. It cannot have, if the
function is as it was, and so is all that it hands the value on to. Few defaults go this way, so the
code is read only when one does.
"""

import ast
import re
from collections.abc import Iterator
from enum import Enum
from functools import cache, cached_property

from semverguard.compare.values import Verdict, compare_values
from semverguard.model.api import CONSTRUCTOR, Location
from semverguard.model.doubts import Doubt, MayMeanTheSame
from semverguard.model.spelling import Plain, value_of
from semverguard.settle.answers import Answer, Question
from semverguard.source.importable import Source
from semverguard.source.parsing.syntax import FunctionNode, last_name, parse_definitions, walk

_MAX_STEPS = 50  # Variables, attributes and callees that are followed for one default.
_DEFINED = rb"(?:def|class)[\s\\]+"
_CONTAINERS = (ast.Tuple, ast.List, ast.Set, ast.Dict)


class _Effect(Enum):
    """What one use makes of None, where it had the old default."""

    DIFFERS = "differs"
    DIFFERS_IF_TRUE = "differs if true"  # To it, None may be as good as False, 0 or "".
    UNKNOWN = "unknown"


class Defaults:
    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = _Code(old), _Code(new)

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt:
        if not isinstance(doubt, MayMeanTheSame):
            return doubt
        before, after = self._old.function_at(doubt.old), self._new.function_at(doubt.new)
        name = question.fact.parameter
        if not (before and after and name) or _tree(before) != _tree(after):
            return doubt
        trail = _Trail(self._old, self._new, doubt.default)
        effects = set(trail.of_variable(after, name))
        if any(trail.has_changed(last_name(getattr(d, "func", d))) for d in after.decorator_list):
            return doubt
        value = value_of(doubt.default)
        if isinstance(value, Plain) and not value.value:
            effects.discard(_Effect.DIFFERS_IF_TRUE)
        return Answer.BREAKS if effects and _Effect.UNKNOWN not in effects else doubt


class _Code:
    """One side's functions, found by name alone. Namesakes only make it more careful."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._nodes = cache(self._parsed)

    def function_at(self, location: Location) -> FunctionNode | None:
        nodes = self._nodes(self._source.text(location.path))
        return next(
            (n for n in nodes if isinstance(n, FunctionNode) and n.lineno == location.line), None
        )

    def callees(self, name: str) -> list[FunctionNode]:
        """The functions of that name, and the constructors of such classes."""
        found = []
        for node in self._nodes_near(name, _DEFINED):
            if isinstance(node, FunctionNode) and node.name == name:
                found.append(node)
            elif isinstance(node, ast.ClassDef) and node.name == name:
                methods = (each for each in node.body if isinstance(each, FunctionNode))
                found += (each for each in methods if each.name in (CONSTRUCTOR, "__new__"))
        return found

    def has_class(self, name: str) -> bool:
        nodes = self._nodes_near(name, _DEFINED)
        return any(isinstance(node, ast.ClassDef) and node.name == name for node in nodes)

    def readers(self, attribute: str) -> list[FunctionNode]:
        functions = (n for n in self._nodes_near(attribute) if isinstance(n, FunctionNode))
        return [each for each in functions if _reads(each, ast.Attribute, attribute)]

    def _nodes_near(self, word: str, lead: bytes = b"") -> Iterator[ast.AST]:
        """Those of at least the files that have the word, after the pattern `lead`."""
        pattern = re.compile(rb"%b%b\b" % (lead, re.escape(word.encode())))
        for text in self._texts:
            if word.encode() in text and (not word.isascii() or pattern.search(text)):
                yield from self._nodes(text)

    @cached_property
    def _texts(self) -> list[bytes]:
        paths = [path for path in self._source.paths if path.endswith(".py")]
        return [text for _, text in self._source.tree.read_many(paths)]

    @staticmethod
    def _parsed(text: bytes) -> list[ast.AST]:
        try:
            nodes = walk(parse_definitions(text))
        except SyntaxError:  # A file that holds no API.
            return []
        return [node for node in nodes if isinstance(node, FunctionNode | ast.ClassDef)]


class _Trail:
    """Follows one parameter's value through the new side."""

    def __init__(self, old: _Code, new: _Code, default: str) -> None:
        self._old, self._new, self._default = old, new, default
        self._seen: set[tuple[FunctionNode | None, str]] = set()

    def has_changed(self, callee: str) -> bool:
        return _trees(self._old.callees(callee)) != _trees(self._new.callees(callee))

    def of_variable(self, function: FunctionNode, name: str) -> Iterator[_Effect]:
        if (function, name) not in self._seen:
            self._seen.add((function, name))
            yield from self._of_reads(function, _reads(function, ast.Name, name))

    def _of_attribute(self, name: str) -> Iterator[_Effect]:
        if (None, name) in self._seen:
            return
        self._seen.add((None, name))
        readers = self._new.readers(name)
        is_property = bool(self._new.callees(name))
        if is_property or _trees(readers) != _trees(self._old.readers(name)):
            yield _Effect.UNKNOWN
            return
        if not name.startswith("_"):
            yield _Effect.DIFFERS_IF_TRUE  # Users read it too.
        for function in readers:
            yield from self._of_reads(function, _reads(function, ast.Attribute, name))

    def _of_reads(self, function: FunctionNode, reads: list[ast.expr]) -> Iterator[_Effect]:
        if len(self._seen) > _MAX_STEPS:
            yield _Effect.UNKNOWN
            return
        parents = {child: n for n in ast.walk(function) for child in ast.iter_child_nodes(n)}
        unreached = {node for read in reads for node in self._led_past(read, parents)}
        for read in reads:
            if read not in unreached:
                yield from self._of_value(read, function, parents)

    def _led_past(self, read: ast.expr, parents: dict[ast.AST, ast.AST]) -> list[ast.AST]:
        """The branch of `if copy is False:`, which neither default enters."""
        test = parents[read]
        match parents.get(test):
            case ast.If(ast.Compare(left, [sign], [other]), body, orelse) if left is read:
                if self._tests_alike(sign, other):
                    return walk(
                        ast.Module(body if isinstance(sign, ast.Is | ast.Eq) else orelse, [])
                    )
        return []

    def _of_value(
        self, value: ast.AST, function: FunctionNode, parents: dict[ast.AST, ast.AST]
    ) -> Iterator[_Effect]:
        """`value` is an expression that gave the old default, and now gives None."""
        match user := parents[value]:
            case ast.keyword(keyword) if isinstance(call := parents[user], ast.Call):
                yield from self._of_argument(call, keyword)
            case ast.Call(args=arguments) if value in arguments:
                yield from self._of_argument(user, arguments.index(value))
            case ast.Assign([target]) | ast.AnnAssign(target) if isinstance(target, ast.Name):
                yield from self.of_variable(function, target.id)
            case ast.Assign([target]) | ast.AnnAssign(target) if isinstance(target, ast.Attribute):
                yield from self._of_attribute(target.attr)
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr() | ast.Match():
                yield _Effect.UNKNOWN
            case ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
                while isinstance(user, _CONTAINERS):
                    user = parents[user]
                yield _Effect.DIFFERS if isinstance(user, ast.Return) else _Effect.UNKNOWN
            case ast.Compare(_, [sign], [other]) if self._tests_alike(sign, other):
                return
            case ast.IfExp(test) if value is not test:
                yield from self._of_value(user, function, parents)
            case ast.BoolOp(ast.Or(), [*_, last]) if value is not last and not _is_test(
                user, parents
            ):
                yield _Effect.UNKNOWN if self._may_be_default(last) else _Effect.DIFFERS_IF_TRUE
            case _:
                yield self._of_test(value, parents)

    def _of_argument(self, call: ast.Call, place: int | str | None) -> Iterator[_Effect]:
        name = last_name(call.func)
        callees = self._new.callees(name) if name else []
        if not name or self.has_changed(name) or (not callees and self._new.has_class(name)):
            yield _Effect.UNKNOWN
            return
        if not callees:
            yield _Effect.DIFFERS_IF_TRUE  # It is another project's.
        for callee in callees:
            if parameter := _parameter_at(callee, place, call):
                yield from self.of_variable(callee, parameter)
            else:
                yield _Effect.UNKNOWN

    def _of_test(self, value: ast.AST, parents: dict[ast.AST, ast.AST]) -> _Effect:
        """Any other use differs, unless it picks a branch that puts a value in None's place."""
        test = value
        while isinstance(parents[test], ast.Compare | ast.UnaryOp | ast.BoolOp):
            test = parents[test]
        branching = parents[test]
        if isinstance(branching, ast.If | ast.IfExp) and branching.test is test:
            if any(map(self._may_be_default, _stand_ins(branching, value))):
                return _Effect.UNKNOWN
            if any(isinstance(node, ast.Compare) for node in ast.walk(test)):
                return _Effect.DIFFERS_IF_TRUE  # `is None` tells them apart, but often to no end.
        return _Effect.DIFFERS_IF_TRUE if _is_test(value, parents) else _Effect.DIFFERS

    def _tests_alike(self, sign: ast.cmpop, other: ast.expr) -> bool:
        """`copy is False` comes out the same for True and for None."""
        default = value_of(self._default)
        if not (isinstance(default, Plain) and isinstance(other, ast.Constant)):
            return False
        is_equality = isinstance(sign, ast.Is | ast.IsNot | ast.Eq | ast.NotEq)
        return is_equality and other.value not in (None, default.value)

    def _may_be_default(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Constant):
            return True
        return compare_values(self._default, ast.unparse(node)) is not Verdict.DIFFERENT


def _stand_ins(branching: ast.If | ast.IfExp, value: ast.AST) -> list[ast.expr]:
    """What may be used in place of the value that is tested.

    That is `30` both in `if wait is None: wait = 30` and in `30 if wait is None else wait`.
    """
    kind, name = type(value), last_name(value)
    if isinstance(branching, ast.IfExp):
        arms = [branching.body, branching.orelse]
        others = [arm for arm in arms if not _reads(arm, kind, name)]
        return others if len(others) == 1 else []
    arms_of = [ast.Module(block, []) for block in (branching.body, branching.orelse)]
    is_used = [bool(_reads(arm, kind, name)) for arm in arms_of]
    found = []
    for arm, uses_it in zip(arms_of, is_used, strict=True):
        for node in ast.walk(arm):
            if not isinstance(node, ast.Assign | ast.AnnAssign | ast.Return | ast.Expr):
                continue
            targets = node.targets if isinstance(node, ast.Assign) else []
            # After a `return`, the rest of the function is the other branch.
            is_either = any(is_used) or (isinstance(node, ast.Return) and not branching.orelse)
            if node.value and (name in map(last_name, targets) or (is_either and not uses_it)):
                found.append(node.value)
    return found


def _is_test(value: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    """Whether only its truth counts."""
    match user := parents[value]:
        case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.Assert(test):
            return test is value
        case ast.UnaryOp(ast.Not()) | ast.BoolOp(ast.And()):
            return True
        case ast.BoolOp():
            return _is_test(user, parents)
        case ast.comprehension(ifs=tests):
            return value in tests
    return False


def _parameter_at(callee: FunctionNode, place: int | str | None, call: ast.Call) -> str | None:
    names = [each.arg for each in (*callee.args.posonlyargs, *callee.args.args)]
    if not isinstance(place, int):
        return place if place in (*names, *(each.arg for each in callee.args.kwonlyargs)) else None
    if any(isinstance(each, ast.Starred) for each in call.args[:place]):
        return None
    is_bound = names[:1] in (["self"], ["cls"]) and last_name(call.args[0]) != names[0]
    return next(iter(names[place + is_bound :]), None)


def _reads(root: ast.AST, kind: type[ast.AST], name: str) -> list[ast.expr]:
    """Where a variable or an attribute of that name is read."""
    return [
        node
        for node in ast.walk(root)
        if isinstance(node, ast.Name | ast.Attribute) and type(node) is kind
        if isinstance(node.ctx, ast.Load) and last_name(node) == name
    ]


def _tree(function: FunctionNode) -> list[str]:
    """Its decorators and body, without the docstring, comments or layout."""
    body = function.body[ast.get_docstring(function, clean=False) is not None :]
    return [ast.dump(node) for node in (*function.decorator_list, *body)]


def _trees(functions: list[FunctionNode]) -> list[list[str]]:
    return sorted(map(_tree, functions))
