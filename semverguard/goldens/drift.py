"""How the goldens that are there differ from those that would be written."""

import hashlib
import re
from collections.abc import Mapping
from typing import NamedTuple

from semverguard.goldens.header import Header
from semverguard.goldens.writer import write_goldens
from semverguard.model import Api

_IMPORTABLE = re.compile(r"  importable: .*\n")


class Drift(NamedTuple):
    name: str
    found: str | None  # None: the file is missing.
    wanted: str | None  # None: what it describes is gone.


def find_drift(found: Mapping[str, str], wanted: Mapping[str, str]) -> list[Drift]:
    pairs = (Drift(name, found.get(name), wanted.get(name)) for name in sorted({*found, *wanted}))
    return [pair for pair in pairs if not _agree(pair.found, pair.wanted)]


def _agree(found: str | None, wanted: str | None) -> bool:
    if found == wanted or found is None or wanted is None:
        return found == wanted
    # A new import is no change of API. One that is listed, yet gone, could hide a removal.
    if not set(_IMPORTABLE.findall(found)) <= set(_IMPORTABLE.findall(wanted)):
        return False
    return _essence(found) == _essence(wanted)


def _essence(text: str) -> list[str]:
    return list(filter(None, map(str.rstrip, _IMPORTABLE.sub("", text).split("\n"))))


def digest(api: Api) -> str:
    """Changes whenever the API's goldens would, imports aside."""
    total = hashlib.sha256()
    for text in write_goldens(api, Header()).values():
        total.update(_IMPORTABLE.sub("", text).encode())
    return total.hexdigest()[:32]
