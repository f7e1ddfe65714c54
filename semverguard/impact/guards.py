"""Recognising the code that keeps a client working across releases."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Sequence

from semverguard.compare.outcomes import Status
from semverguard.impact.access import Access
from semverguard.impact.ledger import Guard, Issue
from semverguard.impact.values import Foreign, Probe, Symbol, TypeChecking, Value, is_of_library
from semverguard.model.api import Role
from semverguard.source.parsing.syntax import last_name, leaves
from semverguard.source.summarise.branches import tests_type_checking, truth_on

_COMPATIBILITY_ERRORS = (ImportError, AttributeError, TypeError, NameError)
# A result of another shape raises these, but so does much else: their handlers are no fallbacks.
_DATA_ERRORS = (ValueError, KeyError, IndexError)
_ASKS_FOR_A_VERSION = re.compile(r"version|get_distribution|^distribution$", re.IGNORECASE)
_INSPECTORS = ("signature", "getfullargspec", "getargspec", "dir", "vars", "iscoroutinefunction")
_CATCHERS = ("suppress", "raises", "assertRaises", "assertRaisesRegex")


def within(guard: Guard, test: Value, outcome: bool) -> Guard:
    """The guard over the code that runs where `test` comes out so."""
    if isinstance(test, Probe) and test.truth is not outcome:
        return guard._replace(is_avoided=True)
    if test == TypeChecking(not outcome):
        return guard._replace(is_for_typing=True)
    return guard


def presence(access: Access, holder: Value, name: str | None) -> Probe | None:
    """What `hasattr` tells, where it is asked of something that a release decides."""
    found = access.find(holder, name) if name and is_of_library(holder) else None
    if isinstance(found, Symbol):
        return None if found.new.member.role is Role.DECLARED else Probe(True)
    if isinstance(found, Issue) and found.status is not Status.UNRESOLVED:
        return Probe(False if found.status is Status.BREAK else None)
    # An instance's unknown attribute is more likely the client's own.
    return Probe() if isinstance(holder, Symbol) else None


def python_check(node: ast.Compare, left: Value) -> Probe | None:
    """A comparison of `sys.version_info`, as it comes out on this Python."""
    if not (isinstance(left, Foreign) and left.name.startswith("sys.version_info")):
        return None
    # The reader knows it by its full name, and the client may have imported it under another.
    named: ast.expr = ast.Name(left.name)
    if isinstance(node.left, ast.Subscript):
        named = ast.Subscript(named, node.left.slice)
    truth = truth_on(sys.version_info.minor, ast.Compare(named, node.ops, node.comparators))
    return None if truth is None else Probe(truth)


def type_check(node: ast.expr, value: Value) -> TypeChecking | None:
    """For a test that a type checker takes the other way, such as `not TYPE_CHECKING`."""
    test = ast.Name(value.name.rpartition(".")[2]) if isinstance(value, Foreign) else node
    if isinstance(value, Probe) or not tests_type_checking(test):
        return None
    truth = truth_on(sys.version_info.minor, test)
    return None if truth is None else TypeChecking(truth)


def tells_releases_apart(callee: Value, arguments: Sequence[Value]) -> bool:
    """Whether a call's result depends on the library's version, or on its shape."""
    if any(isinstance(value, Probe) and value.is_version for value in (callee, *arguments)):
        return True
    name = callee.name.rpartition(".")[2] if isinstance(callee, Foreign) else ""
    if name in _INSPECTORS:
        return any(isinstance(value, Symbol) for value in arguments)
    return bool(_ASKS_FOR_A_VERSION.search(name)) and any(map(is_of_library, arguments))


def names_a_version(text: str, packages: Iterable[str]) -> bool:
    """As `WERKZEUG_VERSION`, `is_numpy_2` and `version("numpy")` do."""
    text = text.lower().replace("-", "_")
    mentions = any(package.lower() in text for package in packages)
    return mentions and re.search(r"version|distribution|find_spec|\d$", text) is not None


def caught_by(types: ast.expr | None, body: Sequence[ast.stmt]) -> tuple[type[BaseException], ...]:
    """The errors that a handler takes for a difference between releases.

    `except Exception` around real work is there for other failures, and is no such guard.
    """
    nodes = types.elts if isinstance(types, ast.Tuple) else [types]
    classes = [getattr(builtins, last_name(node), None) if node else Exception for node in nodes]
    errors: tuple[type[BaseException], ...] = (*_COMPATIBILITY_ERRORS, *_DATA_ERRORS)
    caught = [c for c in classes if isinstance(c, type) and issubclass(c, errors)]
    if Exception in classes or BaseException in classes:
        works = any(isinstance(node, ast.Call) for each in body for node in ast.walk(each))
        caught += [ImportError] if works else [ImportError, AttributeError, NameError]
    return tuple(caught)


def is_fallback(handler: ast.ExceptHandler, body: Sequence[ast.stmt]) -> bool:
    """Whether the handler runs only for a release that lacks something."""
    caught = caught_by(handler.type, body)
    if handler.type is None or last_name(handler.type) in ("Exception", "BaseException"):
        return AttributeError in caught
    return any(issubclass(error, _COMPATIBILITY_ERRORS) for error in caught)


def caught_by_manager(item: ast.withitem, body: Sequence[ast.stmt]) -> list[type[BaseException]]:
    return [error for types in manager_types(item) for error in caught_by(types, body)]


def manager_types(item: ast.withitem) -> list[ast.expr]:
    call = item.context_expr
    return call.args if isinstance(call, ast.Call) and last_name(call.func) in _CATCHERS else []


def exception_names(types: Iterable[ast.expr | None]) -> tuple[str, ...]:
    return tuple(last_name(leaf) for each in types if each for leaf in leaves(each))
