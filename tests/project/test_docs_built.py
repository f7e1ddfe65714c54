"""What we say that a page renders, against what the real Sphinx and mkdocstrings render.

Each case is a copy of one package with a page of its own. A site holds many, and is built once.
"""

from pathlib import Path

import pytest

from benchmarks.documented import agreement, build_site
from tests.cases import tree_of
from tests.publishing.support import TOOLS, needs_tools

pytestmark = needs_tools

PLAIN = '''
"""A package."""
import functools
from ._parts import Base, fetched

LIMIT = 1
"""A constant."""
bare_limit = 2

def told():
    "A function."
def bare(): ...

class Told(Base):
    "A class."
    level = 1
    "An attribute."
    bare_level = 2
    def own(self):
        "A method."
    def bare_own(self): ...
    class Inner:
        "A class in a class."
        def deep(self):
            "A method."

class Bare:
    def told(self):
        "A method."
    def bare(self): ...
'''
PARTS = """
def fetched():
    "A function."
class Base:
    def handed_down(self):
        "A method."
    def bare_handed_down(self): ...
"""
LISTED = PLAIN + '__all__ = ["told", "bare", "fetched"]'
ADOPTED = PLAIN + "fetched.__module__ = __name__"
OVERRIDING = PLAIN.replace("def bare_own(", "def handed_down(")
BORROWED = """
import functools

def _told():
    "A function."
def _passing(function):
    return functools.wraps(function)(lambda: function())

@functools.wraps(_told)
def wrapped(): ...
def updated(): ...
functools.update_wrapper(updated, _told)
def assigned(): ...
assigned.__doc__ = "A function."
decorated = _passing(_told)
def bare(): ...

class Computed:
    __doc__ = "A " + "class."
    def _size(self):
        "A property."
    def _bare(self): ...
    size = property(_size)
    width = property(_bare, doc="A property.")
    bare = property(_bare)
    def late(self): ...
Computed.late.__doc__ = "A method."
"""
GIVEN = """
import dataclasses

class Told:
    "A class."
class Heir(Told): ...
class Failure(ValueError): ...
class Bare: ...
class BareHeir(Bare): ...
@dataclasses.dataclass
class Row:
    size: int
    "A field."
"""
NOT_RUN = """
..
   .. autofunction:: @.told

.. Not yet:
   .. autofunction:: @.bare

Like this::

   .. autoclass:: @.Told

.. code-block:: rst

   .. autodata:: @.LIMIT

.. note::

   .. autoclass:: @.Bare
"""
MODULE, CLASS = ".. automodule:: @\n", ".. autoclass:: @.Told\n"
MEMBERS, UNDOC = "   :members:\n", "   :undoc-members:\n"


def in_docstring(text):
    return PLAIN.replace("A package.", f"Summary.\n\n{text}\n")


def in_class_docstring(text):
    return PLAIN.replace('"A class."', f'"""Summary.\n\n{text}\n"""')


def block(*options, name="@"):
    lines = "".join(f"      {option}\n" for option in options)
    return f"::: {name}\n" + (f"    options:\n{lines}" if options else "")


