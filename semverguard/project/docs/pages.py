"""Finding a project's docs, and reading what they mention."""

import posixpath
import re
from collections.abc import Iterable

from semverguard.project.docs import mkdocs, prose, sphinx
from semverguard.project.docs.mentions import Members, Mentions, Rendered
from semverguard.project.selection import join, normal
from semverguard.trees.tree import Tree

_README = re.compile(r"(?i)readme(\.(md|rst|txt|markdown))?")
_FOLDER = re.compile(r"(?i)(docs?|documentation|docs?[-_](src|source)|website|guides?)/")
_EXAMPLES = re.compile(r"(?i)examples?/")
_PAGES = (".rst", ".md", ".markdown", ".mdx", ".txt", ".py", ".inc")
_BUILDERS = ("Makefile", "tox.ini", "noxfile.py", ".readthedocs.yaml", ".readthedocs.yml")
# What was once so, what is written for contributors, and what is no page.
_NO_PROMISE = re.compile(
    r"(?i)(^|/)(_build|_static|_templates|_themes?|_ext|node_modules|requirements[^/]*|contribut(e|ing|ors?)"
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
    pages = (path for path in tree.paths if _FOLDER.match(path) and path.endswith(_PAGES))
    return [page for page in pages if not (page.endswith(".py") or _NO_PROMISE.search(page))]


def read_mentions(tree: Tree) -> Mentions:
    def texts(paths: Iterable[str]) -> dict[str, str]:
        return {
            path: b"\n".join(content.splitlines()).decode("utf-8-sig", "replace") + "\n"
            for path, content in tree.read_many(paths)
        }

    near = [path for path in tree.paths if path.count("/") < 4]
    sites = texts(path for path in near if posixpath.basename(path) in mkdocs.SETTINGS)
    confs = texts(path for path in near if path.endswith("/conf.py") and "doc" in path.lower())
    folders = [posixpath.dirname(path) for path in confs]
    for path, text in sites.items():
        folders.append(normal(join(posixpath.dirname(path), mkdocs.docs_folder(text) or "docs")))
    starts = tuple(f"{folder}/" for folder in folders if folder)
    paths = [p for p in tree.paths if p.startswith(starts) or _FOLDER.match(p)]
    paths += filter(_EXAMPLES.match, tree.paths) if paths else ()
    pages = sorted(
        p for p in paths if p.endswith(_PAGES) and not _NO_PROMISE.search(p) and p not in confs
    )

    mentions, site = Mentions(), "\n".join(sites.values())
    defaults = sphinx.default_options("\n".join(confs.values()))
    for page, text in texts([*pages, *filter(is_readme, tree.paths)]).items():
        mentions.rendered += sphinx.directives(text, page, defaults)
        mentions.rendered += mkdocs.blocks(text, page, site)
        prose.add_uses(text, page, mentions)
    builders = texts(p for p in near if posixpath.basename(p) in _BUILDERS) if pages else {}
    for page, text in (confs | builders).items():
        mentions.rendered += [Rendered((), page, Members.ALL)] * sphinx.renders_everything(text)
    scripts = texts(
        p for p in near if p.endswith(".py") and p.rpartition("/")[2] in site and "gen" in p
    )
    for page, text in (sites | scripts).items():
        mentions.rendered += mkdocs.generated(text, page, site)
    return mentions
