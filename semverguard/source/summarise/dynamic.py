"""Code that makes names at run time, where no summary can follow."""

import ast
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from semverguard.model.api import Open, Opening
from semverguard.model.spelling import dotted
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Known
from semverguard.source.summarise.syntax import (
    SCOPES,
    FunctionNode,
    inner_blocks,
    last_name,
    leaves,
    lines_at,
    statements,
    text_of,
)

# Searching the bytes first spares nearly every module a walk through all its nodes.
_COMPUTED_SETATTR = re.compile(rb"setattr(?:__)?\(\s*([\w.]+)\s*,\s*(?:(\w+)\s*,|[^\s'\"])")
_OWN_NAMES = rb"(?:(?:vars|dir|getmembers)\(%b[,)]|%b\.__dict__)"
_LOOP_REACH = 2000  # Bytes before a `setattr`, in which its loop is looked for.
_WRITES_DICT = (
    re.compile(rb"__dict__(?:\.update\(|\[[^'\"\]]+\] *=[^=]| *= )"),
    re.compile(rb"vars\(self\)\.update"),
)
_GLOBAL = re.compile(rb"global(?<=\sglobal) +(\w+(?: *, *\w+)*) *(?:#|\r?\n)")
_GLOBAL_KEY = re.compile(rb"""globals\(\)\[["'](\w+)["']\] *=[^=]""")
_TRIGGERS = [  # One at a time, a literal is found many times as fast.
    re.compile(re.escape(text))
    for text in (b"globals()", b"locals()", b"vars()", b"exec(", b"modules[", b"global_enum")
] + [re.compile(rb"import(?:__|_module)\(__name__\)")]
_READERS = {"sorted", "list", "set", "tuple", "dict", "len", "eval", "__import__", "get_type_hints"}
_READERS |= {"format", "format_map", "getattr", "hasattr", "getmembers", "testmod", "dir"}
_LOADER = re.compile(r"(?i)lazy|deprecat\w*module")
# These set only the names that other code has chosen.
_COPY_NAMES = ("__setattr__", "__setstate__", "__copy__", "__deepcopy__")
_BASES = re.compile("base|parent|super")
_IMPORTERS = ("__import__", "import_module")
_WRITERS = ("update", "setdefault", "__setitem__", "__dict__")


class AttributeWrites:
    """Where attributes are set under computed names."""

    def __init__(self, source: bytes) -> None:
        calls = (m for m in _COMPUTED_SETATTR.finditer(source) if not _only_replaces(m, source))
        found = [(m.start(), m[1].decode()) for m in calls]
        found += ((m.start(), "self") for each in _WRITES_DICT for m in each.finditer(source))
        found.sort()
        lines = lines_at(source, (offset for offset, _ in found))
        self._writes = [(line, target) for line, (_, target) in zip(lines, found, strict=True)]
        self.targets = {target for _, target in found}

    def within(self, node: FunctionNode | ast.ClassDef, followed: Collection[int] = ()) -> set[str]:
        """The objects that get new names within a function or class, but for `followed` lines."""
        if not self._writes:
            return set()
        copying = (each for each in node.body if getattr(each, "name", None) in _COPY_NAMES)
        writes = self._inside(node).difference(*map(self._inside, copying))
        return {target for line, target in writes if line not in followed}

    def _inside(self, node: ast.stmt) -> set[tuple[int, str]]:
        start = bisect_left(self._writes, (node.lineno, ""))
        end = bisect_left(self._writes, ((node.end_lineno or node.lineno) + 1, ""))
        return set(self._writes[start:end])


def _only_replaces(call: re.Match[bytes], source: bytes) -> bool:
    """`for name in vars(cls): setattr(cls, name, ...)` makes no new name."""
    if not call[2]:
        return False
    before = source[max(0, call.start() - _LOOP_REACH) : call.start()]
    loops = re.findall(rb"(?m)^[ \t]*for \(?%b\b[\w, )]* in (.*)" % call[2], before)
    holder = re.escape(call[1])
    return bool(loops and re.search(rb"\b" + _OWN_NAMES % (holder, holder), loops[-1]))


def declared_global(source: bytes) -> Iterator[str]:
    for match in (*_GLOBAL.finditer(source), *_GLOBAL_KEY.finditer(source)):
        yield from match[1].decode().replace(",", " ").split()


