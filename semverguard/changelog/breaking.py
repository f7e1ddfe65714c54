"""Fragments for towncrier and scriv that announce a break."""

import posixpath
import re
from collections.abc import Iterator

from semverguard.changelog.categories import Category, category_for
from semverguard.changelog.collectors import Collector, Section, collector_of
from semverguard.project.files import Project
from semverguard.trees.tree import Tree

_SCRIV_FOLDER = "changelog.d"
# scriv's template has every category in a comment, for the author to uncomment.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|^\.\.(?: [^\n]*)?$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^(?:#+ +(.+)|(\w.*)\n[-=~^*+#\"'`]{3,} *)$", re.MULTILINE)


def collector_in(project: Project) -> Collector | None:
    """scriv needs no settings, so its folder is enough."""
    if collector := collector_of(project):
        return collector
    if any(path.startswith(f"{_SCRIV_FOLDER}/") for path in project.tree.paths):
        return Collector("scriv", "", (Section(_SCRIV_FOLDER),), (Category("Removed"),))
    return None


def added_fragment(collector: Collector, old: Tree, new: Tree) -> str | None:
    """One that announces a break, and that `old` does not have, under this name or another."""
    renamed = {old.content_id(p) for p in _announcing(collector, old) if p not in new.paths}
    added = (path for path in _announcing(collector, new) if path not in old.paths)
    return next((path for path in added if new.content_id(path) not in renamed), None)


def breaking_category(collector: Collector) -> str | None:
    """The one of the project's categories that a break is best filed under."""
    announcing = (each for each in collector.categories if each.announces_break)
    best = category_for(announcing, "Removed", is_breaking=True)
    return best.name if best else None


def _announcing(collector: Collector, tree: Tree) -> Iterator[str]:
    folders = collector.folders
    for path in sorted(path for path in tree.paths if posixpath.dirname(path) in folders):
        name = posixpath.basename(path)
        if collector.tool == "towncrier":
            kinds = name.split(".")[1:]  # As in 123.removal.1.rst.
        elif name.endswith((".md", ".rst")) and not name.lower().startswith("readme"):
            kinds = list(_filled_categories(Project(tree).text(path)))
        else:
            continue
        if any(collector.category(kind).announces_break for kind in kinds):
            yield path


def _filled_categories(text: str) -> Iterator[str]:
    text = _COMMENT.sub("", "\n".join(text.splitlines()))
    pieces = _HEADING.split(text)  # After each heading, in one form or the other, comes its text.
    for markdown, underlined, entries in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if entries.strip():
            yield markdown or underlined
