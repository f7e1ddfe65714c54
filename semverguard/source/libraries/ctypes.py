"""A ctypes structure or union has an attribute for each row of its `_fields_`."""

import ast
from collections.abc import Mapping

from semverguard.source.libraries.protocol import Library
from semverguard.source.parsing.syntax import text_of


class CTypes(Library):
    words = (b"_fields_",)

    def implied_attributes(self, name: str, value: ast.expr) -> Mapping[str, int]:
        if name != "_fields_":
            return {}
        found = {}
        for row in ast.walk(value):
            match getattr(row, "elts", None):
                case [ast.Constant(str(field)) as key, kind, *_] if text_of(kind) is None:
                    found[field] = key.lineno
        return found


LIBRARY = CTypes()
