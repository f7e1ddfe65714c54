"""The settings of towncrier and scriv, which gather a release's notes from fragments."""

import configparser
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from semverguard.changelog.categories import Category
from semverguard.project.files import Project
from semverguard.project.selection import table, texts
from semverguard.trees.folder import FolderTree

_SETTINGS = ("pyproject.toml", "towncrier.toml", "setup.cfg", "tox.ini", "changelog.d/scriv.ini")
_TOWNCRIER_TYPES = (
    Category("feature"),
    Category("bugfix"),
    Category("doc"),
    Category("removal", "Deprecations and Removals"),
)
_SCRIV_CATEGORIES = ("Removed", "Added", "Changed", "Deprecated")


class Section(NamedTuple):
    """A part of each release's notes, with fragments of its own. scriv has just one."""

    folder: str
    path: str = ""
    name: str = ""


class Collector(NamedTuple):
    """A tool that gathers fragments, as the project has set it up."""

    tool: str
    changelog: str
    sections: tuple[Section, ...]  # The main one first.
    categories: tuple[Category, ...]
    prefix: str = ""  # Of a fragment's name.
    rule: str = "-"  # Under a category's heading in reStructuredText.
    other_folders: tuple[str, ...] = ()  # Those that towncrier reads only if given `--config`.
    takes_requests: bool = False  # Whether a pull request's number can name a fragment.

    @property
    def folder(self) -> str:
        return self.sections[0].folder

    @property
    def folders(self) -> list[str]:
        own = (section.folder for section in self.sections)
        return list(dict.fromkeys((*own, *self.other_folders)))

    @property
    def suffix(self) -> str:
        return "md" if self.changelog.lower().endswith((".md", ".markdown")) else "rst"

    def category(self, name: str) -> Category:
        return next((each for each in self.categories if each.name == name), Category(name))


def find_collector(root: Path) -> Collector | None:
    present = [name for name in _SETTINGS if (root / name).is_file()]
    return collector_of(Project(FolderTree(root, "working tree", present)))


def collector_of(project: Project) -> Collector | None:
    own = table(project.toml("towncrier.toml").get("tool")).get("towncrier")
    if (settings := project.tool("towncrier") if own is None else own) is not None:
        return _towncrier(table(settings), project.setting("project", "name"))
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


def _towncrier(settings: Mapping[str, Any], project_name: object) -> Collector:
    kinds = table(settings.get("fragment")) or {
        str(each.get("directory") or str(each.get("name")).lower()): each
        for each in _tables(settings.get("type"))
    }
    categories = tuple(
        Category(name, str(table(each).get("name", "")), bool(table(each).get("showcontent", True)))
        for name, each in kinds.items()
    )

    def folder(path: str, package: object) -> str:
        if (directory := settings.get("directory")) is not None:
            return posixpath.normpath(Path(str(directory), path).as_posix())
        above = texts([settings.get("package_dir"), package])
        return posixpath.normpath(Path(*above, path, "newsfragments").as_posix())

    paths = {
        str(each.get("name", "")): str(each.get("path", ""))
        for each in _tables(settings.get("section")) or [{}]
    }
    package = settings.get("package")
    sections = [
        Section(folder(path, package or project_name), path, name) for name, path in paths.items()
    ]
    sections.sort(key=lambda section: (section.path not in ("", "."), bool(section.name)))
    return Collector(
        "towncrier",
        str(settings.get("filename", "NEWS.rst")),
        tuple(sections),
        categories or _TOWNCRIER_TYPES,
        str(settings.get("orphan_prefix", "+")),
        other_folders=tuple(folder(section.path, package) for section in sections),
        takes_requests=_takes_requests(settings),
    )


def _takes_requests(settings: Mapping[str, Any]) -> bool:
    """GitHub numbers issues and pull requests as one. In another tracker, 12 is something else."""
    link = str(settings.get("issue_format") or "")
    try:
        is_allowed = re.fullmatch(str(settings.get("issue_pattern") or r"\d+"), "12")
    except re.error:
        return False
    return bool(is_allowed) and ("://" not in link or "://github." in link)


def _tables(value: object) -> list[dict[str, Any]]:
    return [table(each) for each in value] if isinstance(value, list) else []


def _scriv(settings: Mapping[str, Any]) -> Collector:
    form = str(settings.get("format", "rst"))
    named = str(settings.get("changelog") or settings.get("output_file") or f"CHANGELOG.{form}")
    listed = texts(settings.get("categories", _SCRIV_CATEGORIES))
    names = (name.strip() for text in listed for name in re.split("[,\n]", text))
    return Collector(
        "scriv",
        named.replace("${config:format}", form),
        (Section(posixpath.normpath(str(settings.get("fragment_directory", "changelog.d")))),),
        tuple(Category(name) for name in names if name),
        rule=str(settings.get("rst_header_chars", "=-"))[-1:],
    )
