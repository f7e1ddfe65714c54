"""How the goldens that are there differ from those that would be written."""

import hashlib
import re
from collections.abc import Mapping
from typing import NamedTuple

from semverguard.goldens.header import Header
from semverguard.goldens.writer import write_goldens
from semverguard.model.api import REVISION, Api, Code

_IMPORTABLE = re.compile(r"\n  importable(?:: .*|_\w++ \{(?>\n    .*)*+\n  \})")


class Drift(NamedTuple):
    name: str
    found: str | None  # None: the file is missing.
    wanted: str | None  # None: what it describes is gone.


def find_drift(
    found: Mapping[str, str], wanted: Mapping[str, str], with_importable: bool = False
) -> list[Drift]:
    """What is only importable is no API. It counts where the goldens stand in for the source."""

    def essence(text: str | None) -> str | None:
        if text is None:
            return None
        text = "\n".join(filter(None, map(str.rstrip, text.split("\n"))))
        return text if with_importable else _IMPORTABLE.sub("", text)

    names = (name for name in sorted({*found, *wanted}) if found.get(name) != wanted.get(name))
    pairs = (Drift(name, essence(found.get(name)), essence(wanted.get(name))) for name in names)
    return [pair for pair in pairs if pair.found != pair.wanted]


def digest(api: Api) -> str:
    """Changes whenever the API's goldens would drift, or code that cannot be read does."""
    total = hashlib.sha256()
    for text in write_goldens(api, Header(revision=REVISION), with_importable=False).values():
        total.update(text.encode())
    for module in api.unread.values():
        if module.code is not Code.BINARY:  # Each build makes another.
            total.update(ascii(sorted(module.digests.values())).encode())
    return total.hexdigest()[:32]
