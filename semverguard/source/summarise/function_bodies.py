"""What a function's body shows plainly: that it raises, what it returns, and what it hands on."""

import ast
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from semverguard.model.api import CONSTRUCTOR, Relay, Result
from semverguard.model.spelling import dotted
from semverguard.model.types import head
from semverguard.source.conventions import LEFT_TO_SUBCLASSES, MARKS_ABSTRACT, REFUSAL_ERRORS
from semverguard.source.parsing.search import Search
from semverguard.source.parsing.syntax import (
    FunctionNode,
    last_name,
    leaves,
    statements,
    targets_of,
    text_of,
    uncast,
    walk,
)
from semverguard.source.summarise.deprecation import notice_in, wording_of
from semverguard.source.summarise.imports import bound_by
from semverguard.source.summarise.parameter_uses import (
    keys_read,
    note_old_parameters,
    only_keys,
    stars_read,
)
from semverguard.source.summarise.summary import SUPER, Class, Function

_BY_KEY = ("pop", "get", "setdefault")
_NEVER_RELAY = {ast.Attribute, ast.Constant, ast.arg, ast.keyword}  # Most nodes are of these.
_SIMPLE: set[type] = {ast.If, ast.Expr, ast.Assign, ast.AnnAssign, ast.Return}
_BINDING: set[type] = {ast.Assign, ast.AnnAssign, ast.For, ast.With}
_STRAIGHT: set[type] = {ast.Expr, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom, ast.Pass}


def note_body(function: Function, node: FunctionNode, body: list[ast.stmt], search: Search) -> None:
    """`body` holds every statement of the function's scope."""
    for statement in node.body:
        value = getattr(statement, "value", None)
        if isinstance(statement, ast.Raise) and statement.exc:
            function.raises = last_name(getattr(statement.exc, "func", statement.exc))
        elif type(statement) in (ast.Expr, ast.Return) and isinstance(value, ast.Call):
            function.opens_with = function.opens_with or callee_of(value) or None
        if type(statement) not in _STRAIGHT:
            break
    of_kind: dict[type, list[Any]] = defaultdict(list)
    for statement in body:
        of_kind[type(statement)].append(statement)
    returns = [each.value for each in of_kind[ast.Return]]
    function.may_return = bool(returns) or not (
        of_kind[ast.Raise] or any(map(_fails, of_kind[ast.Assert]))
    )
    if returns and type(returns[0]) is ast.Tuple:
        lengths = set(map(_length, returns))
        function.tuple_length = lengths.pop() if len(lengths) == 1 else None
    if node.returns:
        _note_result(function, returns, of_kind)
    elif any(type(each) in (ast.Name, ast.Attribute) for each in returns):
        _note_returned_name(function, returns, body)
    if node.name == CONSTRUCTOR:
        function.makers = _makers(body, lambda name: name.startswith("self."))
    if imports := of_kind[ast.Import] + of_kind[ast.ImportFrom]:
        function.imports = dict(bound_by(each, alias) for each in imports for alias in each.names)
    if of_kind[ast.Raise]:
        function.raised = _raised(of_kind[ast.Raise], of_kind[ast.If], of_kind[ast.Try])
    if of_kind[ast.Expr] and function.deprecation is None:
        function.notices = notice_in(node.body)
    given = node.args
    if given.defaults or given.kwonlyargs or given.kwarg or given.vararg:
        note_old_parameters(function, node)
    names_none = len(given.posonlyargs) + len(given.args) < 2 and not given.kwonlyargs
    if given.vararg and given.kwarg and names_none and not function.forwards_to:
        function.reads = stars_read(node)
    elif given.kwarg:
        function.reads = keys_read(node, given.kwarg.arg, search)
    if node.args.kwarg and node.name == "__init__":
        function.swallows_errors = any(map(_swallows_errors, body))
    if node.args.kwarg and not function.forwards_to:
        function.relay = _relay(node, node.args.kwarg.arg, body, search)
        function.only_keys = only_keys(node, node.args.kwarg.arg) if function.reads else None


