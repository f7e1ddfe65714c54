"""`make_dataclass`, read as the decorated `class` statement that it stands for."""

import ast
from collections.abc import Iterator

from semverguard.source.libraries.protocol import Library
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Hole, as_constant
from semverguard.source.summarise.records import declared_field, listed_fields
from semverguard.source.summarise.summary import Call, Class
from semverguard.source.summarise.syntax import last_name


class MakeDataclass(Library):
    words = (b"make_dataclass",)

    def class_made_by(
        self, call: ast.Call, expressions: Expressions, order: Iterator[int]
    ) -> Class | None:
        if last_name(call.func).lstrip("_") != "make_dataclass":
            return None
        entries, options = listed_fields(call, expressions), expressions.call(call).keywords
        if entries is None or "bases" in options:
            return None
        made = Class({}, decorators=(Call("dataclass", keywords=options),))
        for name, (note, *rest) in entries.items():
            field = declared_field(note, expressions, next(order), call.lineno)
            field.qualifier = "field"
            match rest:
                case [Hole(default)]:
                    field.value = expressions.value(default)
                case [default]:
                    field.value = as_constant(default)
            made.names[name] = [field]
        return made


LIBRARY = MakeDataclass()
