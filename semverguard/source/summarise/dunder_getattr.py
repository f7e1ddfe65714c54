"""Which names a `__getattr__` visibly serves.

Each path through the function is followed, keeping track of which names can be on it. A `return`
on a path that any name can take makes the function opaque; a path that raises serves nothing.
"""

import ast
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from semverguard.model.spelling import dotted
from semverguard.model.stdlib import BUILT_IN
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import FunctionNode, inner_blocks, last_name, text_of
from semverguard.source.summarise.deprecation import warned
from semverguard.source.summarise.literals import Hole, Known, evaluate
from semverguard.source.summarise.name_tests import imports_in, name_tests, reference_to
from semverguard.source.summarise.summary import (
    DunderGetattr,
    FarTable,
    Import,
    NameTests,
    Reference,
    Served,
)

# In the place of a name, "*TABLE" stands for every name in a table that cannot be read here.
_LISTED = "*__all__"
_MAX_STEPS = 20_000
_OWNERS = ("self", "self.__class__")
_OF_THE_MODULE = ("", "spec", "name", "package")  # As in `__spec__.parent`.
_Names = Mapping[str, Any]  # Each name, with its entry in the table that it came from.


class _Path(NamedTuple):
    names: _Names | None = None  # None: any name.
    excluded: frozenset[str] = frozenset()
    deprecation: str | None = None


def read_fallback(
    node: FunctionNode, constants: dict[str, Known], is_method: bool
) -> DunderGetattr:
    parameters = [*node.args.posonlyargs, *node.args.args][is_method:]
    if not parameters:
        return DunderGetattr(opaque=1)
    parameter = parameters[0].arg
    fallback = _read(node, _Reader(parameter, dict(constants)), is_method)
    if fallback.opaque:
        fallback.tests = name_tests(node, parameter, constants)
        hoped = _read(node, _Reader(parameter, dict(constants), takes_far_tables=True), is_method)
        fallback.far_tables, fallback.needs_only_tables = hoped.far_tables, not hoped.opaque
    return fallback


def _read(node: FunctionNode, reader: "_Reader", is_method: bool) -> DunderGetattr:
    if any(path.names is None for path in reader.follow(node.body, _Path())):
        reader.exits.add(0)  # It runs off the end, and so returns None.
    asked = tuple(dict.fromkeys(reader.asked))
    reader.fallback.forwards = () if reader.exits else asked
    # In a module, one more exit is most often a shim for old names. In a class, it is a tidying.
    reader.fallback.opaque = len(asked) + (bool(reader.exits) if is_method else len(reader.exits))
    reader.fallback.is_inward = is_method and not (asked or reader.looks_outward)
    return reader.fallback


def with_tables(
    plain: DunderGetattr, method: FunctionNode, tables: Mapping[str, Known]
) -> DunderGetattr:
    """The class's own, as in `self._LAZY`. It stays opaque, since a subclass may have others."""
    constants = {f"{owner}.{name}": known for name, known in tables.items() for owner in _OWNERS}
    read = read_fallback(method, constants, is_method=True)
    is_inward = plain.is_inward or not read.opaque
    return replace(
        plain,
        served=read.served | plain.served,
        is_inward=is_inward,
        tests=read.tests or NameTests(takes_any=False, ways=0),
    )


def installs_getattr(function: FunctionNode, search: Search) -> bool:
    """Whether it gives a `__getattr__` to some object, such as its caller's module."""
    for node in search.nodes(function, "__getattr__"):
        match node:
            case (
                ast.Attribute(_, "__getattr__", ast.Store())
                | ast.Subscript(_, ast.Constant("__getattr__"), ast.Store())
                | ast.keyword("__getattr__")
            ):
                return True
            case ast.Dict(keys) | ast.Tuple(keys) | ast.List(keys) | ast.Call(_, [*keys, _]):
                is_read = last_name(getattr(node, "func", None)) in ("getattr", "get")
                if not is_read and "__getattr__" in map(text_of, keys):
                    return True
    return False


