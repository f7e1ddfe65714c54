"""Code that makes names at run time, where no summary can follow."""

import ast
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from semverguard.model.api import Open, Opening
from semverguard.model.spelling import dotted
from semverguard.source.conventions import EXPORTING_DECORATORS, LAZY_LOADER, NAMESPACE_READERS
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import (
    SCOPES,
    FunctionNode,
    inner_blocks,
    last_name,
    leaves,
    statements,
    text_of,
    walk,
)
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Known

# These set only the names that other code has chosen.
_COPY_NAMES = ("__setattr__", "__setstate__", "__copy__", "__deepcopy__")
_IMPORTERS = ("__import__", "import_module")
_WRITERS = ("update", "setdefault", "__setitem__", "__dict__")
_IMPORTING = tuple(f"{name}(" for name in _IMPORTERS)
# Each node that `_reason` knows has one of these words.
_OPENING = ("globals(", "locals(", "vars(", "exec(", "modules[", *EXPORTING_DECORATORS, *_IMPORTING)


class ComputedWrites:
    """Where objects are given an attribute whose name is no literal.

    `setattr(self, key, 1)` writes to "self". `setattr(self, "size", 1)` does not count.
    """

    def __init__(self, module: ast.Module, search: Search) -> None:
        self._writes = sorted(_computed_writes(module, search), key=_line_of)
        self.owners = {owner for owner, _ in self._writes}

    def within(self, node: FunctionNode | ast.ClassDef, but: Container[ast.AST] = ()) -> set[str]:
        start = bisect_left(self._writes, node.lineno, key=_line_of)
        end = bisect_right(self._writes, node.end_lineno or node.lineno, key=_line_of)
        return {owner for owner, write in self._writes[start:end] if write not in but}


def _line_of(write: tuple[str, ast.expr]) -> int:
    return write[1].lineno


def _computed_writes(module: ast.Module, search: Search) -> Iterator[tuple[str, ast.expr]]:
    def only_copies(node: ast.AST) -> bool:
        return isinstance(node, FunctionNode) and node.name in _COPY_NAMES

    words = ("setattr(", "setattr__(", "__dict__", "vars(")
    loops: dict[str, ast.For] = {}
    for node in search.nodes(module, *words, skip=only_copies):
        match node:
            case ast.For(target):
                loops[dotted(leaves(target)[0]) if leaves(target) else ""] = node
            case ast.Call(callee) if last_name(callee).endswith(("setattr", "setattr__")):
                owner, key = _owner_and_key(node)
                loop = loops.get(dotted(key)) if isinstance(key, ast.Name) else None
                only_replaces = (
                    loop
                    and node.lineno <= (loop.end_lineno or 0)
                    and _lists_names(loop.iter, owner)
                )
                if owner and _may_be_any_name(key) and not only_replaces:
                    yield owner, node
            # Whoever's table it is, it is most often an instance's of the class at hand.
            case (
                ast.Attribute(_, "__dict__", ast.Store())
                | ast.Attribute(ast.Attribute(_, "__dict__"), "update")
                | ast.Attribute(ast.Call(ast.Name("vars"), [ast.Name("self")]), "update")
            ):
                yield "self", node
            case ast.Subscript(ast.Attribute(_, "__dict__"), key, ast.Store()):
                if _may_be_any_name(key):
                    yield "self", node


def _owner_and_key(call: ast.Call) -> tuple[str, ast.expr | None]:
    """Of a call of `setattr` or `__setattr__`."""
    match call.func, call.args:
        case ast.Attribute(ast.Call(ast.Name("super")), "__setattr__"), [key, _]:
            return "self", key
        case (ast.Attribute(owner, "__setattr__"), [key, _]) | (_, [owner, key, *_]):
            return dotted(owner), key
    return "", None


def _may_be_any_name(key: ast.expr | None) -> bool:
    """A literal is one name, and `"_" + name` makes only private ones."""
    match key:
        case ast.BinOp(start, ast.Add() | ast.Mod()) | ast.JoinedStr([start, *_]):
            prefix = text_of(start) or ""
            return prefix.startswith("__") or not prefix.startswith("_")
    return text_of(key) is None


