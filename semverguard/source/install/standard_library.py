"""Since when the standard library has a module or a name, as typeshed tells."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from itertools import accumulate
from pathlib import Path

from semverguard.model.stdlib import ADDED_EARLIER, MINORS
from semverguard.source.parsing.syntax import parse

_DEFINED = re.compile(r"(?m)^(?:def |async def |class )?(\w+)")


@cache
def first_minor(module: str, name: str | None) -> tuple[int, str]:
    """The first Python 3 with `from module import name`, and what came then. 0 if any will do."""
    if module.partition(".")[0] not in _modules():
        return 0, module
    whole = f"{module}.{name}" if name else module
    dated = [
        (_modules().get(part, 0), part) for part in accumulate(whole.split("."), "{}.{}".format)
    ]
    if name and not name.startswith("_"):
        dated += (
            (minor, whole)
            for minor, added in ADDED_EARLIER.items()
            if name in added.get(module, "").split()
        )
        if name not in _plain_names(module):
            dated.append((_names(module).get(name, 0), whole))
    return max(dated, key=lambda pair: pair[0])


@cache
def _typeshed() -> Path:
    spec = find_spec("typeshed_client")  # Importing it would take longer than all we do here.
    assert spec and spec.origin
    return Path(spec.origin).with_name("typeshed")


@cache
def _modules() -> dict[str, int]:
    text = (_typeshed() / "VERSIONS").read_text("utf-8")
    return {name: int(minor) for name, minor in re.findall(r"(?m)^([\w.]+): 3\.(\d+)", text)}


def _stub(module: str) -> Path | None:
    stem = _typeshed().joinpath(*module.split("."))
    return next(filter(Path.is_file, (stem / "__init__.pyi", stem.with_suffix(".pyi"))), None)


@cache
def _plain_names(module: str) -> set[str]:
    """Those under no `if`, which spare parsing the stub."""
    stub = _stub(module)
    return set(_DEFINED.findall(stub.read_text("utf-8"))) if stub else set()


@cache
def _names(module: str) -> dict[str, int]:
    """Each name of the stub, with the first Python that has it."""
    found: dict[str, int] = {}
    if stub := _stub(module):
        package = module if stub.stem == "__init__" else module.rpartition(".")[0]
        for name, minor in _bound(parse(stub.read_bytes()).body, list(MINORS), package):
            found[name] = min(minor, found.get(name, minor))
    return found


def _bound(block: list[ast.stmt], minors: list[int], package: str) -> Iterator[tuple[str, int]]:
    """`minors` are the Pythons on which the block may run."""
    from semverguard.source.summarise.branches import truth_on

    for node in block if minors else ():
        match node:
            case ast.If(test, body, orelse):
                truths = {minor: truth_on(minor, test) for minor in minors}
                yield from _bound(body, [m for m in minors if truths[m] is not False], package)
                yield from _bound(orelse, [m for m in minors if truths[m] is not True], package)
            case ast.ImportFrom(module, [ast.alias("*")], level):
                starred = _names(resolve_name("." * level + (module or ""), package))
                yield from ((name, max(since, minors[0])) for name, since in starred.items())
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                yield from ((each.asname or each.name, minors[0]) for each in aliases)
            case (
                ast.FunctionDef(name)
                | ast.AsyncFunctionDef(name)
                | ast.ClassDef(name)
                | ast.AnnAssign(ast.Name(name))
                | ast.Assign([ast.Name(name)])
            ):
                yield name, minors[0]
