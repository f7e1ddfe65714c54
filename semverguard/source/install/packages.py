"""Which distribution a module comes with, and which modules the shipped code imports."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate

from packaging.utils import canonicalize_name

from semverguard.project.import_names import IMPORT_NAMES
from semverguard.source.importable import Source
from semverguard.source.parsing.syntax import last_name, parse_definitions, text_of

_IMPORTING = ("import_module", "find_spec", "__import__")


def supplies(distribution: str, module: str) -> bool:
    return distribution in suppliers(module)


@lru_cache(maxsize=4096)
def suppliers(module: str) -> frozenset[str]:
    """Those known to have it: `zope-interface` has `zope.interface`, and `pyyaml` has `yaml`."""
    packages = set(accumulate(module.split("."), "{}.{}".format))
    others = (name for name, held in IMPORT_NAMES.items() if packages.intersection(held.split()))
    return frozenset((*map(canonicalize_name, packages), *others))


def is_imported(distribution: str, source: Source, paths: Iterable[str]) -> bool:
    """In any way: guarded, in a function, or by its name as a string."""
    names = [distribution.replace("-", "[_.]"), *IMPORT_NAMES.get(distribution, "").split()]
    last_word = distribution.rpartition("-")[2]  # As in `from google.cloud import storage`.
    hint = re.compile("|".join([*names, last_word]).lower().encode())
    return any(
        supplies(distribution, module)
        for _, content in source.tree.read_many(paths)
        if hint.search(content.lower())
        for module in _imported_in(content)
    )


def _imported_in(content: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(parse_definitions(content)):
            match node:
                case ast.Import(aliases):
                    yield from (alias.name for alias in aliases)
                case ast.ImportFrom(module, aliases, 0):
                    yield from (f"{module}.{alias.name}" for alias in aliases)
                case ast.Call(callee, [first, *_]) if last_name(callee) in _IMPORTING:
                    yield text_of(first) or ""
