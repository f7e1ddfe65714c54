"""What the handlers of a tried import, or of a tried name, are for."""

import ast
from collections.abc import Container, Iterator

from semverguard.model.spelling import dotted
from semverguard.model.stdlib import BUILT_IN, is_stdlib

_Try = ast.Try | ast.TryStar
_PYTHON_2_NAMES = {"basestring", "unicode", "unichr", "long", "xrange", "raw_input", "buffer"}
_PYTHON_2_NAMES |= {"cmp", "file", "execfile", "intern", "reduce", "reload", "StandardError"}


def standard_rescue(node: _Try) -> ast.ExceptHandler | None:
    """One that takes from the standard library what was first sought elsewhere. It always works."""
    is_own = any(getattr(statement, "level", 0) for statement in node.body)
    if is_own or node.orelse or len(node.handlers) != 1:
        return None
    sought, found = _imported(node.body), _imported(node.handlers[0].body)
    is_standard = found and all(found.values()) and not all(sought.values())
    return node.handlers[0] if is_standard and sought.keys() == found.keys() else None


def certain_way(node: _Try, bound: Container[str]) -> list[ast.stmt] | None:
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


def noted_failure(node: _Try, handler: ast.ExceptHandler) -> Iterator[str]:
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