def _lists_names(items: ast.expr, owner: str) -> bool:
    """`for name in vars(cls): setattr(cls, name, ...)` makes no new name."""
    for node in walk(items):
        match node:
            case ast.Attribute(listed, "__dict__") if dotted(listed) == owner:
                return True
            case ast.Call(callee, [listed, *_]) if dotted(listed) == owner:
                if last_name(callee) in ("vars", "dir", "getmembers"):
                    return True
    return False


def declared_global(module: ast.Module, search: Search) -> Iterator[str]:
    """The names that a function may bind in the module."""
    for node in search.nodes(module, "global", "globals("):
        match node:
            case ast.Global(names):
                yield from names
            case ast.Subscript(ast.Call(table, []), ast.Constant(str(name)), ast.Store()):
                if last_name(table).lstrip("_") == "globals" and name.isidentifier():
                    yield name


def imports_by_name(module: ast.Module, search: Search) -> bool:
    calls = (node for node in search.nodes(module, *_IMPORTING) if isinstance(node, ast.Call))
    return any(last_name(call.func).endswith(_IMPORTERS) for call in calls)


def namespace_parameter(method: FunctionNode) -> str | None:
    """The last of a metaclass's `__new__(cls, name, bases, namespace)`, if it makes a class."""
    given = (*method.args.posonlyargs, *method.args.args) if method.name == "__new__" else ()
    if len(given) < 4:
        return None
    calls = (node for node in walk(method) if isinstance(node, ast.Call))
    makers = (call for call in calls if last_name(call.func) in ("__new__", "type"))
    return given[3].arg if any(len(call.args) > 2 for call in makers) else None


def namespace_writes(method: FunctionNode, table: str) -> Iterator[tuple[str | None, int]]:
    """Each key that the method stores in `table`, with its line. None for a computed one."""
    nodes = list(walk(method))
    loops = (each for each in nodes if isinstance(each, ast.For))
    over_it = (each.target for each in loops if table in map(dotted, walk(each.iter)))
    present = {dotted(leaf) for target in over_it for leaf in leaves(target)}
    for node in nodes:
        match node:
            case ast.Subscript(ast.Name(name), key, ast.Store()) if name == table:
                if dotted(key) not in present:
                    yield text_of(key), node.lineno


class LoopedWrite(NamedTuple):
    owner: str  # A dotted name, or "" for the module.
    names: list[str]
    statement: ast.Expr | ast.Assign


def looped_writes(loop: ast.For, expressions: Expressions) -> Iterator[LoopedWrite]:
    """`for name in TABLE:` with `setattr(owner, name, ...)` or `globals()[name] = ...`."""
    for statement in statements(loop.body):
        match statement:
            case ast.Expr(value=ast.Call(func=ast.Name(id="setattr"), args=[holder, key, _])):
                owner = dotted(holder) or None
            case ast.Assign(targets=[ast.Subscript(value=ast.Call(func=callee), slice=key)]):
                owner = "" if dotted(callee) == "globals" else None
            case _:
                continue
        keys = expressions.known(
            ast.ListComp(key, [ast.comprehension(loop.target, loop.iter, [], 0)])
        )
        if owner is not None and keys and all(isinstance(name, str) for name in keys.value):
            yield LoopedWrite(owner, keys.value, statement)


def writes_in(body: list[ast.stmt], expressions: Expressions) -> Iterator[LoopedWrite]:
    """Of a function's loops, which may go over a table that it has just written out."""
    loops = (each for each in body if type(each) is ast.For)
    setting = [loop for loop in loops if any(map(_is_setattr, statements(loop.body)))]
    with_locals = _with_local_tables(body, expressions) if setting else expressions
    for loop in setting:
        yield from list(looped_writes(loop, expressions)) or looped_writes(loop, with_locals)


def _is_setattr(statement: ast.stmt) -> bool:
    return dotted(getattr(getattr(statement, "value", None), "func", None)) == "setattr"


