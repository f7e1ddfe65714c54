"""Each file in cases/ is a library's two releases, and then clients of it.

`=== title` starts the old release, the new one or a client, and `--- path` starts a file.
A comment on a client's line says what becomes of it; every other line must go unmentioned.
"""

import re
from functools import cache
from pathlib import Path

import pytest

from semverguard.impact.analysis import analyse
from semverguard.impact.library import main_releases
from semverguard.impact.sources import read_source
from tests.cases import READERS, Case, reading_of

_EXPECTATION = re.compile(r"# (breaks|doubts|guarded|unresolved)(?: ([a-z-]+))?(?: -> (.+))?$")


def _split(text, mark):
    first, *parts = re.split(rf"^{mark} (.+)\n", text, flags=re.MULTILINE)
    return first, dict(zip(parts[::2], parts[1::2], strict=True))


def _files(text, default):
    first, files = _split(text, "---")
    return {default: first, **files} if first.strip() else files


TABLES = {
    path.stem: _split(path.read_text(encoding="utf-8"), "===")[1]
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt"))
}
CLIENTS = [
    pytest.param(table, title, id=f"{table}: {title}")
    for table, sections in TABLES.items()
    for title in sections
    if title not in ("old", "new")
]


@cache
def _reading(table, new_side):
    sides = (_files(TABLES[table][side], "lib/__init__.py") for side in ("old", new_side))
    return reading_of(Case(table, *sides, []), whole=True)


def _outcome(table, title, new_side):
    files = _files(TABLES[table][title], "main.py")
    sources = [read_source(path, f"/app/{path}", text.encode()) for path, text in files.items()]
    reading = _reading(table, new_side)
    releases = main_releases(*reading.apis, READERS.look_up, reading.settlers(READERS))
    outcome = analyse(*releases, sources, "/app")
    assert not outcome.unread
    return files, outcome


@pytest.mark.parametrize(("table", "title"), CLIENTS)
def test_each_line_comes_out_as_its_comment_says(table, title):
    files, outcome = _outcome(table, title, "new")
    expected = {
        (path, number): match.groups()
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (match := _EXPECTATION.search(line))
    }
    found = {}
    for status in ("unresolved", "guarded", "doubts", "breaks"):
        for use in getattr(outcome, status):
            _, rule, replacement = expected.get((use.path, use.line), (None, True, None))
            found[use.path, use.line] = (status, rule and use.rule, replacement and use.replacement)
    assert found == expected
    assert outcome.uses_checked


@pytest.mark.parametrize(("table", "title"), CLIENTS)
def test_a_release_against_itself_touches_nothing(table, title):
    _, outcome = _outcome(table, title, "old")
    assert (outcome.breaks, outcome.doubts, outcome.guarded) == ((), (), ())
