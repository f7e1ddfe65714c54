"""What an opaque `__getattr__` holds a name against.

Its names cannot be listed. Yet a release that drops the prefix "MODE_" from it, or an entry from a
table that it consults, may lose some, and one that only rewrites the function loses none.
"""

import ast
from collections.abc import Iterator, Mapping

from semverguard.model.spelling import dotted
from semverguard.source.parsing.syntax import (
    FunctionNode,
    inner_blocks,
    last_name,
    leaves,
    statements,
    text_of,
)
from semverguard.source.summarise.literals import Hole, Known, evaluate
from semverguard.source.summarise.summary import Import, NameTests, Reference

Clue = str | Import | Reference
_LOOKUPS = ("get", "pop", "match", "fullmatch", "search")  # As in `table.get(name)`.
_AFFIX_METHODS = ("startswith", "endswith", "removeprefix", "removesuffix")


def imports_in(statement: ast.stmt) -> Iterator[tuple[str, Import]]:
    """The names that a statement binds by importing."""
    match statement:
        case ast.ImportFrom(module=module, names=aliases, level=level):
            for alias in aliases:
                yield alias.asname or alias.name, Import("." * level + (module or ""), alias.name)
        case ast.Import(names=aliases):
            for alias in aliases:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, Import(alias.name if alias.asname else top)


def reference_to(path: str, imports: Mapping[str, Import]) -> Import | Reference:
    """What a dotted name means in a function that has these imports of its own."""
    head, dot, rest = path.partition(".")
    source = imports.get(head)
    if source is None or not dot:
        return source or Reference(path)
    separator = "" if source.module.endswith(".") or not source.name else "."
    module, _, last = f"{source.module}{separator}{source.name or ''}.{rest}".rpartition(".")
    return Import(module, last)


def name_tests(node: FunctionNode, parameter: str, constants: Mapping[str, Known]) -> NameTests:
    body = statements(node.body)
    reader = _Reader(parameter, constants)
    for statement in sorted(body, key=lambda each: each.lineno):
        reader.note_bindings(statement)
    tests = NameTests(takes_any=reader.takes_any(node.body))
    for statement in body:
        if isinstance(statement, ast.Raise | ast.Expr):
            continue  # They word an error or a warning.
        is_guard = isinstance(statement, ast.If) and _only_raises(_branches(statement)[0])
        for part in ast.iter_child_nodes(statement):
            if isinstance(part, ast.expr):
                (tests.refused if is_guard else tests.admitted).extend(reader.clues(part))
    tests.helpers = list(reader.helpers.values())
    tests.ways = max(len(reader.holders), int(tests.takes_any))
    return tests


def factory_tests(call: ast.Call, constants: Mapping[str, Known]) -> NameTests:
    """For `__getattr__ = serve(__name__, TABLE)`."""
    reader = _Reader("", constants)
    return NameTests(list(reader.tables_given(call)), helpers=[Reference(dotted(call.func))])


