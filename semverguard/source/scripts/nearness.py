"""Which modules may help to build a command line. Most of a project has nothing to do with it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from importlib.util import resolve_name
from itertools import accumulate

from semverguard.source.libraries.command_lines import BUILDS, NAMES

# It may find more than the statements, as in a docstring. That only costs time.
_IMPORT = re.compile(
    rb"(?:\bfrom[\s\\]*+([\w.]{1,300})[\s\\]*+)?"
    rb"\bimport\b[ \t]*+(\((?>#.*+|[^()])*+|(?>\\\s+|.)*+)"
)
_NAME = re.compile(r"[\w.]+", re.ASCII)


def worth_following(
    texts: Mapping[str, bytes], packages: Collection[str]
) -> tuple[set[str], set[str]]:
    """Those whose functions may help, and those of them that may do so as they are imported."""
    builders = [name for name, text in texts.items() if any(word in text for word in BUILDS)]
    naming = {name for name, text in texts.items() if any(word in text for word in NAMES)}
    importers: dict[str, set[str]] = defaultdict(set)
    loaders: dict[str, set[str]] = defaultdict(set)
    for name, text in texts.items() if builders else ():
        package = name if name in packages else name.rpartition(".")[0]
        for imported, is_indented in _imports(text, package):
            importers[imported].add(name)
            if not is_indented:
                loaders[imported].add(name)
    near = _with_importers(builders, importers) | naming
    # An indented import is most often a function's. Followed on, those lead to every module.
    loaded = _with_importers(builders, loaders)
    loaded.update(*(importers[name] for name in loaded))
    return near, loaded | naming | near.intersection(packages)


def _imports(text: bytes, package: str) -> Iterator[tuple[str, bool]]:
    """What may be a module that the file imports, and whether the statement is indented."""
    for found in _IMPORT.finditer(text):
        is_indented = text[found.start() - 1 : found.start()] in (b" ", b"\t")
        names = _NAME.findall(found[2].decode("latin-1"))
        if found[1] is None:
            wholes = (
                each for name in names for each in accumulate(name.split("."), "{}.{}".format)
            )
            yield from ((each, is_indented) for each in wholes)
        else:
            with suppress(ImportError):
                module = resolve_name(found[1].decode(), package)
                yield module, is_indented
                yield from ((f"{module}.{name}", is_indented) for name in names)


def _with_importers(modules: list[str], importers: Mapping[str, set[str]]) -> set[str]:
    found, pending = set(modules), list(modules)
    for name in pending:  # The list is its own queue.
        fresh = importers.get(name, set()) - found
        found |= fresh
        pending += fresh
    return found
