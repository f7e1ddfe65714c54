"""The reference that quartodoc writes for a Quarto site."""

import re
from collections.abc import Iterator

from semverguard.project.docs.mentions import Members, Rendered

SETTINGS = ("_quarto.yml", "_quarto.yaml")

_SECTION = re.compile(r"(?m)^quartodoc:.*((?:\n(?:[ \t#].*)?)*)")
_PACKAGE = re.compile(r"""(?m)^[ \t-]*package: *["']?([\w.]+)""")
_ITEM = re.compile(r"""(?m)^[ \t]*(?:- +(?:name: *)?|name: *)["']?([\w.]+)["']?[ \t]*(?:#.*)?$""")
_INLINE = re.compile(r"\bcontents: *\[([^\[\]]*)\]")


def contents(settings: str, page: str) -> Iterator[Rendered]:
    for section in _SECTION.findall(settings):
        packages = _PACKAGE.findall(section)
        inline = re.findall(r"[\w.]+", " ".join(_INLINE.findall(section)))
        for name in _ITEM.findall(section) + inline:
            yield Rendered(
                (*(f"{package}.{name}" for package in packages), name),
                page,
                Members.ALL if "include_empty: true" in section else Members.DESCRIBED,
                has_inherited="include_inherited: true" in section,
                has_imported="include_imports: true" in section,
            )
