import pytest

from semverguard.project.docs.pages import read_mentions
from semverguard.project.docs.promises import Promises
from tests.cases import api_of, tree_of
from tests.support import pyproject

TEXT = """
def wrap(s):
    "Wrap."
def pad_out(s): ...
class Line:
    "A line. Its size is in cells."
    def __init__(self):
        self.size = self.cache = 0
    def width(self):
        "Measure."
    def flush(self): ...
"""
NAMES = "wrap pad_out Line Line.size Line.cache Line.width Line.flush".split()  # noqa: SIM905
CODE = {"lib/__init__.py": "", "lib/text.py": TEXT}
DESCRIBED = "wrap Line Line.size Line.width"
EVERYTHING = " ".join(NAMES)
MODULE = ".. automodule:: lib.text\n"


def promised(pages, code=CODE):
    promises = Promises(read_mentions(tree_of(pages)), api_of(code))
    return " ".join(name for name in NAMES if promises.of(f"lib.text.{name}"))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (MODULE, ""),
        (MODULE + "   :members:", DESCRIBED),
        (MODULE + "   :members:\n   :undoc-members:", EVERYTHING),
        (MODULE + "   :members: pad_out,\n      wrap", "wrap pad_out"),
        (MODULE + "   :members:\n   :exclude-members: Line", "wrap"),
        (
            ".. module:: lib.text\n\n.. py:class:: Line()\n\n   .. method:: flush()",
            "Line Line.flush",
        ),
        (
            ".. currentmodule:: lib\n.. autosummary::\n   :toctree: x\n\n   ~text.pad_out\n",
            "pad_out",
        ),
        ("```{autoclass} lib.text.Line\n:members:\n```", "Line Line.size Line.width"),
        ("::: lib.text", DESCRIBED),
        ("::: lib.text\n    options:\n      members:\n        - pad_out\n", "pad_out"),
        ("::: lib.text\n    options:\n      filters: ['!^w']\n", "Line Line.size"),
        ("::: lib\n    options:\n      show_submodules: true\n", DESCRIBED),
        ("Use `pad_out()`, and not wrap.", "pad_out"),
        (">>> import lib.text as t\n>>> t.wrap('a')", "wrap"),
        (".. autoclass:: lib.text.Line\n\nCall ``line.flush()``.", "Line Line.flush"),
    ],
)
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
    ],
)
def test_a_page(page, expected, saved):
    assert promised({"docs/api.md": saved(page)}) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"docs/conf.py": "autodoc_default_options = {'members': True}", "docs/a.rst": MODULE},
            DESCRIBED,
        ),
        ({"docs/conf.py": "autoapi_dirs = ['../lib']"}, EVERYTHING),
        ({"mkdocs.yml": "plugins:\n- api-autonav"}, DESCRIBED),
        ({"mkdocs.yml": "docs_dir: pages", "pages/a.md": "::: lib.text.wrap"}, "wrap"),
        ({"docs/changelog.rst": "``lib.text.wrap``", "CHANGES.md": "`lib.text.wrap`"}, ""),
        ({"README.md": "from lib.text import (\n    wrap,\n)"}, "wrap"),
    ],
)
def test_settings_and_other_files(files, expected):
    assert promised(files) == expected


def test_a_result_promises_what_can_be_read_from_it():
    code = CODE | {"lib/__init__.py": "from lib import text as _t\ndef split() -> _t.Line: ..."}
    assert promised({"README.md": "import lib"}, code) == "Line Line.size Line.cache Line.width"


@pytest.fixture
def documented(repo):
    pages = {"docs/api.rst": ".. autofunction:: lib.text.wrap"}
    repo.commit(CODE | pages | pyproject("1.0.0"), "v1.0.0")
    repo.write({"lib/text.py": TEXT.replace("def pad_out(s): ...", "")} | pyproject("1.1.0"))
    return repo


def test_the_advice_names_the_cap_and_the_cap_lets_it_pass(documented):
    assert "`undocumented: patch`" in documented.run("check").out
    documented.write({"semverguard.yaml": "undocumented: patch"})
    [change] = documented.run("check", "--format", "json").json["changes"]
    assert (change["level"], change["documented"]) == ("patch", False)
    documented.write({"lib/text.py": "", "docs/api.rst": None})  # The old side made the promise.
    assert documented.run("check").code == 1


def test_init_fits_the_policy_to_the_history(documented):
    documented.commit({}, "v1.1.0")
    assert "1 would have been refused, or 0 with" in documented.run("init").out
    assert "\nundocumented: patch\n" in (documented.path / "semverguard.yaml").read_text()


def test_explain_names_the_page(documented):
    assert "yes, in the reference of docs/api.rst" in documented.run("explain", "lib.text.wrap").out
    assert "documented  no" in documented.run("explain", "lib.text.Line").out
    assert "Did you mean" in documented.run("explain", "lib.text.warp").err