class _Reader:
    def __init__(self, parameter: str, constants: Mapping[str, Known]) -> None:
        self._constants = constants
        self._names = {parameter}  # The variables that hold the name, or a respelling of it.
        self._values: dict[str, ast.expr] = {}  # Of the others. A loop's holds all its items.
        self._imports: dict[str, Import] = {}
        self._caches: set[str] = set()
        self.helpers: dict[str, Import | Reference] = {}
        self.holders: set[str] = set()  # The instance's attributes that are asked for the name.

    def note_bindings(self, statement: ast.stmt) -> None:
        self._imports.update(imports_in(statement))
        match statement:
            case ast.Assign([target, *_], value) | ast.For(target, value):
                if isinstance(target, ast.Subscript):
                    self._caches.add(dotted(target.value))
                variables = [leaf.id for leaf in leaves(target) if isinstance(leaf, ast.Name)]
                if self._is_name(value):
                    self._names.update(variables)
                else:
                    self._values |= dict.fromkeys(variables, value)

    def takes_any(self, block: list[ast.stmt]) -> bool:
        """Whether a name that has none of the words can get to a `return`."""
        for statement in block:
            if isinstance(statement, ast.Raise):
                return False
            if isinstance(statement, ast.Return):
                return not _asks_python(statement.value)
            blocks = inner_blocks(statement)
            if isinstance(statement, ast.If) and self._has_words(statement.test):
                blocks = [_branches(statement)[1]]
                if _only_raises(blocks[0]):
                    return False
            if any(map(self.takes_any, blocks)):
                return True
        return False

    def clues(self, root: ast.expr) -> Iterator[Clue]:
        for node in ast.walk(root):
            match node:
                case ast.Compare(left, _, [right]) if self._is_name(left):
                    yield from self._spelled_by(right)
                case ast.Call(ast.Attribute(name, method), [affix, *_]) if (
                    method in _AFFIX_METHODS and self._is_name(name)
                ):
                    yield from self._spelled_by(affix)
                case ast.Call(ast.Attribute(ast.Name("re")), [pattern, name, *_]) if self._is_name(
                    name
                ):
                    yield from self._spelled_by(pattern)
                case ast.Subscript(holder, name, ast.Load()) | ast.Call(
                    ast.Name("getattr" | "hasattr"), [holder, name, *_]
                ) if self._is_name(name):
                    yield from self._held_by(holder)
                case ast.Call(ast.Attribute(holder, method), [name, *_]) if (
                    method in _LOOKUPS and self._is_name(name)
                ):
                    yield from self._held_by(holder)
                case ast.Call(callee, arguments) if any(map(self._is_name, arguments)):
                    self.helpers[dotted(callee)] = reference_to(dotted(callee), self._imports)
                    yield from self.tables_given(node)

    def tables_given(self, call: ast.Call) -> Iterator[Clue]:
        for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
            if not (text_of(argument) or self._is_name(argument)):
                yield from self._spelled_by(argument)

    def _held_by(self, holder: ast.expr) -> Iterator[Clue]:
        if dotted(holder) in self._caches:
            return
        for clue in self._spelled_by(holder):
            if isinstance(clue, Reference) and clue.name.startswith("self."):
                self.holders.add(clue.name)
            yield clue

    def _has_words(self, test: ast.expr) -> bool:
        words = (clue for clue in self.clues(test) if isinstance(clue, str))
        return any(not word.startswith("_") for word in words)

    def _spelled_by(self, root: ast.expr) -> Iterator[Clue]:
        """The strings in a value, and the objects that it is made from."""
        pending: list[object] = [root]
        seen = set(self._names)
        for item in pending:  # The list is its own queue.
            match item:
                case str():
                    yield item
                case Hole(node):
                    pending.append(node)
                case dict():  # What a name leads to says nothing of which names there are.
                    pending += (key if isinstance(key, str) else (key, item[key]) for key in item)
                case list() | tuple():
                    pending += item
                case set() | frozenset():
                    pending += sorted(item, key=str)
                case ast.expr() if known := evaluate(item, self._constants.get):
                    pending.append(known.value)
                case ast.expr() if path := dotted(item):
                    head = path.partition(".")[0]
                    if head in self._values and head not in seen:
                        seen.add(head)
                        pending.append(self._values[head])
                    elif head not in seen:
                        path = path.removesuffix(".__members__").removesuffix(".__dict__")
                        yield reference_to(path, self._imports)
                case ast.Call(callee, arguments):  # `dir(module)` or `table.keys()`
                    parts = [*arguments, getattr(callee, "value", None)]
                    pending += (part for part in parts if part and not text_of(part))

    def _is_name(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(variable):
                return variable in self._names
            case ast.Subscript(inner) | ast.FormattedValue(inner):
                return self._is_name(inner)
            case ast.Call(ast.Attribute(inner)) | ast.Call(ast.Name(), [inner]):
                return self._is_name(inner)
            case ast.JoinedStr(parts):
                return any(map(self._is_name, parts))
            case ast.BinOp(left, _, right):
                return self._is_name(left) or self._is_name(right)
        return False


def _branches(statement: ast.If) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The block for the names that its test singles out, and the one for all others."""
    test = statement.test
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        is_negated = any(map(_is_negated, test.values))  # `not name.startswith("A") or ...`
    else:
        is_negated = all(map(_is_negated, getattr(test, "values", [test])))
    return (statement.orelse, statement.body) if is_negated else (statement.body, statement.orelse)


def _is_negated(test: ast.expr) -> bool:
    match test:
        case ast.UnaryOp(ast.Not()) | ast.Compare(_, [ast.NotIn() | ast.NotEq() | ast.Is()]):
            return True
    return False


def _only_raises(block: list[ast.stmt]) -> bool:
    returns = any(isinstance(each, ast.Return) for each in statements(block))
    return bool(block) and isinstance(block[-1], ast.Raise) and not returns


def _asks_python(value: ast.expr | None) -> bool:
    """`super().__getattr__(name)` serves only what the class would have without this one."""
    match value:
        case ast.Call(callee, [*_, ast.Name()]):
            return last_name(callee) in ("__getattr__", "__getattribute__")
    return False
