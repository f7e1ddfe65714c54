"""What a library may add while one file is summarised, before any name in it is resolved."""

import ast
from collections.abc import Callable, Iterator, Mapping

from semverguard.source.parsing.syntax import FunctionNode
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.literals import Known
from semverguard.source.summarise.summary import Class, DunderGetattr, Function


class SyntaxHooks:
    """Each method may have no opinion. Names are given with the lines that they stand on."""

    # To save time, the methods are only asked about a file that has one of these words.
    words: tuple[bytes, ...] = ()
    # Class attributes such as `{**base, "frozen": True}`, of which a summary keeps every part.
    option_tables: tuple[str, ...] = ()

    def generated_names(self, module: ast.Module) -> Mapping[str, int] | None:
        """All the names that the module makes at run time, if the library wrote it."""
        return None

    def served_by(
        self, call: ast.Call, known: Callable[[ast.expr], Known | None]
    ) -> DunderGetattr | None:
        """What a module serves after `__getattr__, ... = call`."""
        return None

    def implied_attributes(self, name: str, value: ast.expr) -> Mapping[str, int]:
        """Those that a class gains when its attribute `name` is given this value."""
        return {}

    def note_method(
        self, name: str, function: Function, cls: Class, parse: Callable[[], FunctionNode]
    ) -> None:
        """Add to the summaries what a method shows. Call `parse` late, since it may take time."""

    def class_made_by(
        self, call: ast.Call, expressions: Expressions, order: Iterator[int]
    ) -> Class | None:
        """The `class` statement that a call stands for. `order` numbers its definitions."""
        return None
