"""What a model's validators of the raw input do to the keywords of its constructor.

One that looks at aliases counts as `populate_by_name`. One that pops a key, and stores it under
another, keeps that keyword. A field that it only fills in need not be passed.
"""

import ast
from collections import Counter
from collections.abc import Callable

from semverguard.source.libraries.protocol import Library
from semverguard.source.parsing.syntax import FunctionNode, last_name, text_of
from semverguard.source.summarise.summary import Call, Class, Function

MODEL_OPTIONS = "model_config"


class PydanticSyntax(Library):
    words = (b"_validator", MODEL_OPTIONS.encode())
    option_tables = (MODEL_OPTIONS,)

    def note_method(
        self, name: str, function: Function, cls: Class, parse: Callable[[], FunctionNode]
    ) -> None:
        if not any(map(_validates_raw_input, function.decorators)):
            return
        nodes = [each for statement in parse().body for each in ast.walk(statement)]
        docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
        words = (last_name(each) or text_of(each) or "" for each in nodes if each not in docstrings)
        cls.maps_aliases |= any("alias" in word for word in (name, *words))
        # A key that is also read may only be tidied, where the caller gave it.
        mentions = Counter(map(text_of, nodes))
        mentions.subtract(map(_key_asked_to_be_missing, nodes))
        for key, value in filter(None, map(_stored, nodes)):
            if mentions[key] == 1:
                cls.fills += (key,)
            cls.renames += tuple(old for old in map(_popped, ast.walk(value)) if old and old != key)


def _validates_raw_input(decorator: Call) -> bool:
    options = {getattr(decorator.keywords.get(key), "text", None) for key in ("mode", "pre")}
    is_for_all = decorator.callee.endswith(("model_validator", "root_validator"))
    return is_for_all and not options.isdisjoint(("'before'", "'wrap'", "True"))


def _stored(node: ast.AST) -> tuple[str, ast.expr] | None:
    match node:
        case ast.Assign([ast.Subscript(_, ast.Constant(str(key))), *_], value) | ast.Call(
            ast.Attribute(_, "setdefault"), [ast.Constant(str(key)), value]
        ):
            return key, value
    return None


def _popped(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Attribute(_, "pop"), [key, *_]):
            return text_of(key)
    return None


def _key_asked_to_be_missing(node: ast.AST) -> str | None:
    match node:
        case ast.Compare(key, [ast.NotIn()]):
            return text_of(key)
    return None


LIBRARY = PydanticSyntax()
