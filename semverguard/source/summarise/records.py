"""Classes that are made by a call of `namedtuple`, `Enum`, `TypedDict` or a metaclass."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from semverguard.model.spelling import dotted
from semverguard.source.conventions import FIELD_SPECIFIERS, METACLASS_NAME
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Hole, Known, as_constant
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Declared,
    Definition,
    Opaque,
    Reference,
    Value,
)
from semverguard.source.summarise.syntax import last_name, text_of

_ENUMS = ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")
_TUPLES = ("namedtuple", "NamedTuple")
_QUALIFIERS = ("ClassVar", "InitVar", "KW_ONLY", "Required", "NotRequired", "TypeAlias", "Final")
_WRAPPERS = ("Annotated", "ReadOnly")  # A qualifier may stand inside them.
MODEL_OPTIONS = "model_config"
NAMED_TUPLE_BASE = "<named tuple>"  # No dotted name stands for what `namedtuple` derives from.


def class_from_call(node: ast.expr, expressions: Expressions, order: Iterator[int]) -> Class | None:
    if not isinstance(node, ast.Call):
        return None
    if len(node.args) > 2:
        return _made_by_metaclass(node, expressions, order)
    maker = last_name(node.func).lstrip("_")
    if maker not in (*_ENUMS, *_TUPLES, "TypedDict", "make_dataclass"):
        return None
    options = {keyword.arg: keyword.value for keyword in node.keywords}
    listed = next(iter(node.args[1:]), None) or options.get("field_names") or options.get("names")
    known = expressions.known(listed) if listed else None
    entries = _entries(known.value) if known else None
    if entries is None:
        return None
    names = {name: [Definition(Declared(), next(order), node.lineno)] for name in entries}
    for (definition,), entry in zip(names.values(), entries.values(), strict=True):
        if maker in _ENUMS:
            definition.value = Call("auto") if entry is None else _value(entry)
        elif isinstance(entry, Hole | str):
            note = entry.node if isinstance(entry, Hole) else ast.Constant(entry)
            definition.annotation = expressions.speller.spell(note)
            definition.qualifier = qualifier_of(note, expressions.speller.real_name)
    if maker in _TUPLES:
        made = Class(names, (NAMED_TUPLE_BASE,))
        if "defaults" in options:
            set_defaults(made, options["defaults"], expressions)
        for (definition,) in names.values():
            definition.qualifier = "field"
        return made
    if maker == "make_dataclass":
        return None if "bases" in options else _made_dataclass(node, names, known, expressions)
    keywords: dict[str, Value] = {
        key: expressions.value(options[key]) for key in ("total", "start") if key in options
    }
    return Class(names, (dotted(node.func),), keywords=keywords)


def set_defaults(record: Class, node: ast.expr, expressions: Expressions) -> None:
    """Give the last fields of a named tuple their defaults."""
    match node:
        case ast.BinOp(ast.Tuple([item]), ast.Mult(), ast.Call(ast.Name("len"))):
            node = ast.Tuple([item] * len(record.names))
    defaults = expressions.known(node) if record.bases == (NAMED_TUPLE_BASE,) else None
    values = defaults.value if defaults and isinstance(defaults.value, list | tuple) else ()
    for definitions, default in zip(reversed(record.names.values()), values[::-1], strict=False):
        definitions[0].value = _value(default)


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


def _made_dataclass(
    node: ast.Call,
    names: dict[str, list[Definition]],
    fields: Known | None,
    expressions: Expressions,
) -> Class:
    for (definition,) in names.values():
        definition.qualifier = "field"
    for field in fields.value if fields else ():
        if isinstance(field, list | tuple) and field[2:]:
            default = field[2]
            names[field[0]][0].value = (
                expressions.value(default.node) if isinstance(default, Hole) else _value(default)
            )
    return Class(names, decorators=(Call("dataclass", keywords=expressions.call(node).keywords),))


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
    """The options of the `Field()` calls in an `Annotated`, as one call."""
    real_name = expressions.real_name
    match annotation:
        case ast.Subscript(generic, ast.Tuple([_, *notes])) if real_name(generic) == "Annotated":
            options: dict[str, Value] = {}
            for note in notes:
                if isinstance(note, ast.Call) and real_name(note.func).endswith(
                    FIELD_SPECIFIERS[0]
                ):
                    options |= expressions.call(note).options
            return Call("Field", keywords=options) if options else None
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


def _entries(listed: Any) -> dict[str, Any] | None:
    if isinstance(listed, str):
        listed = listed.replace(",", " ").split()
    if isinstance(listed, list | tuple):
        pairs = [(item, None) if isinstance(item, str) else item for item in listed]
        pairs = [pair[:2] if isinstance(pair, list | tuple) else pair for pair in pairs]
        if not all(
            isinstance(p, list | tuple) and len(p) == 2 and isinstance(p[0], str) for p in pairs
        ):
            return None
        return dict(pairs)
    is_table = isinstance(listed, dict) and all(isinstance(key, str) for key in listed)
    return listed if is_table else None


def _value(entry: Any) -> Value:
    return Opaque() if isinstance(entry, Hole) else as_constant(entry)
