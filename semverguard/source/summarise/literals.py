"""Working out the value of an expression without running any of the project's code."""

import ast
import operator
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sized
from typing import Any, NamedTuple

from semverguard.model.spelling import dotted
from semverguard.source.conventions import RELEASE_NUMBER, RELEASE_VERSION_NAME
from semverguard.source.summarise.summary import Constant

_MAX_COST = 500_000  # Items made or visited for one value.
_MAX_BITS = 4096
_MAX_TEXT = 400
_NAME = re.compile(r"[^\W\d][\w.:]*")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (list, tuple, set, frozenset, sorted, dict, len)
} | {"float": float, "int": int}
_METHODS = {"keys", "values", "items", "copy", "split", "lower", "upper", "strip", "startswith"}
_DISPLAYS: dict[type, type] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}


class NotConstantError(Exception):
    """The value cannot be known."""


class Hole(NamedTuple):
    """An item of a container whose value is not known."""

    node: ast.expr


class Known(NamedTuple):
    value: Any
    cost: int = 1  # Charged to each value that is built on this one.
    follows_version: bool = False


def is_version_name(name: str) -> bool:
    return RELEASE_VERSION_NAME.fullmatch(name.rpartition(".")[2]) is not None


def may_be_release(value: object) -> bool:
    """A class's `version` is more often a schema's or a protocol's, such as 2, "v1" or None."""
    return isinstance(value, tuple) or bool(RELEASE_NUMBER.search(str(value)))


def evaluate(node: ast.expr, lookup: Callable[[str], Known | None]) -> Known | None:
    evaluation = _Evaluation(lookup)
    try:
        return Known(evaluation.value(node, {}), evaluation.cost, evaluation.follows_version)
    except (NotConstantError, ArithmeticError, LookupError, TypeError, ValueError):
        return None


def as_constant(value: object, follows_version: bool = False) -> Constant:
    try:
        text = _spelled(value)
    except (NotConstantError, ValueError):
        return Constant(type(value).__name__)
    if len(text) > _MAX_TEXT:
        text = f"<long {type(value).__name__} {zlib.crc32(text.encode()):08x}>"
    kind = None if value is None else type(value).__name__
    return Constant(kind, for_now=text) if follows_version else Constant(kind, text)


def tables_of_names(constants: Mapping[str, Known]) -> dict[str, tuple[str, ...]]:
    """The containers that hold only names, such as "plot" or "pkg.io:load", however many."""
    return {
        name: tuple(sorted(table))
        for name, (table, *_) in constants.items()
        if isinstance(table, list | tuple | set | frozenset | dict) and table and name != "__all__"
        if all(isinstance(item, str) and _NAME.fullmatch(item) for item in table)
    }


def _spelled(value: object) -> str:
    if type(value) is str:  # Most items of most tables, so it is asked first.
        return repr(value)
    if isinstance(value, Hole):
        raise NotConstantError
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_spelled(k)}: {_spelled(v)}' for k, v in value.items())}}}"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(_spelled, value)))}}}" if value else "set()"
    if isinstance(value, list):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelled, value))}{',' * (len(value) == 1)})"
    return "..." if value is Ellipsis else repr(value)


