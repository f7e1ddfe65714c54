"""The imports that run when a module is imported, and what their handlers are for."""

import ast
from collections.abc import Container, Iterator

from msgspec.structs import replace

from semverguard.model.spelling import dotted
from semverguard.model.stdlib import BUILT_IN, MINORS, is_stdlib
from semverguard.source.conventions import EXITS
from semverguard.source.parsing.syntax import inner_blocks, last_name, walk
from semverguard.source.summarise.branches import tests_type_checking, truth_on
from semverguard.source.summarise.summary import Import, ImportStatement

_Try = ast.Try | ast.TryStar
_PYTHON_2_NAMES = {"basestring", "unicode", "unichr", "long", "xrange", "raw_input", "buffer"}
_PYTHON_2_NAMES |= {"cmp", "file", "execfile", "intern", "reduce", "reload", "StandardError"}


def bound_by(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> tuple[str, Import]:
    """The name that one part of an import statement binds, and what it binds it to."""
    name = alias.asname or alias.name.partition(".")[0]
    explicit = alias.asname == alias.name
    if isinstance(node, ast.Import):
        return name, Import(alias.name if alias.asname else name, None, explicit)
    return name, Import("." * node.level + (node.module or ""), alias.name, explicit)


def imports_run_by(
    block: list[ast.stmt],
    is_guarded: bool = False,
    is_demanded: bool = False,
    minors: tuple[int, ...] = (),
) -> Iterator[ImportStatement]:
    for node in block:
        if isinstance(node, ast.Import):
            yield from (
                ImportStatement(each.name, None, node.lineno, is_guarded, is_demanded, minors)
                for each in node.names
            )
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            names = (None if each.name == "*" else each.name for each in node.names)
            yield from (
                ImportStatement(module, name, node.lineno, is_guarded, is_demanded, minors)
                for name in names
            )
        elif isinstance(node, ast.Try) and node.handlers and all(map(_gives_up, node.handlers)):
            yield from imports_run_by(node.body, is_guarded, True, minors)
        elif isinstance(node, ast.Try) and not is_guarded and _only_falls_back(node):
            tried = list(imports_run_by(node.body, True))
            instead_of = tuple((each.module, each.name) for each in tried)
            yield from tried
            for each in imports_run_by(node.handlers[0].body, True):
                yield replace(each, instead_of=instead_of)
        elif isinstance(node, ast.If) and tests_type_checking(node.test):
            yield from imports_run_by(
                node.body if isinstance(node.test, ast.UnaryOp) else node.orelse, True
            )
        elif isinstance(node, ast.If) and (minors or not is_guarded) and _tests_version(node.test):
            truths = {minor: truth_on(minor, node.test) for minor in minors or MINORS}
            for inner, outcome in ((node.body, True), (node.orelse, False)):
                running = tuple(minor for minor, truth in truths.items() if truth is outcome)
                yield from imports_run_by(inner, True, False, running)
        else:
            for inner in inner_blocks(node):
                yield from imports_run_by(inner, True)


def _only_falls_back(node: ast.Try) -> bool:
    """`try: import tomllib`, `except ImportError: import tomli as tomllib`."""
    if len(node.handlers) != 1 or node.orelse or node.finalbody:
        return False
    both = (*node.body, *node.handlers[0].body)
    return all(isinstance(each, ast.Import | ast.ImportFrom) for each in both)


def _tests_version(test: ast.expr) -> bool:
    return any(last_name(each) == "version_info" for each in walk(test))


def _gives_up(handler: ast.ExceptHandler) -> bool:
    calls = (node.value for node in handler.body if isinstance(node, ast.Expr))
    exits = any(isinstance(call, ast.Call) and last_name(call.func) in EXITS for call in calls)
    return exits or any(isinstance(node, ast.Raise) for node in handler.body)


def standard_library_handler(node: _Try) -> ast.ExceptHandler | None:
    """One that takes from the standard library what was first sought elsewhere. It always works."""
    is_own = any(getattr(statement, "level", 0) for statement in node.body)
    if is_own or node.orelse or len(node.handlers) != 1:
        return None
    sought, found = _imported(node.body), _imported(node.handlers[0].body)
    is_standard = found and all(found.values()) and not all(sought.values())
    return node.handlers[0] if is_standard and sought.keys() == found.keys() else None


def block_for_python_3(node: _Try, bound: Container[str]) -> list[ast.stmt] | None:
    """What runs on Python 3, where a `try` asks whether a built-in name exists."""
    if [dotted(handler.type) for handler in node.handlers] != ["NameError"]:
        return None
    first = node.body[0]
    value = first.value if isinstance(first, ast.Expr | ast.Assign) else None
    nodes = ast.walk(value) if value else ()
    asked = {each.id for each in nodes if isinstance(each, ast.Name) and each.id not in bound}
    if not asked.isdisjoint(_PYTHON_2_NAMES):
        return node.handlers[0].body
    is_there = len(node.body) == 1 and asked and asked <= BUILT_IN
    return node.body + node.orelse if is_there else None


def failure_flags(node: _Try, handler: ast.ExceptHandler) -> Iterator[str]:
    """Names for the error, or for a constant. Nobody relies on one that only a failure binds."""
    if (imported := _imported(node.body)) and "*" not in imported:
        for statement in handler.body:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Constant() | ast.Name(handler.name)):
                    yield name


def _imported(block: list[ast.stmt]) -> dict[str, bool]:
    """Each name, and whether it is the standard library's."""
    names: dict[str, bool] = {}
    for statement in block:
        match statement:
            case ast.Import(aliases):
                names |= {each.asname or each.name: is_stdlib(f"{each.name}.") for each in aliases}
            case ast.ImportFrom(module, aliases, level):
                is_standard = not level and is_stdlib(f"{module}.")
                names |= {each.asname or each.name: is_standard for each in aliases}
    return names