def _note_result(
    function: Function, returns: list[ast.expr | None], of_kind: dict[type, list[Any]]
) -> None:
    gists = set(map(_gist, returns))
    if any(type(each.value) in (ast.Yield, ast.YieldFrom) for each in of_kind[ast.Expr]):
        gists, function.result = {"yield"}, Result.GENERATOR
    elif gists <= {"None"}:
        if not returns and (function.is_empty or not function.may_return):
            return  # It only declares the function.
        gists, function.result = {"None"}, Result.NOTHING
    elif all(type(each) is ast.GeneratorExp for each in returns):
        function.result = Result.GENERATOR
    elif any(_is_value(each, function) for each in returns):
        function.result = Result.VALUE
    # `return found` is another result once `found` is made in another way.
    for statement in (*of_kind[ast.Assign], *of_kind[ast.AnnAssign]):
        target = statement.targets[0] if type(statement) is ast.Assign else statement.target
        if type(target) is ast.Name and target.id in gists:
            value = uncast(statement.value)
            gists.add(f"={last_name(getattr(value, 'func', None))}{type(value).__name__}")
    function.returned = _checksum(sorted(gists))


def _note_returned_name(
    function: Function, returns: list[ast.expr | None], body: list[ast.stmt]
) -> None:
    names = {dotted(each) for each in returns if not _is_none(each)}
    if len(names) == 1 and "" not in names:
        function.makers = _makers(body, names.__contains__)
        [function.returned_name] = names


def _makers(body: list[ast.stmt], wanted: Callable[[str], bool]) -> dict[str, str] | None:
    """The one callee that makes each variable, as in `cursor = Cursor()`. None holds a place."""
    found: dict[str, str] = {}
    for name, value in _bindings(body):
        if wanted(name) and not _is_none(value):
            callee = dotted(value.func) if isinstance(value, ast.Call) else ""
            found[name] = callee if found.get(name, callee) == callee else ""
    return found or None


def _bindings(body: list[ast.stmt]) -> Iterator[tuple[str, ast.expr | None]]:
    """Each variable with its value. One that a loop, `with` or unpacking binds has itself."""
    for statement in (each for each in body if type(each) in _BINDING):
        for target in targets_of(statement):
            if isinstance(statement, ast.Assign | ast.AnnAssign) and dotted(target):
                yield dotted(target), uncast(statement.value)
            else:
                yield from ((dotted(leaf), leaf) for leaf in leaves(target))


def _is_none(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value is None)


def _is_value(node: ast.expr | None, function: Function) -> bool:
    """Another function may give None whatever this one's annotation says, but a class does not."""
    if isinstance(node, ast.Call):
        return bool(function.signature and last_name(node.func) == head(function.signature.returns))
    if isinstance(node, ast.Constant):
        return node.value is not None
    return node is not None and not isinstance(node, ast.Await)


def _raised(
    raises: list[ast.Raise], branches: list[ast.If], tries: list[ast.Try]
) -> tuple[tuple[int, str], ...]:
    """A `raise` is known again by its message or, where it has none, by what leads to it."""
    guards: dict[ast.stmt, ast.expr | None] = {each.body[-1]: each.test for each in branches}
    guards.update((each.body[-1], each.type) for tried in tries for each in tried.handlers)
    handled = {each for tried in tries if tried.handlers for each in statements(tried.body)}
    found = []
    for statement in raises:
        error = statement.exc
        arguments = error.args if isinstance(error, ast.Call) else []
        cls = dotted(error.func if isinstance(error, ast.Call) else error)
        if cls and statement not in handled:
            message = "".join(map(wording_of, arguments))
            parts = filter(None, (guards.get(statement), *arguments))
            key = message or list(map(ast.dump, parts))
            found.append((_checksum(key), cls))
    return tuple(found)


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())


def callee_of(call: ast.Call) -> str:
    match call.func:
        case ast.Attribute(ast.Call(ast.Name("super")), name):
            return f"{SUPER}.{name}"
    return dotted(call.func)


def _fails(statement: ast.stmt) -> bool:
    if type(statement) is ast.Assert:
        return isinstance(statement.test, ast.Constant) and not statement.test.value
    return type(statement) is ast.Raise