class _Evaluation:
    def __init__(self, lookup: Callable[[str], Known | None]) -> None:
        self._lookup = lookup
        self.cost = 0
        self.follows_version = False

    def value(self, node: ast.expr, local: Mapping[str, Any]) -> Any:
        if type(node) is ast.Constant:  # Much quicker than a `match`.
            self._charge(1 + len(node.value) // 16 if isinstance(node.value, (str, bytes)) else 1)
            return node.value
        self._charge(1)
        match node:
            case ast.Name(id=name) if name in local:
                return self._charged(local[name])
            case ast.Name() | ast.Attribute():
                name = dotted(node)
                known = self._lookup(name) if name else None
                if known is None:
                    raise NotConstantError
                self.follows_version |= known.follows_version
                self._charge(known.cost)
                return known.value
            case ast.List() | ast.Tuple() | ast.Set():
                return _DISPLAYS[type(node)](self._items(node.elts, local))
            case ast.Dict():
                return dict(self._entries(node, local))
            case ast.Call():
                return self._call(node, local)
            case ast.UnaryOp(op=op, operand=operand):
                return _OPERATORS[type(op)](self.value(operand, local))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return self._operation(op, self.value(left, local), self.value(right, local))
            case ast.JoinedStr(values=parts):
                return self._charged("".join(self.value(part, local) for part in parts))
            case ast.FormattedValue(value=inner, conversion=-1, format_spec=None):
                return _scalar_text(self.value(inner, local))
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                items = [self.value(node.elt, each) for each in self._loop(node.generators, local)]
                return set(items) if isinstance(node, ast.SetComp) else items
            case ast.DictComp(key=key, value=item, generators=loops) if item:
                rounds = self._loop(loops, local)
                return {self.value(key, each): self._item(item, each) for each in rounds}
        raise NotConstantError

    def _item(self, node: ast.expr, local: Mapping[str, Any]) -> Any:
        try:
            return self.value(node, local)
        except NotConstantError:
            self._charge(0)
            return Hole(node)

    def _items(self, nodes: list[ast.expr], local: Mapping[str, Any]) -> Iterator[Any]:
        for node in nodes:
            if isinstance(node, ast.Starred):
                yield from _in_order(self.value(node.value, local))
            else:
                yield self._item(node, local)

    def _entries(self, node: ast.Dict, local: Mapping[str, Any]) -> Iterator[tuple[Any, Any]]:
        for key, item in zip(node.keys, node.values, strict=True):
            if key is None:
                yield from dict(self.value(item, local)).items()
            else:
                yield self._item(key, local), self._item(item, local)

    def _call(self, node: ast.Call, local: Mapping[str, Any]) -> Any:
        callee = node.func
        if isinstance(callee, ast.Name) and callee.id in _FUNCTIONS:
            function = _FUNCTIONS[callee.id]
        elif isinstance(callee, ast.Attribute) and callee.attr in _METHODS:
            owner = self.value(callee.value, local)
            if not hasattr(owner, callee.attr):
                raise NotConstantError
            function = getattr(owner, callee.attr)
        else:
            raise NotConstantError
        arguments = [_in_order(self.value(argument, local)) for argument in node.args]
        result = function(
            *arguments, **{k.arg or "": self._item(k.value, local) for k in node.keywords}
        )
        return self._charged(list(result) if type(result).__name__.startswith("dict_") else result)

    def _operation(self, op: ast.operator, left: Any, right: Any) -> Any:
        if isinstance(left, int) and isinstance(right, int):
            growth = {ast.Pow: left.bit_length() * right, ast.LShift: right}.get(type(op), 0)
            if max(growth, left.bit_length(), right.bit_length()) > _MAX_BITS:
                raise NotConstantError
        elif isinstance(op, ast.Mult) and (isinstance(left, Sized) or isinstance(right, Sized)):
            items, times = (left, right) if isinstance(left, Sized) else (right, left)
            self._charge(max(len(items), self.cost) * max(operator.index(times), 0))
        return self._charged(_OPERATORS[type(op)](left, right))

    def _loop(
        self, loops: list[ast.comprehension], local: Mapping[str, Any]
    ) -> Iterator[Mapping[str, Any]]:
        if not loops:
            yield local
            return
        for item in _in_order(self.value(loops[0].iter, local)):
            self._charge(1)
            each = {**local, **dict(_unpacked(loops[0].target, item))}
            if all(self.value(condition, each) for condition in loops[0].ifs):
                yield from self._loop(loops[1:], each)

    def _charged(self, value: Any) -> Any:
        if isinstance(value, Hole):
            raise NotConstantError
        self._charge(len(value) if isinstance(value, Sized) else 0)
        return value

    def _charge(self, cost: int) -> None:
        self.cost += cost
        if self.cost > _MAX_COST:
            raise NotConstantError


def _in_order(value: Any) -> Any:
    """A set's order differs from run to run, and a summary must not."""
    return sorted(value, key=_spelled) if isinstance(value, set | frozenset) else value


def _scalar_text(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise NotConstantError
    return str(value)


def _unpacked(target: ast.expr, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple | ast.List):
        for inner, item in zip(target.elts, value, strict=True):
            yield from _unpacked(inner, item)
    else:
        raise NotConstantError