class _Reader:
    def __init__(
        self, parameter: str, constants: dict[str, Known], takes_far_tables: bool = False
    ) -> None:
        self.fallback = DunderGetattr()
        self._takes_far_tables = takes_far_tables
        self._parameter = parameter
        self._constants = constants
        self._imports: dict[str, Import] = {}
        self._assigned: dict[str, ast.expr] = {}
        self._steps = 0
        self._loops: dict[str, list[str]] = {}
        self.asked: list[str] = []
        self.exits: set[int] = set()  # The lines where it may serve any name.
        self.looks_outward = False

    def follow(self, block: list[ast.stmt], path: _Path) -> list[_Path]:
        """The paths that come out at the end of a block."""
        paths = [path]
        for statement in block:
            paths = [onward for each in paths for onward in self._step(statement, each)]
        return paths

    def _step(self, statement: ast.stmt, path: _Path) -> list[_Path]:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            self.exits.add(0)
            self.looks_outward = True
            return []
        match statement:
            case ast.Raise():
                return []
            case ast.Return(ast.Call(ast.Name("getattr"), [holder, ast.Name(name)])) if (
                name == self._parameter
                and self._after_lookups(statement, path).names is None
                and dotted(holder)
            ):
                self.asked += self._loops.get(dotted(holder), [dotted(holder)])
                return []
            case ast.For(ast.Name(name), ast.Tuple(items) | ast.List(items)):
                self._loops[name] = list(map(dotted, items))
            case ast.Return(value=value):
                self._serve(self._after_lookups(statement, path), value, statement.lineno)
                return []
            case ast.If(test=test, body=body, orelse=orelse):
                taken, skipped = self._split(test, path)
                return self.follow(body, taken) + self.follow(orelse, skipped)
            case ast.Match(subject=subject, cases=cases) if dotted(subject) == self._parameter:
                return self._match(cases, path)
            case ast.Try(body=body, handlers=handlers, orelse=orelse):
                ways = [body + orelse, *(handler.body for handler in handlers)]
                return [onward for way in ways for onward in self.follow(way, path)]
        if blocks := inner_blocks(statement):
            return [onward for block in blocks for onward in self.follow(block, path)]
        self._note(statement)
        message = warned(statement.value) if isinstance(statement, ast.Expr) else None
        path = self._after_lookups(statement, path)
        return [path if message is None else path._replace(deprecation=message)]

    def _match(self, cases: list[ast.match_case], path: _Path) -> list[_Path]:
        onward: list[_Path] = []
        for case in cases:
            values = [n.value for n in ast.walk(case.pattern) if isinstance(n, ast.Constant)]
            if not values and case.guard:
                taken, path = self._split(case.guard, path)
                onward += self.follow(case.body, taken)
                continue
            if not values:
                return onward + self.follow(case.body, path)
            onward += self.follow(case.body, _narrowed(path, dict.fromkeys(map(str, values))))
        return [*onward, path]

    def _note(self, statement: ast.stmt) -> None:
        self._imports.update(imports_in(statement))
        match statement:
            case ast.Assign(targets=[ast.Name(id=name), *_], value=value):
                self._assigned[name] = value
                if known := evaluate(value, self._constants.get):
                    self._constants[name] = known
        for target in getattr(statement, "targets", ()):
            if isinstance(target, ast.Subscript) and not self._table(target.value):
                self._constants.pop(dotted(target.value), None)  # A cache is empty no longer.

    def _split(self, test: ast.expr, path: _Path) -> tuple[_Path, _Path]:
        """The path where the test holds, and the path where it does not."""
        names, holds = self._tested(test)
        if names is None:
            return path, path
        inside = _narrowed(path, names)
        # Only an exact test tells anything about the names that fail it.
        is_exact = not isinstance(test, ast.BoolOp) or isinstance(test.op, ast.Or)
        outside = path._replace(excluded=path.excluded.union(names)) if is_exact else path
        return (inside, outside) if holds else (outside, inside)

    def _tested(self, test: ast.expr) -> tuple[_Names | None, bool]:
        """The names that a test singles out, and whether it holds for them or for the others."""
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                names, holds = self._tested(operand)
                return names, not holds
            case ast.BoolOp(op=op, values=values):
                found = [names for names, holds in map(self._tested, values) if names and holds]
                if isinstance(op, ast.And) or len(found) == len(values):
                    return {k: v for names in found for k, v in names.items()} or None, True
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                if isinstance(op, ast.Is | ast.IsNot):
                    return self._fetched(left), isinstance(op, ast.IsNot)
                if dotted(right) == self._parameter:
                    left, right = right, left
                if dotted(left) == self._parameter:
                    return self._table(right), isinstance(op, ast.Eq | ast.In)
        return self._fetched(test), True

    def _fetched(self, node: ast.expr) -> _Names | None:
        """The table behind `table.get(name)`, or behind a variable that holds that."""
        if isinstance(node, ast.NamedExpr):
            node = node.value
        match self._assigned.get(dotted(node), node):
            case ast.Call(ast.Attribute(table, "get"), [key, *_]) | ast.Subscript(table, key):
                return self._table(table) if dotted(key) == self._parameter else None
        return None

    def _after_lookups(self, statement: ast.stmt, path: _Path) -> _Path:
        """`table[name]` raises for any name that the table lacks."""
        for node in ast.walk(statement):
            match node:
                case ast.Subscript(value=table, slice=ast.Name(id=self._parameter), ctx=ast.Load()):
                    if (names := self._table(table)) is not None:
                        path = _narrowed(path, names)
        return path

    def _table(self, node: ast.expr) -> _Names | None:
        known, path = evaluate(node, self._constants.get), dotted(node)
        is_local = path.partition(".")[0] in ("", "self", self._parameter, *self._assigned)
        if path == "__all__" or (self._takes_far_tables and not (known or is_local)):
            return {f"*{path}": None}
        table = known.value if known else None
        if isinstance(table, str):
            return {table: None}
        if isinstance(table, list | tuple | set | frozenset):
            table = dict.fromkeys(sorted(table, key=str))
        is_table = isinstance(table, dict) and all(isinstance(key, str) for key in table)
        return table if is_table else None

    def _serve(self, path: _Path, value: ast.expr | None, line: int) -> None:
        if path.names is None:
            self.exits.add(line)
            self.looks_outward |= not _is_inward(self._assigned.get(dotted(value), value))
            return
        returned = self._assigned.get(dotted(value), value)
        # A table of loaders holds what makes each object, and not the object.
        callee = returned.func if isinstance(returned, ast.Call) else None
        holds_loaders = callee and self._fetched(callee)
        is_direct = returned is not None and self._fetched(returned) is not None
        for name, entry in path.names.items():
            if name in path.excluded:
                continue
            key = "" if name.startswith("*") else name
            paths, words = _parts(None if holds_loaders else entry)
            objects = list(_objects_in(paths, () if is_direct else (*words, key)))
            guesses = (*self._guesses(returned, key), *objects, *_named_in(words, key))
            note = path.deprecation
            note = note and note.replace(f"{{{self._parameter}}}", key or "{name}")
            served = Served(line, guesses, note)
            if name == _LISTED:
                self.fallback.for_all = served
            elif name.startswith("*"):
                source = reference_to(name[1:], self._imports)
                excluded = tuple(sorted(path.excluded))
                self.fallback.far_tables.append(FarTable(source, served, excluded))
            else:
                self.fallback.served.setdefault(name, served)

    def _guesses(self, value: ast.expr | None, name: str) -> Iterator[Import | Reference]:
        """An empty `name` is filled in later, with each name of `__all__` or of a far table."""
        path = dotted(value)
        if isinstance(value, ast.Call) and last_name(value.func) == "getattr" and value.args:
            holder = self._assigned.get(dotted(value.args[0]), value.args[0])
            if isinstance(holder, ast.Call) and holder.args:
                imported = evaluate(holder.args[0], self._constants.get)
                yield from _named_in(_parts(imported and imported.value)[1], name)
            path = f"{dotted(holder)}.{name}" if dotted(holder) else ""
        elif isinstance(value, ast.Subscript) and name in self._imports:
            path = name  # It was imported, and put into a cache.
        if path:
            yield reference_to(path, self._imports)


