"""The docs' commands, run on a small stand-in for the library that they show."""

import re
import shlex
from pathlib import Path

import pytest

from tests.index import serving
from tests.support import pyproject, write

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# The lines that do not depend on the size of the real library.
TELLING = re.compile(r"(FAIL|PASS|Added|Wrote) |- \*\*Breaking| +cure: ")
TYPES = "class Path:\n    def __init__(self, exists, file_okay, dir_okay, {}): ...\n"


def commands(page):
    """Each command, with the output that is shown under it."""
    for kind, block in re.findall(r"(?ms)^```(sh|console)\n(.*?)^```", page.read_text("utf-8")):
        pattern = r"(?m)^semverguard (.*)()" if kind == "sh" else r"\$ semverguard (.*)([^$]*)"
        for command, shown in re.findall(pattern, block):
            yield shlex.split(command, comments=True), shown.splitlines()


def release(version, parameters, *names):
    return pyproject(version, "click") | {
        "click/__init__.py": "from click.types import Path\n"
        + "".join(f"def {name}(): ...\n" for name in names),
        "click/types.py": TYPES.format(parameters),
    }


@pytest.fixture
def click(repo, monkeypatch):
    before, after = "readable=True, writable=False", "writable=False, readable=True"
    repo.write({"docs/api.rst": ".. autoclass:: click.Path\n", "CHANGES.rst": ""})
    repo.commit(release("8.0.0", before, "get_os_args"), "8.0.0")
    repo.commit(release("8.1.1", before), "8.1.1")
    repo.git("switch", "-qc", "release")
    repo.commit(release("8.1.2", after))
    for client in ("app", "../downstream-project"):
        write(repo.path / client, {"main.py": "import click, werkzeug"})
    with serving(monkeypatch) as index:
        for name, version in [("click", "8.1.1"), ("werkzeug", "2.3.8"), ("werkzeug", "3.0.0")]:
            index.publish(version, "def f(): ...", name=name)
        yield repo


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands(page))], ids=lambda p: p.name
)
def test_the_commands_run_and_say_what_is_shown(click, page):
    for arguments, shown in commands(page):
        for later in {"8.1.2", "8.1.6"}.intersection(arguments):
            click.git("tag", "-f", later)
        result = click.run(*arguments)
        assert result.code in (0, 1), (arguments, result.err)
        said = (result.err + result.out).splitlines()
        assert [line for line in shown if TELLING.match(line) and line not in said] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_an_address_to_paste_names_no_tag_and_is_marked_as_blank(page):
    for line in re.findall(r"(?m)^ .*OWNER/semverguard.*", page.read_text("utf-8")):
        assert re.search(r"OWNER/semverguard(@COMMIT)?\"? +#", line), line


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