def namespace_parameter(method: FunctionNode) -> str | None:
    """The last of a metaclass's `__new__(cls, name, bases, namespace)`."""
    given = (*method.args.posonlyargs, *method.args.args) if method.name == "__new__" else ()
    return given[3].arg if len(given) > 3 and _BASES.search(given[2].arg) else None


def namespace_writes(method: FunctionNode, table: str) -> Iterator[tuple[str | None, int]]:
    """Each key that the method stores in `table`, with its line. None for a computed one."""
    nodes = list(ast.walk(method))
    loops = (each for each in nodes if isinstance(each, ast.For))
    over_it = (each.target for each in loops if table in map(dotted, ast.walk(each.iter)))
    present = {dotted(leaf) for target in over_it for leaf in leaves(target)}
    for node in nodes:
        match node:
            case ast.Subscript(ast.Name(name), key, ast.Store()) if name == table:
                if dotted(key) not in present:
                    yield text_of(key), node.lineno


class LoopedWrite(NamedTuple):
    owner: str  # A dotted name, or "" for the module.
    names: list[str]
    line: int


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
            yield LoopedWrite(owner, keys.value, statement.lineno)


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
    return (node for each in simple for node in ast.walk(each) if isinstance(node, ast.Name))


def open_because(
    module: ast.Module,
    source: bytes,
    followed: Collection[int],
    whole: Callable[[FunctionNode], FunctionNode],
) -> Open | None:
    """Why the module may have names that no statement shows. `followed` lines are understood."""
    if any(map(_hands_to_a_loader, module.body)):
        return Open(Opening.OTHER, "the loader that it calls")
    triggers = sorted(match.start() for each in _TRIGGERS for match in each.finditer(source))
    lines = [line for line in lines_at(source, triggers) if line not in followed]
    if not lines:
        return None
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    pending: list[tuple[ast.AST, bool]] = [
        (statement, True)
        for statement in reversed(module.body)
        # A `__getattr__` that keeps what it served in `globals()` adds nothing to what it serves.
        if getattr(statement, "name", None) not in ("__getattr__", "__dir__")
    ]
    reasons: dict[tuple[str, str], None] = {}  # Many calls of one function are one way.
    while pending:
        node, at_top = pending.pop()
        if not _spans_any(node, lines):
            continue
        node = whole(node) if isinstance(node, FunctionNode) else node
        if reason := _reason(node, at_top):
            callee = functions.get(dotted(node.func)) if isinstance(node, ast.Call) else None
            if not (callee and _only_reads_arguments(whole(callee))):
                reasons[reason, last_name(getattr(node, "func", None)) or str(len(reasons))] = None
        at_top = at_top and not isinstance(node, SCOPES)
        pending += ((child, at_top) for child in ast.iter_child_nodes(node))
    return Open(Opening.OTHER, next(iter(reasons))[0], ways=len(reasons)) if reasons else None


def _hands_to_a_loader(node: ast.stmt) -> bool:
    """A function that says so gets the module's name, or any does in the place of the imports."""
    match node:
        case ast.Expr(ast.Call(callee, [ast.Name("__name__"), *_])):
            return bool(_LOADER.search(dotted(callee)))
    if not (isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING"):
        return False
    calls = (each.value for each in node.orelse if isinstance(each, ast.Expr))
    return any(dotted(part) == "__name__" for call in calls for part in ast.walk(call))


def _spans_any(node: ast.AST, lines: list[int]) -> bool:
    if not isinstance(node, ast.stmt):
        return True
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return bisect_left(lines, first) < bisect_left(lines, (node.end_lineno or first) + 1)


def _only_reads_arguments(function: FunctionNode) -> bool:
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    exposed = (each for node in ast.walk(function) for each in _exposed(node))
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
        case ast.Call(func=callee, args=arguments) if last_name(callee) not in _READERS:
            return [*arguments, *(keyword.value for keyword in node.keywords if keyword.arg)]
    return []


def _reason(node: ast.AST, at_top: bool) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id="exec"), args=[_]) if at_top:
            return "a call of exec"
        case ast.ClassDef(decorator_list=[first, *_]) if last_name(first) == "global_enum":
            return "a global enum"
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
