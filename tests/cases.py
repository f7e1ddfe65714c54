"""Case files: old code, new code and every change between them, side by side.

=== A title. It may end in the Python that it needs: [3.12]
--- old             lib/__init__.py on the old side; `new` and `both` work alike
--- new lib/x.py    any other file
--- changes         one line for each cause: rule, symbol and perhaps parameter; `+N` counts
                    its other names. A case without this part must show no change.
"""

import re
import sys
from typing import NamedTuple

import pytest

from semverguard.goldens.reader import GoldenReader
from semverguard.releases.apis import from_source
from semverguard.releases.readers import Readers
from semverguard.source.reader import SourceReader
from semverguard.trees.tree import MemoryTree

READERS = Readers(cache=False)
compare = READERS.compare


class Case(NamedTuple):
    title: str
    old: dict[str, str]
    new: dict[str, str]
    changes: list[str]


def read_cases(path):
    for text in path.read_text("utf-8").split("=== ")[1:]:
        title, *parts = re.split(r"^--- ", text, flags=re.M)
        case = Case(title.strip(), {}, {}, [])
        for part in parts:
            heading, _, body = part.partition("\n")
            side, _, name = heading.partition(" ")
            if side == "changes":
                case.changes.extend(sorted(body.strip().splitlines()))
            for files in {"old": [case.old], "new": [case.new], "both": case[1:3]}.get(side, ()):
                name = name or "lib/__init__.py"
                files[name] = files.get(name, "") + body
        yield case


def parameters(folder):
    """Every case in a folder, for `pytest.mark.parametrize`."""
    for path in sorted(folder.glob("*.txt")):
        for case in read_cases(path):
            needs = re.search(r"\[3\.(\d+)\]$", case.title)
            too_old = needs is not None and sys.version_info.minor < int(needs[1])
            marks = pytest.mark.skipif(too_old, reason="needs a newer Python's syntax")
            yield pytest.param(case, id=f"{path.stem}: {case.title}", marks=marks)


def tree_of(files):
    encoded = {
        name: text.encode() if isinstance(text, str) else text for name, text in files.items()
    }
    return MemoryTree(encoded, "a test's files")


def _read(files):
    if any(name.endswith(".pbtxt") for name in files):
        return GoldenReader().read(tree_of(files)).api
    return SourceReader().read([tree_of(files)])[0]


def api_of(files):
    found = _read(files)
    return getattr(found, "whole", found)


def reading_of(case, whole=False):
    """As the gate reads the two sides."""
    return from_source([_read(case.old), _read(case.new)], whole)


def changes_in(case):
    return _spelled(reading_of(case).compared(READERS))


def changes_between(old, new):
    return _spelled(compare(old, new))


def _spelled(comparison):
    """The changes, as a case file spells them."""
    lines = []
    for cause in comparison.causes:
        fact, others = cause[0].fact, len({change.symbol for change in cause}) - 1
        words = (fact.rule, cause[0].symbol, fact.parameter, others and f"+{others}")
        lines.append(" ".join(filter(None, words)))
    return sorted(lines)
