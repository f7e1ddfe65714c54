"""Following statements and calls, up to where a script parses its arguments.

Nothing is run. Where a condition cannot be decided, both branches are followed.
"""

import ast
import builtins
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import resolve_name
from itertools import accumulate
from typing import NamedTuple

from semverguard.source.parsing.syntax import inner_blocks
from semverguard.source.scripts.expressions import evaluate, key_of
from semverguard.source.scripts.values import (
    UNKNOWN,
    Bound,
    Call,
    Definition,
    Effect,
    Frame,
    Imported,
    Instance,
    Named,
    Parser,
    Value,
    either,
    items_of,
    lose,
    truth,
)

MAX_STEPS = 300_000
Ending = type[ast.stmt] | None  # The statement that left a block early.


class Parsed(Exception):  # noqa: N818
    """The arguments are parsed, so what comes next on this path adds nothing to them."""


class TooLongError(Exception):
    pass


class Program(NamedTuple):
    paths: Mapping[str, str]  # Of each module. A namespace package has "".
    syntax: Callable[[str], ast.Module | None]
    near: Container[str]  # The modules that may help to build a command line.
    loaded: Container[str]  # Those of them that may do so as they are imported.
    effects: Callable[[str], Effect | None]  # By whole name.
    constants: Mapping[str, Value]