def _swallows_errors(statement: ast.stmt) -> bool:
    """Whether it tries the base's constructor, and goes on where that refuses its arguments."""
    if not isinstance(statement, ast.Try):
        return False
    calls = (each for tried in statement.body for each in walk(tried))
    return any(last_name(each) == "__init__" for each in calls) and any(
        (not handler.type or not REFUSAL_ERRORS.isdisjoint(map(last_name, leaves(handler.type))))
        and not any(map(_fails, statements(handler.body)))
        for handler in statement.handlers
    )


def _gist(node: ast.expr | None) -> str:
    """What is returned, without what a tidying would change. Only its outermost parts count."""
    match node := uncast(node):
        case None:
            return "None"
        case ast.Call(callee):
            return last_name(callee)
        case ast.Constant(value):
            return hex(value) if type(value) is int else repr(value)  # Huge ones have no `repr`.
    if name := dotted(node):
        return name
    parts = (last_name(part) or type(part).__name__ for part in ast.iter_child_nodes(node))
    return " ".join((type(node).__name__, *parts))


def _length(node: ast.expr | None) -> int | None:
    """A tuple of three or more words is a list of choices, which nobody unpacks."""
    if not isinstance(node, ast.Tuple) or any(type(item) is ast.Starred for item in node.elts):
        return None
    return None if node.elts[2:] and all(map(text_of, node.elts)) else len(node.elts)


def _relay(node: FunctionNode, options: str, body: list[ast.stmt], search: Search) -> Relay | None:
    """None if the keywords are used in any way but by a literal key, or for that one call."""
    plain = {each for each in body if type(each) in _SIMPLE}
    calls, handled, uses, is_plain = [], [], 0, False
    for inner in search.nodes(node, options):
        if type(inner) in _NEVER_RELAY:
            continue
        match inner:
            case ast.Name(name):
                if name == options and not is_plain:
                    return None  # As in a loop's heading or a nested function.
                uses += name == options
            case ast.stmt() | ast.ExceptHandler() | ast.match_case():
                is_plain = inner in plain
            case ast.Call(ast.Attribute(ast.Name(name), method), [key, *_]) if (
                name == options and method in _BY_KEY
            ):
                handled.append(text_of(key))
            case ast.Call(_, _, [*_, ast.keyword(None, ast.Name(name))]) if name == options:
                calls.append(inner)
            case ast.Subscript(ast.Name(name), key) | ast.Compare(key, _, [ast.Name(name)]) if (
                name == options
            ):
                handled.append(text_of(key))
    if len(calls) != 1 or uses != len(handled) + 1 or None in handled:
        return None
    [call] = calls
    keywords = [keyword.arg for keyword in call.keywords[:-1]]
    stars = [dotted(each.value) for each in call.args if isinstance(each, ast.Starred)]
    has_rest = bool(stars) and isinstance(call.args[-1], ast.Starred)
    if None in keywords or stars != [rest.arg for rest in [node.args.vararg] if rest and has_rest]:
        return None
    given, keys = (tuple(dict.fromkeys(filter(None, names))) for names in (keywords, handled))
    return Relay(callee_of(call), len(call.args) - has_rest, given, keys, has_rest)


def is_hook(function: Function) -> bool:
    is_abstract = any(MARKS_ABSTRACT in each.callee for each in function.decorators)
    return is_abstract or (function.raises or "").startswith(LEFT_TO_SUBCLASSES)


def note_hook_calls(node: ast.ClassDef, summary: Class, search: Search) -> None:
    """What the class passes to the methods that its subclasses must supply."""
    hooks = {
        name: function
        for name, definitions in summary.names.items()
        if isinstance(function := definitions[-1].value, Function) and is_hook(function)
        if function.signature and any(p.default for p in function.signature.parameters)
    }
    for inner in search.nodes(node, *(f"{name}(" for name in hooks)):
        match inner:
            case ast.Call(ast.Attribute(ast.Name("self" | "cls"), name), given, keywords) if (
                name in hooks
            ):
                count, known = hooks[name].passed or (0, ())
                words = tuple(keyword.arg for keyword in keywords if keyword.arg)
                plain = sum(not isinstance(each, ast.Starred) for each in given)
                hooks[name].passed = max(count, plain), tuple(sorted({*known, *words}))
