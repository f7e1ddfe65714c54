"""Classes that are made by a call of `namedtuple`, `TypedDict` or a metaclass."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from semverguard.model.spelling import dotted
from semverguard.source.conventions import ANNOTATED_SPECIFIER, METACLASS_NAME
from semverguard.source.parsing.syntax import last_name, text_of
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Hole, as_constant
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Declared,
    Definition,
    Opaque,
    Reference,
    Value,
)

_TUPLES = ("namedtuple", "NamedTuple")
_QUALIFIERS = ("ClassVar", "InitVar", "KW_ONLY", "Required", "NotRequired", "TypeAlias", "Final")
_WRAPPERS = ("Annotated", "ReadOnly")  # A qualifier may stand inside them.
NAMED_TUPLE_BASE = "<named tuple>"  # No dotted name stands for what `namedtuple` derives from.


def class_from_call(node: ast.Call, expressions: Expressions, order: Iterator[int]) -> Class | None:
    if len(node.args) > 2:
        return _made_by_metaclass(node, expressions, order)
    maker = last_name(node.func).lstrip("_")
    entries = listed_fields(node, expressions) if maker in (*_TUPLES, "TypedDict") else None
    if entries is None:
        return None
    names = {
        name: [declared_field(note, expressions, next(order), node.lineno)]
        for name, (note, *_) in entries.items()
    }
    options = {keyword.arg: keyword.value for keyword in node.keywords}
    if maker == "TypedDict":
        keywords = {"total": expressions.value(options["total"])} if "total" in options else {}
        return Class(names, (dotted(node.func),), keywords=keywords)
    made = Class(names, (NAMED_TUPLE_BASE,))
    if "defaults" in options:
        set_defaults(made, options["defaults"], expressions)
    for (definition,) in names.values():
        definition.qualifier = "field"
    return made


def listed_fields(call: ast.Call, expressions: Expressions) -> dict[str, list[Any]] | None:
    """The names in a call's second argument, each with what follows it, or else with None.

    They may be written `"a b"`, `["a", "b"]`, `[("a", int), ("b", int, 0)]` or `{"a": int}`.
    """
    keywords = (each.value for each in call.keywords if each.arg in ("field_names", "names"))
    given = [*call.args[1:], *keywords]
    known = expressions.known(given[0]) if given and len(call.args) < 3 else None
    listed = known.value if known else None
    if isinstance(listed, str):
        listed = listed.replace(",", " ").split()
    if isinstance(listed, dict):
        listed = list(listed.items())
    if not isinstance(listed, list | tuple):
        return None
    rows = [(item, None) if isinstance(item, str) else item for item in listed]
    if all(isinstance(row, list | tuple) and row[1:] and isinstance(row[0], str) for row in rows):
        return {name: rest for name, *rest in rows}
    return None


def declared_field(note: Any, expressions: Expressions, at: int, line: int) -> Definition:
    """As if it were annotated with `note`, which `listed_fields` gave."""
    definition = Definition(Declared(), at, line)
    if isinstance(note, Hole | str):
        annotation = note.node if isinstance(note, Hole) else ast.Constant(note)
        definition.annotation = expressions.speller.spell(annotation)
        definition.qualifier = qualifier_of(annotation, expressions.speller.real_name)
    return definition


def set_defaults(record: Class, node: ast.expr, expressions: Expressions) -> None:
    """Give the last fields of a named tuple their defaults."""
    match node:
        case ast.BinOp(ast.Tuple([item]), ast.Mult(), ast.Call(ast.Name("len"))):
            node = ast.Tuple([item] * len(record.names))
    defaults = expressions.known(node) if record.bases == (NAMED_TUPLE_BASE,) else None
    values = defaults.value if defaults and isinstance(defaults.value, list | tuple) else ()
    for definitions, default in zip(reversed(record.names.values()), values[::-1], strict=False):
        definitions[0].value = listed_value(default)


def _made_by_metaclass(
    node: ast.Call, expressions: Expressions, order: Iterator[int]
) -> Class | None:
    metaclass = dotted(node.func)
    if metaclass != "type" and not METACLASS_NAME.search(last_name(node.func)):
        return None
    match node.args:
        case [_, ast.Tuple(bases), ast.Dict(keys, values)] if all(
            words := list(map(text_of, keys))
        ):
            names = {
                word: [Definition(expressions.value(value), next(order), value.lineno)]
                for word, value in zip(filter(None, words), values, strict=True)
            }
            made = Class(names, tuple(map(dotted, bases)))
        case [_, ast.Tuple(bases), space] if model := _copied_class(space):
            made = Class({}, (model, *map(dotted, bases)))
        case _:
            return None
    made.keywords = {} if metaclass == "type" else {"metaclass": Reference(metaclass)}
    return made


def _copied_class(space: ast.expr) -> str:
    """The class in `dict(Model.__dict__)` or `vars(Model).copy()`."""
    match space:
        case ast.Call(ast.Name("dict"), [inner]) | ast.Call(ast.Attribute(inner, "copy")):
            return _copied_class(inner)
        case ast.Attribute(cls, "__dict__") | ast.Call(ast.Name("vars"), [cls]):
            return dotted(cls)
    return ""


def qualifier_of(annotation: ast.expr, real_name: Callable[[str], str | None]) -> str | None:
    """The word with which an annotation says how its name is used."""
    if isinstance(annotation, ast.Constant):
        heads = [each.rpartition(".")[2].strip() for each in str(annotation.value).split("[")]
    else:
        heads = list(_heads(annotation))
    words = (real_name(head) or head for head in heads)
    word = next((word for word in words if word not in _WRAPPERS), None)
    return word if word in _QUALIFIERS else None


def _heads(annotation: ast.expr) -> Iterator[str]:
    """`Annotated[Final[int], 1]` gives Annotated, Final and int."""
    while isinstance(annotation, ast.Subscript):
        yield last_name(annotation.value)
        inner = annotation.slice
        annotation = inner.elts[0] if isinstance(inner, ast.Tuple) and inner.elts else inner
    yield last_name(annotation)


def specifier_in(annotation: ast.expr, expressions: Expressions) -> Call | None:
    """The options of the field specifiers in an `Annotated`, as one call."""
    real_name = expressions.real_name
    match annotation:
        case ast.Subscript(generic, ast.Tuple([_, *notes])) if real_name(generic) == "Annotated":
            options: dict[str, Value] = {}
            for note in notes:
                if isinstance(note, ast.Call) and real_name(note.func).endswith(
                    ANNOTATED_SPECIFIER
                ):
                    options |= expressions.call(note).options
            return Call(ANNOTATED_SPECIFIER, keywords=options) if options else None
    return None


def as_table_call(node: ast.expr) -> ast.expr:
    """`{**a, "k": v}` and `a | b` as calls, of which a summary keeps every part."""
    match node:
        case ast.BinOp(left, ast.BitOr(), right):
            spread, keywords = [left, right], []
        case ast.Dict(keys, values):
            pairs = list(zip(keys, values, strict=True))
            spread = [value for key, value in pairs if key is None]
            keywords = [ast.keyword(text_of(key), value) for key, value in pairs if text_of(key)]
        case _:
            return node
    call = ast.Call(ast.Name("<table>"), list(map(as_table_call, spread)), keywords)
    return ast.copy_location(call, node)


def listed_value(entry: Any) -> Value:
    return Opaque() if isinstance(entry, Hole) else as_constant(entry)
