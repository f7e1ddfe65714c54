"""The names that a page's examples and sentences use."""

import re
from functools import lru_cache

from semverguard.project.docs.mentions import Mentions

_LINK = re.compile(r"\bhttps?://\S+")
_FROM = re.compile(r"\bfrom ([\w.]+) import (\([^()]{,5000}\)|[\w ,]+)")
_IMPORT = re.compile(r"(?m)(?:^|[>`$])[ \t]*import ([\w.]+)(?: as (\w+))?")
_IMPORTED = re.compile(r"(\w+)(?: +as +(\w+))?")
_CHAIN = re.compile(r"(?<![\w.])[A-Za-z_]\w*+(?>\.[A-Za-z_]\w*+)++")
_ATTRIBUTE = re.compile(r"\.([A-Za-z]\w*)")
_CODE = re.compile(r"[`<][~.@]{,2}([A-Za-z]\w*)(?:\([^`\n]{,200})?[`>]")


def add_uses(text: str, page: str, mentions: Mentions) -> None:
    tables = (mentions.dotted, mentions.words, mentions.attributes)
    for table, found in zip(tables, _uses(text), strict=True):
        table.update(dict.fromkeys(found.difference(table), page))


@lru_cache(maxsize=1024)  # In a history, most pages are those of the release before.
def _uses(text: str) -> tuple[set[str], set[str], set[str]]:
    text = _LINK.sub("", text)
    meanings: dict[str, str] = {}
    names = []
    for module, listed in _FROM.findall(text):
        for name, alias in _IMPORTED.findall(listed):
            names.append(meanings.setdefault(alias or name, f"{module}.{name}"))
    for module, alias in _IMPORT.findall(text):
        names.append(meanings.setdefault(alias or module, module))
    for chain in set(_CHAIN.findall(text)):
        head, _, rest = chain.partition(".")
        names.append(f"{meanings.get(head, head)}.{rest}")
    return set(names), set(_CODE.findall(text)), set(_ATTRIBUTE.findall(text))
