"""The standard classes that most comparisons ask for, as `foreign.py` has read them beforehand.

That spares a run parsing typeshed, and a check of goldens importing the source reader at all.
`python -m semverguard.source.standard_classes` writes the table again, and a test says when.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from semverguard.model.api import Kind, Member, Scope
from semverguard.model.spelling import MODERN_NAMES

TABLE = Path(__file__).with_suffix(".txt")
# The table has every class of these, and those that are built in.
MODULES = (
    *("abc", "argparse", "collections", "collections.abc", "contextlib", "datetime", "decimal"),
    *("enum", "functools", "io", "numbers", "pathlib", "re", "threading", "types", "typing"),
    *("ast", "dataclasses", "itertools", "queue", "uuid", "warnings", "weakref"),
)
_METHOD = Member(Kind.FUNCTION)


class _Row(msgspec.Struct, array_like=True):
    scope: Scope  # With only those members that are more than a plain method.
    members: str  # The names of all, in order.


def is_listed(name: str) -> bool:
    """Whether the table can tell what the name is, or that it is no class."""
    return name.rpartition(".")[0] in MODULES or name in _rows()


@cache
def listed(name: str) -> Scope | None:
    if name not in _rows():
        return None
    row = msgspec.json.decode(_rows()[name], type=_Row)
    members = {each: row.scope.members.get(each, _METHOD) for each in row.members.split()}
    return replace(row.scope, members=members)


@cache
def _rows() -> dict[str, str]:
    """A line has the names of a class, a tab, and the class in JSON."""
    lines = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines())
    return {name: row for names, row in lines for name in names.split()}


def fresh_table() -> str:
    from semverguard.source.foreign import ForeignCode
    from semverguard.source.summaries import Summaries

    look_up = ForeignCode(Summaries(None, None), None).look_up

    def names_in(module: str) -> list[str]:
        scope = look_up(module)
        assert scope
        return list(scope.members)

    names = {f"{module}.{name}" for module in MODULES for name in names_in(module)}
    names.update(names_in("builtins"), (module for module in MODULES if "." in module))
    # In `typing`, a name may stand for a class of another module.
    others = (*MODERN_NAMES, *names_in("builtins"), *names_in("collections"))
    names.update(f"typing.{name}" for name in others)
    rows: dict[str, list[str]] = defaultdict(list)
    for name in sorted(names):
        if scope := look_up(name):
            notable = {each: member for each, member in scope.members.items() if member != _METHOD}
            row = _Row(replace(scope, members=notable), " ".join(scope.members))
            rows[msgspec.json.encode(row).decode()].append(name)
    return "".join(f"{' '.join(aliases)}\t{row}\n" for row, aliases in rows.items())


if __name__ == "__main__":
    TABLE.write_text(fresh_table(), "utf-8", newline="\n")