def _with_local_tables(body: list[ast.stmt], expressions: Expressions) -> Expressions:
    """A table counts if nothing but its assignment and the loops over it has its name."""
    uses = Counter(node.id for node in _names_in_simple_statements(body))
    tables: dict[str, Known | None] = {}
    for statement in body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                tables[name] = expressions.known(value) if value and uses[name] == 1 else None
    return Expressions(
        expressions.speller,
        lambda name: tables[name] if name in tables else expressions.constant(name),
    )


def _names_in_simple_statements(body: list[ast.stmt]) -> Iterator[ast.Name]:
    simple = (each for each in body if not inner_blocks(each))
    return (node for each in simple for node in walk(each) if isinstance(node, ast.Name))


def open_because(module: ast.Module, search: Search, followed: Container[ast.AST]) -> Open | None:
    """Why the module may have names that no statement shows, other than those of `followed`."""
    if any(map(_hands_to_a_loader, module.body)):
        return Open(Opening.OTHER, "the loader that it calls")
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    # A `__getattr__` that keeps what it served in `globals()` adds nothing to what it serves.
    hooks = {
        search.whole(functions[name]) for name in functions.keys() & {"__getattr__", "__dir__"}
    }
    found = search.nodes(module, *_OPENING, skip=lambda n: n in followed or n in hooks)
    nodes = [node for node in found if _reason(node, at_top=True)]
    at_top = nodes and set(search.nodes(module, *_OPENING, skip=lambda n: isinstance(n, SCOPES)))
    reasons: dict[tuple[str, str], None] = {}  # Many calls of one function are one way.
    for node in nodes:
        if reason := _reason(node, node in at_top):
            callee = functions.get(dotted(node.func)) if isinstance(node, ast.Call) else None
            if not (callee and _only_reads_arguments(search.whole(callee))):
                reasons[reason, last_name(getattr(node, "func", None)) or str(len(reasons))] = None
    return Open(Opening.OTHER, next(iter(reasons))[0], ways=len(reasons)) if reasons else None


def _hands_to_a_loader(node: ast.stmt) -> bool:
    """A function that says so gets the module's name, or any does in the place of the imports."""
    match node:
        case ast.Expr(ast.Call(callee, [ast.Name("__name__"), *_])):
            return bool(LAZY_LOADER.search(dotted(callee)))
    if not (isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING"):
        return False
    calls = (each.value for each in node.orelse if isinstance(each, ast.Expr))
    return any(dotted(part) == "__name__" for call in calls for part in walk(call))


def _only_reads_arguments(function: FunctionNode) -> bool:
    parameters = {node.arg for node in walk(function.args) if isinstance(node, ast.arg)}
    exposed = (each for node in walk(function) for each in _exposed(node))
    return not (function.args.vararg or function.args.kwarg) and parameters.isdisjoint(
        map(dotted, exposed)
    )


def _exposed(node: ast.AST) -> list[ast.expr]:
    """The objects that a node writes to, or hands to code that might."""
    match node:
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return [node, node.value]
        case ast.Attribute(value=owner, attr=attribute) if attribute in _WRITERS:
            return [owner]
        case ast.Assign(value=value) | ast.AugAssign(target=value):
            return [value]
        case ast.Call(func=callee, args=arguments) if last_name(callee) not in NAMESPACE_READERS:
            return [*arguments, *(keyword.value for keyword in node.keywords if keyword.arg)]
    return []


def _reason(node: ast.AST, at_top: bool) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id="exec"), args=[_]) if at_top:
            return "a call of exec"
        case ast.ClassDef(decorator_list=[first, *_]):
            return EXPORTING_DECORATORS.get(last_name(first))
        case ast.Subscript(ast.Call(), ast.Constant(str())):
            return None  # It makes that one name.
    for expression in _exposed(node):
        match expression:
            case ast.Call(func=ast.Name(id=name), args=[]):
                if name == "globals" or (at_top and name in ("locals", "vars")):
                    return f"code that writes to {name}()"
            case ast.Call(callee, [ast.Name("__name__")]) if last_name(callee) in _IMPORTERS:
                return "code that alters the module after importing it"
            case ast.Subscript(value=table, slice=ast.Name(id="__name__")):
                if dotted(table).endswith("modules"):
                    return "code that alters the module through sys.modules"
    return None
