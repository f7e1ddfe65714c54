"""Fragments for towncrier and scriv, which make a release's heading themselves."""

import configparser
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from semverguard.changelog.blocks import checksum
from semverguard.changelog.entries import Entry
from semverguard.changelog.notes import Notes
from semverguard.changelog.syntax import MARKDOWN, RST
from semverguard.files import write_atomically
from semverguard.project.files import Project
from semverguard.project.selection import table, texts
from semverguard.trees.folder import FolderTree

_OURS = re.compile(r"\W*semverguard-(\w{8})\.")
_SETTINGS = ("pyproject.toml", "towncrier.toml", "setup.cfg", "tox.ini", "changelog.d/scriv.ini")
_TOWNCRIER_TYPES = ("feature", "bugfix", "doc", "removal")
_SCRIV_CATEGORIES = ("Removed", "Added", "Changed", "Deprecated")
# How a project's own categories may start, the best fit first.
_FITS = {
    "Breaking": ("break", "incompat", "backward"),
    "Added": ("add", "feat", "new"),
    "Changed": ("chang", "improv", "enhanc", "feat"),
    "Deprecated": ("deprec", "remov", "chang"),
    "Removed": ("remov", "deprec", "chang"),
}


class Collector(NamedTuple):
    """A tool that gathers fragments, as the project has set it up."""

    tool: str
    changelog: str
    folder: str
    categories: tuple[str, ...]
    prefix: str = ""  # Of a fragment's name.
    rule: str = "-"  # Under a category's heading in reStructuredText.
    other_folders: tuple[str, ...] = ()  # Those of towncrier's further sections.
    titles: tuple[tuple[str, str], ...] = ()  # Each of towncrier's types, with its heading.

    def write(self, root: Path, notes: Notes) -> int:
        """Gives the number of files that changed. One that a person has edited stays."""
        folder = root / self.folder
        wanted = {
            f"{self.prefix}semverguard-{checksum(text)}.{ending}": text
            for ending, text in self._texts(notes)
        }
        stale = [
            file
            for file in sorted(folder.glob("*semverguard-*"))
            if (own := _OURS.match(file.name)) and file.name not in wanted
            if own[1] == checksum(file.read_text("utf-8", "replace"))
        ]
        fresh = [name for name in wanted if not (folder / name).exists()]
        for name in fresh:
            write_atomically(folder / name, wanted[name].encode("utf-8", "backslashreplace"))
        for file in stale:
            file.unlink()
        return len(fresh) + len(stale)

    def _texts(self, notes: Notes) -> Iterator[tuple[str, str]]:
        """The end of each file's name, and its text. towncrier makes one entry of each file."""
        suffix = "md" if self.changelog.lower().endswith((".md", ".markdown")) else "rst"
        syntax = MARKDOWN if suffix == "md" else RST
        grouped: dict[str, list[list[str]]] = {}
        entries = [
            (section, entry) for section, entries in notes.sections.items() for entry in entries
        ]
        entries += (
            (section, Entry(line)) for section, _ in entries[:1] for line in notes.footnotes
        )
        for section, entry in entries:
            lines = syntax.list_item(entry.text, entry.details, "- ")
            grouped.setdefault(self._category(section, entry.is_breaking), []).append(lines)
        if self.tool == "towncrier":
            for category, items in grouped.items():
                texts = ("\n".join(line[2:] for line in lines).strip() + "\n" for lines in items)
                yield from ((f"{category}.{suffix}", text) for text in texts)
        elif grouped:
            parts = []
            for category, items in grouped.items():
                heading = (
                    f"### {category}"
                    if suffix == "md"
                    else f"{category}\n{self.rule * len(category)}"
                )
                parts += [heading] * bool(category) + [
                    "\n".join(line for lines in items for line in lines).strip()
                ]
            yield suffix, "\n\n".join(parts) + "\n"

    def _category(self, section: str, is_breaking: bool) -> str:
        usual = _FITS.get(section, _FITS["Removed"])
        # Where nothing stands for a change, a breaking one is no feature.
        starts = (*_FITS["Breaking"], usual[0], "remov", *usual) if is_breaking else usual
        fits = (name for start in starts for name in self.categories if start in name.lower())
        return next(fits, self.categories[0] if self.categories else "")


def find_collector(root: Path) -> Collector | None:
    present = [name for name in _SETTINGS if (root / name).is_file()]
    return collector_of(Project(FolderTree(root, "working tree", present)))


def collector_of(project: Project) -> Collector | None:
    own = table(project.toml("towncrier.toml").get("tool")).get("towncrier")
    if (settings := project.tool("towncrier") if own is None else own) is not None:
        return _towncrier(table(settings))
    found = [project.tool("scriv")]
    for name in filter(project.tree.paths.__contains__, _SETTINGS[2:]):
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error):
            parser.read_string(project.text(name))
        found += (dict(parser[section]) for section in ("scriv", "tool.scriv") if section in parser)
    tables = [table(each) for each in found if each is not None]
    return (
        _scriv({key: value for each in tables for key, value in each.items()}) if tables else None
    )


def _towncrier(settings: Mapping[str, Any]) -> Collector:
    listed = settings.get("type")
    kinds = (
        {
            str(table(each).get("directory") or str(table(each).get("name")).lower()): each
            for each in listed
        }
        if isinstance(listed, list)
        else table(settings.get("fragment"))
    )
    shown = tuple(name for name, each in kinds.items() if table(each).get("showcontent", True))
    package = Path(*texts([settings.get("package_dir"), settings.get("package")]))
    directory, sections = settings.get("directory"), settings.get("section")
    folders = []
    for section in sections if isinstance(sections, list) and sections else [{}]:
        path = str(table(section).get("path", ""))
        folder = Path(str(directory), path) if directory else package / path / "newsfragments"
        folders.append(folder.as_posix())
    return Collector(
        "towncrier",
        str(settings.get("filename", "NEWS.rst")),
        folders[0],
        shown or _TOWNCRIER_TYPES,
        str(settings.get("orphan_prefix", "+")),
        other_folders=tuple(folders[1:]),
        titles=tuple((kind, str(table(each).get("name", ""))) for kind, each in kinds.items()),
    )


def _scriv(settings: Mapping[str, Any]) -> Collector:
    form = str(settings.get("format", "rst"))
    named = str(settings.get("changelog") or settings.get("output_file") or f"CHANGELOG.{form}")
    listed = texts(settings.get("categories", _SCRIV_CATEGORIES))
    categories = (name.strip() for text in listed for name in re.split("[,\n]", text))
    return Collector(
        "scriv",
        named.replace("${config:format}", form),
        str(settings.get("fragment_directory", "changelog.d")),
        tuple(filter(None, categories)),
        rule=str(settings.get("rst_header_chars", "=-"))[-1:],
    )
