"""The blocks of mkdocstrings, and the plug-ins that write one for every module."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from semverguard.project.docs.mentions import Members, Rendered, Tool

SETTINGS = ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")

_BLOCK = re.compile(r"(?m)^([ \t]*)(?:#+ +)?::: ?([\w.]+)[ \t]*$((?:\n+\1[ \t]+\S.*)*)")
_FENCED = re.compile(r"(?m)^(```++|~~~++)[^`\n]*+\n(?>(?!\1).*\n)*+.*")
_GENERATOR = re.compile(r"(?m)^[^#\n]*(?:api-autonav|mkdocs-autoapi|mkapi|mkdocs_gen_files)")
_ITEM = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,\[\]"'-][^\s,\]]*)""")


def docs_folder(settings: str) -> str | None:
    return next(iter(_option(settings, "docs_dir") or ()), None)


def generated(text: str, page: str, settings: str) -> Iterator[Rendered]:
    """For the settings themselves, or a script that they name."""
    if _GENERATOR.search(text) and (":::" in text or "mkdocs_gen_files" not in text):
        yield _rendered((), page, "", settings)


def blocks(text: str, page: str, settings: str) -> Iterator[Rendered]:
    for match in _BLOCK.finditer(_FENCED.sub("", text)) if ":::" in text else ():
        yield _rendered((match[2],), page, match[3], settings)


def _rendered(names: tuple[str, ...], page: str, own: str, settings: str) -> Rendered:
    def option(key: str) -> list[str] | None:
        found = _option(own, key)
        return _option(settings, key) if found is None else found

    def is_on(key: str) -> bool:
        return str(option(key)).lower() in ("['true']", "['yes']")

    listed = option("members")
    members = Members.ALL if is_on("show_if_no_docstring") else Members.DESCRIBED
    own_members = members if listed in (None, ["null"]) else Members.NONE
    if is_on("members"):  # `members: true` shows all, with a docstring or not.
        own_members = Members.ALL
    return Rendered(
        names,
        page,
        own_members,
        (*(listed or ()), *(option("inherited_members") or ())),
        _filtering(tuple(option("filters") or ())),
        is_on("show_submodules"),
        Tool.MKDOCSTRINGS,
        has_inherited=is_on("inherited_members"),
        has_imported=is_on("members"),
        nested=members,
    )


def _option(text: str, key: str) -> list[str] | None:
    """The items of a key's value. The settings hold Python tags, which no safe loader takes."""
    match = re.search(rf"(?m)^[ \t]*{key} *[:=](.*(?:\n[ \t]*(?:- +[^:\n]*|#.*)$)*)", text)
    found = _ITEM.findall(re.sub(r"(?m)\s#.*", "", match[1])) if match else None
    return found and list(map("".join, found))


@lru_cache(maxsize=64)  # Entries with the same options are equal, and so are rendered once.
def _filtering(filters: tuple[str, ...]) -> Callable[[str], bool]:
    """The last filter that matches decides. Where all of them include, the rest is hidden."""
    rules = []
    for text in filters if filters != ("public",) else ():
        with suppress(re.error):
            rules.append((re.compile(text.removeprefix("!")), text.startswith("!")))
    otherwise = bool(rules) and not any(hides for _, hides in rules)
    return lambda name: next((hides for rule, hides in rules[::-1] if rule.search(name)), otherwise)