class Tracer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.parsed: list[tuple[Parser, bool]] = []  # Each with whether a condition led there.
        self.peeked: list[Parser] = []  # These take what they know, and leave the rest.
        self.loads_plugins = False
        self.conditions = 0  # How many undecided ones the current statement is under.
        self.at = ("", 1)
        self._modules: dict[str, Frame] = {}
        self._active: set[Definition] = set()
        self._steps = 0

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooLongError

    def parse(self, parser: Parser) -> None:
        self.parsed.append((parser, self.conditions > 0))
        raise Parsed

    def module(self, name: str) -> Frame:
        if name not in self._modules:
            frame = self._modules[name] = Frame(name, names={"__name__": name})
            if syntax := self.program.syntax(name):
                self.run(syntax.body, frame)
            else:
                frame.stars.append(UNKNOWN)
        return self._modules[name]

    def import_module(self, name: str) -> Named:
        for each in accumulate(name.split("."), "{}.{}".format):
            if each in self.program.loaded:  # It may register commands.
                self.module(each)
        return Named(name)

    def look_up(self, name: str, frame: Frame) -> Value:
        while name not in frame.names and frame.outer:
            frame = frame.outer
        if isinstance(value := frame.names.get(name), Imported):
            del frame.names[name]  # `from . import name` must not find itself.
            frame.names[name] = self.attribute(Named(value.module), value.name)
        if name in frame.names:
            return frame.names[name]
        if hasattr(builtins, name):
            return Named(f"builtins.{name}")
        stars, frame.stars = frame.stars, []  # They may lead back here.
        found = [self.attribute(star, name) for star in stars]
        frame.stars = stars
        return next((each for each in reversed(found) if each is not UNKNOWN), UNKNOWN)

    def attribute(self, owner: Value, name: str) -> Value:
        match owner:
            case Named(module) if module in self.program.paths:
                frame = self.module(module)
                if name not in frame.names and f"{module}.{name}" in self.program.paths:
                    return Named(f"{module}.{name}")
                return self.look_up(name, frame)
            case Named(outer):
                return self.program.constants.get(f"{outer}.{name}", Named(f"{outer}.{name}"))
            case Instance(attributes=held) if name in held:
                return held[name]
            case Instance(Named("builtins.super"), {"self": instance, "after": cls}):
                classes = self.lineage(instance.cls if isinstance(instance, Instance) else instance)
                later = classes[classes.index(cls) + 1 :] if cls in classes else []
                return self._member(later, name, instance)
            case Instance(cls):
                return self._member(self.lineage(cls), name, owner)
            case Definition() if name == "__members__":
                members = self.each(owner)
                return {key_of(self.attribute(each, "name")): each for each in members}
            case Definition():
                return self._member(self.lineage(owner), name, owner)
            case str() | list() | dict():
                return Bound(Named(f"builtins.{type(owner).__name__}.{name}"), Call([owner]))
        return UNKNOWN

    def lineage(self, cls: Value) -> list[Value]:
        """The class and its bases, each after all that derive from it."""
        if not (isinstance(cls, Definition) and isinstance(cls.node, ast.ClassDef)):
            return [cls]
        if cls.bases is None:
            cls.bases = []
            found = [
                each
                for base in cls.node.bases
                for each in self.lineage(evaluate(self, base, cls.frame))
            ]
            cls.bases = [each for at, each in enumerate(found) if each not in found[at + 1 :]]
            outer = Frame(cls.frame.module, cls.frame, {"__class__": cls})
            self.run(cls.node.body, Frame(cls.frame.module, outer, cls.attributes))
        return [cls, *cls.bases]

    def _member(self, classes: Sequence[Value], name: str, owner: Value) -> Value:
        is_instance = isinstance(owner, Instance)
        for cls in classes:
            if isinstance(cls, Named) and self.program.effects(f"{cls.name}.{name}"):
                is_bound = is_instance or name == "__iter__"  # That of an enum's metaclass.
                return Bound(Named(f"{cls.name}.{name}"), Call([owner] if is_bound else []))
            if isinstance(cls, Definition) and name in cls.attributes:
                value = cls.attributes[name]
                if not isinstance(value, Definition) or isinstance(value.node, ast.ClassDef):
                    return value
                binding = value.attributes.get("<binding>")
                if binding == "classmethod":
                    return Bound(value, Call([owner.cls if is_instance else owner]))
                if binding == "property":
                    return self.call(value, Call([owner]))
                return Bound(value, Call([owner])) if is_instance and not binding else value
        if is_instance and owner.parser and name != "__init__":
            lose(owner)  # What it hands out may be its insides.
        return UNKNOWN

    def call(self, callee: Value, call: Call) -> Value:
        given = [*call.args, *call.keywords.values()]
        match callee:
            case Bound(inner, first):
                return self.call(
                    inner, Call(first.args + call.args, first.keywords | call.keywords)
                )
            case Instance():
                return self.call(self.attribute(callee, "__call__"), call)
            case Named(name) if self.program.effects(f"{name}.__init__"):
                return self._instantiate(callee, call)
            case Named(name) if effect := self.program.effects(name):
                is_method = self.program.effects(f"{name.rpartition('.')[0]}.__init__")
                if not is_method or (isinstance(call.get("self", at=0), Instance) and call.args):
                    return effect(self, call)
            case Definition(node, frame) if callee not in self._active and (
                frame.module in self.program.near
                or any(isinstance(each, Instance | Definition | Bound) for each in given)
            ):
                if isinstance(node, ast.ClassDef):
                    return self._instantiate(callee, call)
                return self._enter(callee, node.args, node.body, call)
            case _ if callable(callee):  # An effect's own, such as the decorator that it returns.
                return callee(self, call)
        lose(*given)
        match call.args:  # As a decorator, it most likely returns the like of what it got.
            case [Definition() as function]:
                function.attributes["<wrapped unseen>"] = True
                return function
            case [Instance(parser=Parser()) as command]:
                return command
        return UNKNOWN

    def _instantiate(self, cls: Value, call: Call) -> Instance:
        instance = Instance(cls)
        self.call(self.attribute(instance, "__init__"), call)
        return instance

    def _enter(
        self, function: Definition, spec: ast.arguments, body: list[ast.stmt] | ast.expr, call: Call
    ) -> Value:
        frame, rest = Frame(function.frame.module, function.frame), dict(call.keywords)
        places = [each.arg for each in (*spec.posonlyargs, *spec.args)]
        frame.names |= dict(zip(places, call.args, strict=False))
        frame.names["<self>"] = call.get("self", at=0)
        for parameter, default in parameters_of(spec):
            if parameter.arg in rest:
                frame.names[parameter.arg] = rest.pop(parameter.arg)
            elif parameter.arg not in frame.names:
                is_sure = default and UNKNOWN not in rest
                value = evaluate(self, default, function.frame) if is_sure else UNKNOWN
                frame.names[parameter.arg] = value
        if spec.vararg:
            frame.names[spec.vararg.arg] = tuple(call.args[len(places) :])
        if spec.kwarg:
            frame.names[spec.kwarg.arg] = rest
        self._active.add(function)
        try:
            if not self.run(body if isinstance(body, list) else [ast.Return(body)], frame):
                frame.results.append(None)
        finally:
            self._active.discard(function)
        result, *others = frame.results or [UNKNOWN]
        for other in others:
            result = either(result, other)
        return result

    def run(self, block: Sequence[ast.stmt], frame: Frame) -> Ending:
        for statement in block:
            self.spend()
            if ending := self._statement(statement, frame):
                return ending
        return None

    def _statement(self, node: ast.stmt, frame: Frame) -> Ending:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    module, top = self.import_module(alias.name), alias.name.partition(".")[0]
                    frame.names[alias.asname or top] = module if alias.asname else Named(top)
            case ast.ImportFrom():
                self._import_from(node, frame)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                value: Value = Definition(node, frame, {"__name__": node.name})
                for decorator in [evaluate(self, each, frame) for each in node.decorator_list][
                    ::-1
                ]:
                    value = self.call(decorator, Call([value]))
                frame.names[node.name] = value
            case ast.Assign(targets, source):
                value = evaluate(self, source, frame)
                for target in targets:
                    self.assign(target, value, frame)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self.assign(target, evaluate(self, source, frame), frame)
            case ast.AugAssign(target, operator, source):
                held = evaluate(self, target, frame)
                value = evaluate(self, ast.BinOp(target, operator, source), frame)
                if isinstance(held, list):
                    held[:] = items_of(value)
                else:
                    self.assign(target, value, frame)
            case ast.Global(names) | ast.Nonlocal(names):
                frame.shared.update(names)
            case ast.Expr(source):
                evaluate(self, source, frame)
            case ast.Return(result):
                frame.results.append(result and evaluate(self, result, frame))
                return ast.Return
            case ast.Raise(error):
                evaluate(self, error, frame)  # As in `raise SystemExit(main())`.
                return ast.Return
            case ast.Break() | ast.Continue():
                return type(node)
            case ast.If(test, body, orelse):
                holds = truth(evaluate(self, test, frame))
                if holds is None:
                    return self._branches([body, orelse], frame)
                return self.run(body if holds else orelse, frame)
            case ast.For(target, source, body, orelse):
                for item in self.each(evaluate(self, source, frame)):
                    self.assign(target, item, frame)
                    is_sure = item is not UNKNOWN
                    ending = self.run(body, frame) if is_sure else self._branches([body, []], frame)
                    if ending in (ast.Return, ast.Break):
                        return ending if ending is ast.Return else None
                return self.run(orelse, frame)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                for item in items:
                    self.assign(item.optional_vars, evaluate(self, item.context_expr, frame), frame)
                return self.run(body, frame)
            case ast.Try(body, _, orelse, finalbody):
                return self.run([*body, *orelse, *finalbody], frame)
            case _ if blocks := inner_blocks(node):
                self._branches([*blocks, []], frame)
        return None

    def each(self, iterable: Value) -> list[Value]:
        """An empty list or dictionary may be a registry, which code that was not followed fills."""
        if isinstance(iterable, Definition):
            return items_of(self.call(self.attribute(iterable, "__iter__"), Call()))
        items = items_of(iterable)
        self.spend(len(items))
        return items if items or isinstance(iterable, tuple) else [UNKNOWN]

    def _branches(self, blocks: Sequence[Sequence[ast.stmt]], frame: Frame) -> Ending:
        before, after = dict(frame.names), dict[str, Value]()
        endings = []
        self.conditions += 1
        for block in blocks:
            self.spend(len(before) // 20)
            with suppress(Parsed):
                endings.append(self.run(block, frame))
                for name, value in frame.names.items() if endings[-1] is not ast.Return else ():
                    # An import that one branch has looked up is still that import.
                    was_import = isinstance(before.get(name), Imported)
                    if not was_import or not isinstance(value, Imported):
                        after[name] = either(after.get(name, value), value)
            frame.names.clear()
            frame.names |= before
        self.conditions -= 1
        if not endings:
            raise Parsed
        frame.names |= after
        return endings[0] if len(set(endings)) == 1 else None

    def _import_from(self, node: ast.ImportFrom, frame: Frame) -> None:
        is_package = self.program.paths[frame.module].endswith("__init__.py")
        package = frame.module if is_package else frame.module.rpartition(".")[0]
        with suppress(ImportError):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                self.import_module(f"{module}.{alias.name}")
                if alias.name == "*":
                    frame.stars.append(Named(module))
                else:
                    frame.names[alias.asname or alias.name] = Imported(module, alias.name)

    def assign(self, target: ast.expr | None, value: Value, frame: Frame) -> None:
        match target:
            case ast.Name(name):
                while name in frame.shared and frame.outer:
                    frame = frame.outer
                    while name not in frame.names and frame.outer:
                        frame = frame.outer
                frame.names[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                values = items_of(value)
                if len(values) != len(parts) or any(isinstance(p, ast.Starred) for p in parts):
                    values = [lose(value)] * len(parts)
                for part, each in zip(parts, values, strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, each, frame)
            case ast.Attribute(source, name):
                owner = evaluate(self, source, frame)
                if not isinstance(owner, Instance | Definition):
                    lose(value)
                elif self.conditions and name in owner.attributes:
                    owner.attributes[name] = either(owner.attributes[name], value)
                else:
                    owner.attributes[name] = value
            case ast.Subscript(source, index):
                owner, key = evaluate(self, source, frame), evaluate(self, index, frame)
                self.call(self.attribute(owner, "__setitem__"), Call([key, value]))


def parameters_of(spec: ast.arguments) -> Iterator[tuple[ast.arg, ast.expr | None]]:
    """All but the variadic ones, each with its default."""
    places = [*spec.posonlyargs, *spec.args]
    defaults = [*[None] * (len(places) - len(spec.defaults)), *spec.defaults, *spec.kw_defaults]
    return zip([*places, *spec.kwonlyargs], defaults, strict=True)
