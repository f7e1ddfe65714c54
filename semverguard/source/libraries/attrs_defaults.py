"""A method under `@size.default` gives the attrs field `size` its default."""

from collections.abc import Callable

from semverguard.source.libraries.protocol import Library
from semverguard.source.summarise.summary import Call, Class, Function, Reference
from semverguard.source.summarise.syntax import FunctionNode


class AttrsDefaults(Library):
    words = (b"default",)

    def note_method(
        self, name: str, function: Function, cls: Class, parse: Callable[[], FunctionNode]
    ) -> None:
        for decorator in function.decorators:
            owner, _, method = decorator.callee.rpartition(".")
            field = cls.names[owner][-1].value if owner in cls.names else None
            if method == "default" and isinstance(field, Call):
                field.keywords["factory"] = Reference(name)


LIBRARY = AttrsDefaults()
