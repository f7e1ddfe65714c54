"""What the pages say, before any name is looked up."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct


class Members(Enum):
    """Which of its members a module or class is shown with."""

    NONE = auto()
    DESCRIBED = auto()  # Those with a docstring.
    ALL = auto()


class Tool(Enum):
    """What renders an entry's docstring."""

    NONE = auto()  # The page has the whole text, or shows only a summary.
    SPHINX = auto()
    MKDOCSTRINGS = auto()


class Rendered(NamedTuple):
    """An entry of an API reference. With no names, it is every module."""

    names: tuple[str, ...]  # What it may mean, the likeliest first.
    page: str
    members: Members = Members.NONE
    listed: tuple[str, ...] = ()  # Members that are shown in any case.
    is_hidden: Callable[[str], bool] | None = None
    has_submodules: bool = False
    tool: Tool = Tool.NONE
    has_inherited: bool = False
    has_imported: bool = False
    nested: Members | None = None  # What its members are shown with, where that differs.


class Mentions(Struct):
    """Each text leads to the first page that has it."""

    rendered: list[Rendered] = []
    dotted: dict[str, str] = {}  # With what the page's imports stand for.
    words: dict[str, str] = {}  # Names that stand alone, as code.
    attributes: dict[str, str] = {}  # Names after a dot.
    # The settings, which also hold for the entries in docstrings.
    defaults: dict[str, str] = {}  # Sphinx's options.
    site: str = ""  # The text of those of MkDocs.
