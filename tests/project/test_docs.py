import pytest

from semverguard.project.docs.pages import read_mentions
from semverguard.project.docs.promises import Promises
from semverguard.project.docs.sources import Sources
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
NOTEBOOK = (
    '{"cells": [{"source": ["from lib.text import wrap\\n", "1"],'
    ' "outputs": [{"text": "lib.text.Line"}]}]}'
)
QUARTODOC = """
quartodoc:
  package: lib
  sections:
    - title: Text
      contents:
        - text.pad_out
        - name: text.Line
format:
  - wrap
"""


def promised(pages, code=CODE):
    promises = Promises(read_mentions(tree_of(pages)), api_of(code), Sources(tree_of(code)))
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
        ({"docs/changes.md": "::: warning\n`lib.text.wrap`"}, ""),
        ({"docs/api/history.rst": ".. autofunction:: lib.text.wrap"}, "wrap"),
        ({"docs/tour.ipynb": NOTEBOOK}, "wrap"),
        ({"docs/damaged.ipynb": NOTEBOOK[:60]}, "wrap"),
        ({"docs/.ipynb_checkpoints/tour.ipynb": NOTEBOOK}, ""),
        ({"_quarto.yml": "", "tour.qmd": "```{python}\nlib.text.wrap()\n```"}, "wrap"),
        ({"site/_quarto.yml": QUARTODOC}, "pad_out Line Line.size Line.width"),
        ({"README.md": "from lib.text import (\n    wrap,\n)"}, "wrap"),
    ],
)
def test_settings_and_other_files(files, expected):
    assert promised(files) == expected


def test_a_result_promises_what_can_be_read_from_it():
    code = CODE | {"lib/__init__.py": "from lib import text as _t\ndef split() -> _t.Line: ..."}
    assert promised({"README.md": "import lib"}, code) == "Line Line.size Line.cache Line.width"


def holds(pages, code, names):
    promises = Promises(read_mentions(tree_of(pages)), api_of(code), Sources(tree_of(code)))
    return " ".join(name for name in names.split() if promises.of(f"lib.m.{name}"))


def by_function(code, names):
    pages = {"docs/api.rst": ".. autofunction:: lib.m.f"}
    return holds(pages, {"lib/__init__.py": "", "lib/m.py": code}, names)


def test_a_result_needs_no_annotation():
    code = "class A:\n    def close(self): ...\nclass B: ...\ndef f():\n    return A()"
    assert by_function(code, "A A.close B") == "A A.close"


def test_a_callback_is_given_its_parameters():
    code = """
from collections.abc import Callable
class Event:
    def stop(self): ...
class Reply:
    def send(self): ...
def f(handler: Callable[[Event], Reply]): ...
"""
    assert by_function(code, "Event Event.stop Reply Reply.send") == "Event Event.stop Reply"


@pytest.mark.parametrize(("third", "expected"), [("_C", ""), ("C", "D")])
def test_a_chain_of_signatures_ends_at_a_far_private_class(third, expected):
    links = [("_A", "_B"), ("_B", third), (third, "D")]
    code = "".join(f"class {a}:\n    def go(self) -> '{b}':\n        'Go.'\n" for a, b in links)
    assert by_function(code + "class D: ...\ndef f() -> _A: ...", "D") == expected


def test_a_documented_module_promises_what_it_lists():
    code = "__all__ = ['f', 'g']\ndef f(): ...\ndef g(): ..."
    files, page = {"lib/__init__.py": "", "lib/m.py": code}, ".. automodule:: lib.m\n"
    assert holds({"docs/api.rst": page}, files, "f g") == "f g"
    page += "   :members:\n   :exclude-members: g"
    assert holds({"docs/api.rst": page}, files, "f g") == "f"


@pytest.mark.parametrize(("path", "expected"), [("lib.f", False), ("lib.m.f", True)])
def test_a_module_is_promised_by_the_names_that_the_docs_reach_through_it(path, expected):
    code = {"lib/__init__.py": "from lib.m import f", "lib/m.py": "def f(): ..."}
    mentions = read_mentions(tree_of({"docs/api.rst": f".. autofunction:: {path}"}))
    assert bool(Promises(mentions, api_of(code), Sources(tree_of(code))).of("lib.m")) is expected


def test_an_exported_base_does_not_promise_what_its_heirs_page_leaves_out():
    code = {
        "lib/__init__.py": "from lib.m import Base, Heir",
        "lib/m.py": "class Base:\n    def run(self):\n        'Run.'\n    def step(self): ...\n"
        "class Heir(Base): ...",
    }
    pages = {"docs/api.rst": ".. autoclass:: lib.Heir\n   :members:"}
    assert holds(pages, code, "Heir.run Heir.step") == "Heir.run"


@pytest.mark.parametrize(("changed", "code"), [("Shape", 1), ("Scratch", 0)])
def test_users_may_derive_from_what_a_documented_function_takes(repo, changed, code):
    classes = "".join(
        f"class {name}(abc.ABC):\n    def area(self): ... # {name}\n"
        for name in ("Shape", "Scratch")
    )
    old = f"import abc\n{classes}def f(shape: Shape): ..."
    files = {"docs/api.rst": ".. autofunction:: lib.m.f", "semverguard.yaml": "undocumented: patch"}
    repo.commit(files | {"lib/__init__.py": "", "lib/m.py": old} | pyproject("1.0.0"), "v1.0.0")
    method = f"def area(self): ... # {changed}"
    new = old.replace(method, f"@abc.abstractmethod\n    {method}")
    repo.write({"lib/m.py": new} | pyproject("1.1.0"))
    assert repo.run("check").code == code


@pytest.mark.parametrize(
    ("signature", "base", "added", "code"),
    [
        ("() -> A", "TypedDict", "b: int", 0),
        ("(a: A) -> A", "TypedDict", "b: int", 1),
        ("() -> A", "object", "def __neg__(self): ...", 0),
        ("() -> A", "object", "def go(self): 'Go.'", 1),
    ],
)
def test_what_a_class_in_a_signature_gains(repo, signature, base, added, code):
    old = f"from typing import TypedDict\nclass A({base}):\n    a: int\ndef f{signature}: ..."
    files = {"docs/api.rst": ".. autofunction:: lib.m.f", "semverguard.yaml": "undocumented: patch"}
    repo.commit(files | {"lib/__init__.py": "", "lib/m.py": old} | pyproject("1.0.0"), "v1.0.0")
    repo.write({"lib/m.py": old.replace("a: int", f"a: int\n    {added}")} | pyproject("1.0.1"))
    assert repo.run("check").code == code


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
    out = documented.run("init").out
    assert "1 would have been refused, or 0 with" in out
    assert "leaves 1 of 2 public definitions unguarded,\n            in lib.text (1)" in out
    assert "\nundocumented: patch\n" in (documented.path / "semverguard.yaml").read_text()


def test_init_leaves_the_cap_off_where_the_docs_are_only_guides(repo):
    repo.commit(CODE | {"docs/guide.md": "Call `lib.text.wrap`."} | pyproject("1.0.0"), "v1.0.0")
    assert "found, but no API reference" in repo.run("init").out
    assert "\n# undocumented: patch\n" in (repo.path / "semverguard.yaml").read_text()


def test_explain_names_the_page(documented):
    assert "yes, in the reference of docs/api.rst" in documented.run("explain", "lib.text.wrap").out
    assert "documented  no" in documented.run("explain", "lib.text.Line").out
    assert "Did you mean" in documented.run("explain", "lib.text.warp").err
