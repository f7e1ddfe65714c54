"""The value of an expression, as far as it can be told without running it."""

import ast
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from semverguard.source.scripts.values import (
    PLAIN,
    UNKNOWN,
    Call,
    Definition,
    Frame,
    Instance,
    Named,
    Value,
    either,
    entries_of,
    items_of,
    lose,
    truth,
    words_of,
)

if TYPE_CHECKING:
    from semverguard.source.scripts.tracer import Tracer

_MAX_TEXT = 200  # Anything longer is help, and no name.


def evaluate(tracer: "Tracer", node: ast.expr | None, frame: Frame) -> Value:
    def of(inner: ast.expr | None) -> Value:
        return evaluate(tracer, inner, frame)

    def all_of(nodes: Sequence[ast.expr]) -> list[Value]:
        parts = (items_of(of(n.value)) if isinstance(n, ast.Starred) else [of(n)] for n in nodes)
        found = [item for part in parts for item in part]
        tracer.spend(len(found))
        return found

    tracer.spend()
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return tracer.look_up(name, frame)
        case ast.Attribute(owner, name):
            return tracer.attribute(of(owner), name)
        case ast.Call(ast.Name("super")):
            held = {"self": of(ast.Name("<self>")), "after": of(ast.Name("__class__"))}
            return Instance(Named("builtins.super"), held)
        case ast.Call(function, args, keywords):
            callee, call = of(function), Call(all_of(args))
            for each in keywords:
                value = of(each.value)
                call.keywords |= {each.arg: value} if each.arg else entries_of(value)
            tracer.at = tracer.program.paths[frame.module], node.lineno
            return tracer.call(callee, call)
        case ast.Tuple(items):
            return tuple(all_of(items))
        case ast.List(items) | ast.Set(items):
            return all_of(items)
        case ast.Dict(keys, values):
            entries: dict[Value, Value] = {}
            for key, item in zip(keys, values, strict=True):
                entries |= {key_of(of(key)): of(item)} if key else entries_of(of(item))
            tracer.spend(len(entries))
            return entries
        case ast.Lambda():
            return Definition(node, frame)
        case ast.Await(inner) | ast.FormattedValue(inner, -1, None):
            return of(inner)
        case ast.NamedExpr(target, inner):
            frame.names[target.id] = of(inner)
            return frame.names[target.id]
        case ast.JoinedStr(parts):
            words = words_of(all_of(parts))
            return UNKNOWN if words is None else short("".join(words))
        case ast.IfExp(test, body, orelse):
            holds = truth(of(test))
            if holds is None:
                return either(of(body), of(orelse))
            return of(body if holds else orelse)
        case ast.BoolOp(operator, [first, *rest]):
            left = of(first)
            if not rest or truth(left) is isinstance(operator, ast.Or):
                return left
            right = of(ast.BoolOp(operator, rest))
            return either(left, right) if truth(left) is None else right
        case ast.UnaryOp(ast.Not(), inner):
            return UNKNOWN if (holds := truth(of(inner))) is None else not holds
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
        case ast.Compare(first, [comparison], [second]):
            return _compared(of(first), comparison, of(second))
        case ast.BinOp(first, operation, second):
            result = _combined(of(first), operation, of(second))
            tracer.spend(len(items_of(result)))
            return result
        case ast.Subscript(owner, ast.Slice(lower, upper, step)):
            whole, ends = of(owner), [each and of(each) for each in (lower, upper, step)]
            is_known = isinstance(whole, str) or (
                isinstance(whole, list | tuple) and UNKNOWN not in whole
            )
            if is_known and all(isinstance(end, int | None) for end in ends) and ends[2] != 0:
                return whole[slice(*ends)]
            return lose(whole)
        case ast.Subscript(owner, index):
            return _item(of(owner), of(index))
        case ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops):
            return [evaluate(tracer, item, each) for each in _rounds(tracer, loops, frame)]
        case ast.DictComp(key, item, loops):
            pairs = of(ast.ListComp(ast.Tuple([key, item]), loops))
            return {key_of(name): value for name, value in pairs}
        case ast.Yield(yielded) | ast.YieldFrom(yielded):
            frame.results.append(lose(of(yielded)))
    return UNKNOWN


def short(text: str) -> Value:
    return text if len(text) <= _MAX_TEXT else UNKNOWN


def key_of(value: Value) -> Value:
    return value if isinstance(value, (*PLAIN, Instance, Definition)) else UNKNOWN


def _rounds(tracer: "Tracer", loops: Sequence[ast.comprehension], frame: Frame) -> Iterator[Frame]:
    if not loops:
        yield frame
        return
    for item in tracer.each(evaluate(tracer, loops[0].iter, frame)):
        inner = Frame(frame.module, frame)
        tracer.assign(loops[0].target, item, inner)
        if all(truth(evaluate(tracer, test, inner)) is not False for test in loops[0].ifs):
            yield from _rounds(tracer, loops[1:], inner)


def _compared(left: Value, comparison: ast.cmpop, right: Value) -> Value:
    match comparison:
        case ast.In() | ast.NotIn() if isinstance(left, str) and words_of(right) is not None:
            return (left in right) is isinstance(comparison, ast.In)
        case ast.Eq() | ast.NotEq() if isinstance(left, PLAIN) and isinstance(right, PLAIN):
            return (left == right) is isinstance(comparison, ast.Eq)
        case ast.Is() | ast.IsNot() if right is None and truth(left) is not None:
            return (left is None) is isinstance(comparison, ast.Is)
    return UNKNOWN


def _combined(left: Value, operation: ast.operator, right: Value) -> Value:
    match left, operation, right:
        case str(), ast.Add(), str():
            return short(left + right)
        case str(), ast.Mod(), str() if left.count("%") == left.count("%s") == 1:
            return short(left % right)
        case (list() | tuple(), ast.Add() | ast.BitOr(), _) | (_, ast.Add(), list() | tuple()):
            return items_of(left) + items_of(right)
        case dict(), ast.BitOr(), _:
            return left | entries_of(right)
        case Named() | Definition(), ast.BitOr(), _:
            return Named("typing.Union", (left, right))
    return lose(left, right)


def _item(owner: Value, key: Value) -> Value:
    match owner:
        case Named(name):
            return Named(name, key if isinstance(key, tuple) else (key,))
        case dict() if key_of(key) is not UNKNOWN and key in owner:
            return owner[key]
        case list() | tuple() if type(key) is int and -len(owner) <= key < len(owner):
            return lose(owner) if UNKNOWN in owner else owner[key]
    return lose(owner)
