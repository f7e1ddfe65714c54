"""What the handlers of a tried import are for."""

import ast
from collections.abc import Iterator

from semverguard.model.stdlib import is_stdlib

_Try = ast.Try | ast.TryStar


def standard_rescue(node: _Try) -> ast.ExceptHandler | None:
    """One that takes from the standard library what was first sought elsewhere. It always works."""
    is_own = any(getattr(statement, "level", 0) for statement in node.body)
    if is_own or node.orelse or len(node.handlers) != 1:
        return None
    sought, found = _imported(node.body), _imported(node.handlers[0].body)
    is_standard = found and all(found.values()) and not all(sought.values())
    return node.handlers[0] if is_standard and sought.keys() == found.keys() else None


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