# Each case: its page's suffix and text, and its package. `@` stands for the package's name.
SPHINX = {
    "module_alone": ("rst", MODULE, PLAIN),
    "members": ("rst", MODULE + MEMBERS, PLAIN),
    "undescribed": ("rst", MODULE + MEMBERS + UNDOC, PLAIN),
    "imported": ("rst", MODULE + MEMBERS + "   :imported-members:\n", PLAIN),
    "adopted": (
        "rst",
        MODULE + MEMBERS,
        ADOPTED.replace("import Base, ", "import ").replace("(Base)", ""),
    ),
    "dunder_all": ("rst", MODULE + MEMBERS, LISTED),
    "chosen": ("rst", MODULE + "   :members: told, Told\n", PLAIN),
    "excluded": ("rst", MODULE + MEMBERS + "   :exclude-members: told, own\n", PLAIN),
    "class_alone": ("rst", CLASS, PLAIN),
    "class_members": ("rst", CLASS + MEMBERS, PLAIN),
    "inherited": ("rst", CLASS + MEMBERS + "   :inherited-members:\n", PLAIN),
    "all_inherited": ("rst", CLASS + MEMBERS + UNDOC + "   :inherited-members:\n", PLAIN),
    "chosen_inherited": ("rst", CLASS + "   :members: handed_down\n", PLAIN),
    "overriding": ("rst", CLASS + MEMBERS, OVERRIDING),
    "borrowed": ("rst", MODULE + MEMBERS, BORROWED),
    "given": ("rst", MODULE + MEMBERS, GIVEN),
    "not_run": ("rst", NOT_RUN, PLAIN),
    "module_named": ("rst", ".. function:: bare()\n              told()\n   :module: @\n", PLAIN),
    "two_colons": ("rst", ".. autoclass:: @::Told.Inner\n" + MEMBERS, PLAIN),
    "written_out": ("rst", ".. module:: @\n.. class:: Bare\n\n   .. method:: bare()\n", PLAIN),
    "myst": (
        "md",
        "```{eval-rst}\n.. autofunction:: @.told\n```\n\n```{py:function} @.bare()\n```\n",
        PLAIN,
    ),
    "summary": ("rst", ".. autosummary::\n   :toctree: made\n\n   @.told\n   @.bare\n", PLAIN),
    "summary_in_docstring": (
        "rst",
        MODULE,
        in_docstring(".. autosummary::\n   :toctree: made\n\n   bare"),
    ),
    "directive_in_docstring": ("rst", MODULE, in_docstring(".. autoclass:: Bare\n   :members:")),
    "in_class_docstring": (
        "rst",
        CLASS,
        in_class_docstring(".. automethod:: bare_own\n.. attribute:: bare_level"),
    ),
    "docstring_not_shown": ("rst", ".. module:: @\n", in_docstring(".. autofunction:: bare")),
    "history": ("rst", MODULE + MEMBERS, PLAIN),
    "internals": ("rst", CLASS, PLAIN),
}
SPHINX_WITH_DEFAULTS = {
    "by_default": ("rst", MODULE, PLAIN),
    "turned_off": ("rst", CLASS + "   :no-inherited-members:\n", PLAIN),
    "no_members": ("rst", CLASS + "   :no-members:\n   :no-inherited-members:\n", PLAIN),
}
MKDOCSTRINGS = {
    "members": ("md", block(), PLAIN),
    "undescribed": ("md", block("show_if_no_docstring: true"), PLAIN),
    "dunder_all": ("md", block(), LISTED),
    "chosen": ("md", block("members: [bare, Told]"), PLAIN),
    "every_member": ("md", block("members: true"), PLAIN),
    "no_members": ("md", block("members: false"), PLAIN),
    "filtered": ("md", block("filters: ['!^_', '!^to', '!own']"), PLAIN),
    "public": ("md", block("filters: public"), PLAIN),
    "a_class": ("md", block(name="@.Told"), PLAIN),
    "bare_class": ("md", block(name="@.Bare"), PLAIN),
    "inherited": ("md", block("inherited_members: true", name="@.Told"), PLAIN),
    "chosen_inherited": ("md", block("inherited_members: [handed_down]", name="@.Told"), PLAIN),
    "in_docstring": ("md", block("members: false"), in_docstring(block(name="@.told"))),
    "fenced": ("md", f"```md\n{block()}```\n\n{block(name='@.told')}", PLAIN),
    "changes": ("md", block(name="@.told"), PLAIN),
}
CONF = 'extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "myst_parser"]\n'
DEFAULTS = 'autodoc_default_options = {"members": True, "inherited-members": True}\n'
SITES = {
    "sphinx": (SPHINX, {"docs/conf.py": CONF, "docs/index.rst": ""}),
    "defaults": (SPHINX_WITH_DEFAULTS, {"docs/conf.py": CONF + DEFAULTS, "docs/index.rst": ""}),
    "mkdocstrings": (MKDOCSTRINGS, {"mkdocs.yml": "site_name: x\nplugins: [mkdocstrings]\n"}),
}


@pytest.mark.parametrize("site", SITES)
def test_we_render_what_the_real_tool_does(site, tmp_path):
    cases, settings = SITES[site]
    files = settings | {"lib/__init__.py": ""}
    for case, (suffix, page, code) in cases.items():
        files[f"docs/{case}.{suffix}"] = page.replace("@", f"lib.{case}")
        files[f"lib/{case}/__init__.py"] = code.replace("::: @", f"::: lib.{case}")
        files[f"lib/{case}/_parts.py"] = PARTS
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)

    found = agreement(tree_of(files), build_site(Path(TOOLS, "python"), tmp_path, tmp_path))

    assert len(found.built) > 2 * len(cases)
    missed, invented = sorted(found.built - found.rendered), sorted(found.rendered - found.built)
    assert (missed, invented) == ([], [])
    assert found.promised == found.built