def _is_inward(value: ast.expr | None) -> bool:
    """Whether it comes from a table, or from the instance itself under another spelling."""
    match value:
        case ast.Subscript() | ast.Constant() | ast.Call(ast.Attribute(ast.Attribute(), "get")):
            return True
        case ast.Call(ast.Name("getattr"), [ast.Name("self"), ast.Call()]):
            return True
        case ast.Call(ast.Attribute(ast.Name("object") | ast.Call(), "__getattribute__")):
            return True
    return False


def _narrowed(path: _Path, names: _Names) -> _Path:
    if path.names is None or any(name.startswith("*") for name in path.names):
        return path._replace(names=names)
    if any(name.startswith("*") for name in names):
        return path
    kept = {name: names[name] or entry for name, entry in path.names.items() if name in names}
    return path._replace(names=kept)


def _parts(entry: Any) -> tuple[list[str], list[str]]:
    """The dotted names in a table's entry: those that stand for objects, and those in quotes."""
    items = [entry] if isinstance(entry, Hole) or not isinstance(entry, list | tuple) else entry
    objects = [dotted(item.node) for item in items if isinstance(item, Hole)]
    texts = [part for item in items if isinstance(item, str) for part in item.split(":")]
    return (
        [path for path in objects if path.partition(".")[0].strip("_") not in _OF_THE_MODULE],
        [text for text in texts[:4] if text.replace(".", "").isidentifier()],
    )


def _objects_in(paths: list[str], attributes: tuple[str, ...]) -> Iterator[Reference]:
    """An entry's object may only hold one of `attributes`, and may stand by `FutureWarning`."""
    if len(paths) > 1:
        paths = [path for path in paths if path not in BUILT_IN]
    if len(paths) == 1:
        yield from (Reference(f"{paths[0]}.{attribute}") for attribute in attributes)
        yield Reference(paths[0])


def _named_in(words: list[str], name: str) -> Iterator[Import]:
    """An entry may name the object's module, `module:name` or a pair of the two."""
    for word in words:
        for module in (word,) if word.startswith(".") else (f".{word}", word):
            for attribute in (*(other for other in words if other != word), name):
                yield Import(module, attribute)
            holder, _, last = module.rpartition(".")
            yield Import(holder or ".", last)
