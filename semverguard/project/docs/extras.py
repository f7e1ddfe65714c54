"""Which extras the docs tell users to install."""

import re
from collections.abc import Iterator

from packaging.utils import canonicalize_name

from semverguard.project.docs.pages import is_readme, users_pages
from semverguard.project.files import Project

_HEADING = re.compile(r"(?m)^(?:(#{1,6}) +(.+)|(\w.*)\n(?:={3,}|-{3,}|~{3,}|\^{3,}) *)$")
_FOR_CONTRIBUTORS = re.compile(
    r"(?i)contribut|\bdevelop(ment|ing|ers?)\b|hacking"
    r"|\b(run|build)\w* .*\b(tests?|doc)|^tests?\W*$"
)
_SPEAKS_OF_EXTRAS = re.compile(r"(?i)\bextras\b|optional dependenc")
_QUOTED = r"[`\"'*]\[?([\w.-]+)\]?[`\"'*]"
_CALLED_AN_EXTRA = re.compile(rf"{_QUOTED}[`*]* extra\b|\bextra:? [`*]*{_QUOTED}")
_LISTED = re.compile(rf"^\s*(?:[-*+|]\s+)?[`*]?{_QUOTED}")
_BY_OPTION = re.compile(r"\badd\b.* (?:-E|--extras?)[ =]\"?([\w.-]+)")
_EDITABLE = re.compile(r"\s(-e|--editable)\s")


def documented_extras(project: Project) -> set[str] | None:
    """None where the project has no README and no docs, whose silence could mean something."""
    tree = project.tree
    paths = [*users_pages(tree), *filter(is_readme, tree.paths)]
    pages = [content.decode("utf-8-sig", "replace") for _, content in tree.read_many(paths)]
    if project.metadata_path:  # A wheel has its README there.
        pages.append(str(project.metadata.get_payload() or project.header("Description") or ""))
    if not any(map(str.strip, pages)):
        return None
    sections = (section for page in pages for section in _for_users(page.replace("\r\n", "\n")))
    return {canonicalize_name(name) for each in sections for name in _named(each, project.name)}


def extras_asked_for(text: str, distribution: str | None) -> Iterator[str]:
    """Those in `lib[yaml, cli]`. Developers install their checkout, as `.[test]` or with `-e`."""
    if not distribution or "[" not in text:
        return
    name = "[-_.]".join(map(re.escape, re.split(r"[-_.]+", distribution)))
    asked = re.compile(rf"(?i)(?<![\w./-]){name}[\"']?\\?\[([\w., -]{{1,300}})\\?\]")
    for line in text.splitlines():
        if "[" in line and not _EDITABLE.search(line):
            for names in asked.findall(line):
                yield from (canonicalize_name(each.strip()) for each in names.split(","))


def _for_users(page: str) -> Iterator[str]:
    """Its sections, but for those that tell how to work on the project."""
    start, skipped_depth = 0, None
    # A comment in a block of code is no heading.
    outline = re.sub(r"(?ms)^```.*?^```", lambda code: code[0].replace("#", " "), page)
    for heading in _HEADING.finditer(outline):
        depth = len(heading[1] or "#")
        if skipped_depth is None:
            yield page[start : heading.start()]
        elif depth > skipped_depth:
            continue
        start = heading.start()
        is_skipped = start and _FOR_CONTRIBUTORS.search((heading[2] or heading[3])[:200])
        skipped_depth = depth if is_skipped else None
    if skipped_depth is None:
        yield page[start:]


def _named(section: str, distribution: str | None) -> Iterator[str]:
    yield from extras_asked_for(section, distribution)
    has_list = _SPEAKS_OF_EXTRAS.search(section)
    for line in section.splitlines():
        yield from _BY_OPTION.findall(line[:500])
        yield from map("".join, _CALLED_AN_EXTRA.findall(line))
        if has_list:
            is_telling = _SPEAKS_OF_EXTRAS.search(line)
            yield from re.findall(_QUOTED, line) if is_telling else _LISTED.findall(line)
