"""lazy_loader, and the copies of its `attach` that follow Scientific Python's SPEC 1."""

import ast
from collections.abc import Callable

from semverguard.source.libraries.protocol import Library
from semverguard.source.parsing.syntax import last_name
from semverguard.source.summarise.literals import Known
from semverguard.source.summarise.summary import DunderGetattr, Import, Served


class LazyLoader(Library):
    words = (b"__getattr__",)

    def served_by(
        self, call: ast.Call, known: Callable[[ast.expr], Known | None]
    ) -> DunderGetattr | None:
        if last_name(call.func) == "attach_stub":
            return DunderGetattr(for_stub=True)
        given = [*(k.value for k in call.keywords if k.arg == "submod_attrs"), *call.args[2:]]
        table = known(given[0]) if given else None
        if not table or not isinstance(table.value, dict):
            return None
        return DunderGetattr(
            {
                name: Served(call.lineno, (Import(f".{module}", name),))
                for module, names in table.value.items()
                if isinstance(names, list | tuple)
                for name in names
                if isinstance(name, str)
            }
        )


LIBRARY = LazyLoader()
