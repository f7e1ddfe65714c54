"""Finding a project's docs, and reading what they mention."""

import json
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress

from semverguard.errors import SemverguardError
from semverguard.project.docs import mkdocs, prose, quarto, sphinx
from semverguard.project.docs.mentions import Mentions, Rendered, Tool
from semverguard.project.selection import join, normal
from semverguard.trees.tree import Tree

_README = re.compile(r"(?i)readme(\.(md|rst|txt|markdown|qmd))?")
_FOLDER = re.compile(r"(?i)(docs?|documentation|docs?[-_](src|source)|website|guides?)/")
_EXAMPLES = re.compile(r"(?i)(examples?|notebooks|tutorials?)/")
_NOTEBOOKS = (".ipynb", ".qmd")
_PAGES = (".rst", ".md", ".markdown", ".mdx", ".txt", ".py", ".inc", *_NOTEBOOKS)
_BUILDERS = ("Makefile", "tox.ini", "noxfile.py", ".readthedocs.yaml", ".readthedocs.yml")
_NO_PAGE = re.compile(
    r"(?i)(^|/)(_build|_static|_templates|_themes?|_ext|_site|node_modules|\.ipynb_checkpoints)/"
)
# What was once so, and what is written for contributors.
_NO_PROMISE = re.compile(
    r"(?i)(^|/)(requirements[^/]*|contribut(e|ing|ors?)"
    r"|develop(ment|ing|ers?)|internals?|hacking"
    r"|change-?logs?|changes|(version|release)?[-_]?history|news|releases?([-_]?notes)?"
    r"|what'?s[-_]?new)([-_.][\d_.]*)?(\.[a-z]+$|/|\.d/|$)"
)


def is_readme(page: str) -> bool:
    return _README.fullmatch(page) is not None


def has_docs_folder(tree: Tree) -> bool:
    return any(map(_FOLDER.match, tree.paths))


def users_pages(tree: Tree) -> list[str]:
    """The prose in the usual folders that is addressed to today's users."""
    pages = (path for path in tree.paths if _FOLDER.match(path) and _is_page(path))
    prose = (page for page in pages if not page.endswith((".py", ".ipynb")))
    return [page for page in prose if not _NO_PROMISE.search(page)]


def read_mentions(tree: Tree) -> Mentions:
    def texts(paths: Iterable[str]) -> dict[str, str]:
        return {path: _text(path, content) for path, content in tree.read_many(paths)}

    near = [path for path in tree.paths if path.count("/") < 4]
    sites = texts(path for path in near if posixpath.basename(path) in mkdocs.SETTINGS)
    confs = texts(path for path in near if path.endswith("/conf.py") and "doc" in path.lower())
    books = texts(path for path in near if posixpath.basename(path) in quarto.SETTINGS)
    folders = [posixpath.dirname(path) for path in confs | books]
    for path, text in sites.items():
        folders.append(normal(join(posixpath.dirname(path), mkdocs.docs_folder(text) or "docs")))
    starts = tuple(f"{folder}/" for folder in folders if folder)
    paths = {p for p in tree.paths if p.startswith(starts) or _FOLDER.match(p)}
    if not books.keys().isdisjoint(quarto.SETTINGS):  # The whole project is the book's folder.
        paths.update(path for path in tree.paths if path.endswith(_NOTEBOOKS))
    if paths:
        paths.update(filter(_EXAMPLES.match, tree.paths))
    pages = sorted(path for path in paths if _is_page(path) and path not in confs)

    site, defaults = "\n".join(sites.values()), sphinx.default_options("\n".join(confs.values()))
    mentions = Mentions(defaults=defaults, site=site)
    written = texts(p for p in [*pages, *filter(is_readme, tree.paths)] if not p.endswith(".ipynb"))
    for page in (page for page in pages if page.endswith(".ipynb")):
        with suppress(SemverguardError):  # Its pictures may put it over the limit for one file.
            written |= texts([page])
    for page, text in written.items():
        entries = [*sphinx.directives(text, page, defaults), *mkdocs.blocks(text, page, site)]
        # api/history.rst may well be about `lib.history`.
        if any(map(_is_reference, entries)) or not _NO_PROMISE.search(page):
            mentions.rendered += entries
            prose.add_uses(text, page, mentions)
    for page, text in books.items():
        mentions.rendered += quarto.contents(text, page)
    builders = texts(p for p in near if posixpath.basename(p) in _BUILDERS) if pages else {}
    for page, text in (confs | builders).items():
        mentions.rendered += sphinx.generated(text, page)
    scripts = texts(
        p for p in near if p.endswith(".py") and p.rpartition("/")[2] in site and "gen" in p
    )
    for page, text in (sites | scripts).items():
        mentions.rendered += mkdocs.generated(text, page, site)
    return mentions


def _is_reference(entry: Rendered) -> bool:
    """`::: warning` is only a box in a page."""
    return entry.tool is not Tool.MKDOCSTRINGS or "." in entry.names[0]


def _is_page(path: str) -> bool:
    return path.endswith(_PAGES) and not _NO_PAGE.search(path)


def _text(path: str, content: bytes) -> str:
    text = b"\n".join(content.splitlines()).decode("utf-8-sig", "replace") + "\n"
    if not path.endswith(".ipynb"):
        return text
    try:  # What a cell printed is no promise.
        return "".join("".join(cell["source"]) + "\n\n" for cell in json.loads(text)["cells"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return text.replace("\\n", "\n")  # A damaged notebook still shows its names.
