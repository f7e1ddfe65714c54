import pytest

from tests.cases import api_of, changes_between

HEADER = """
import os, pathlib, zipfile, other
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, Protocol
class Shape: ...
class Circle(Shape):
    def area(self): ...
class Name(str): ...
class HasArea(Protocol):
    def area(self): ...
"""
# A type, and one that takes more.
WIDER = [
    ("Circle", "Shape"),
    ("bool", "float"),
    ("Name", "Sequence[str]"),
    ("list[Circle]", "Iterable[Shape]"),
    ("dict[str, Circle]", "Mapping[str, Shape]"),
    ("tuple[int, bool]", "tuple[int, ...]"),
    ("Callable[[Shape], bool]", "Callable[[Circle], int]"),
    ("pathlib.Path", "os.PathLike[str]"),
    ("Literal['a']", "str | None"),
    ("KeyError", "Exception"),
]
UNRELATED = [
    ("list[Circle]", "list[Shape]"),
    ("pathlib.Path", "zipfile.Path"),
    ("Shape", "HasArea"),
]


def rule(old, new):
    apis = (api_of({"lib.py": f"{HEADER}def f(x: {note}): ..."}) for note in (old, new))
    [change] = changes_between(*apis)
    return change.split()[0]


@pytest.mark.parametrize(("narrow", "wide"), WIDER)
def test_only_narrowing_is_incompatible(narrow, wide):
    assert (rule(narrow, wide), rule(wide, narrow)) == (
        "annotation-changed",
        "annotation-incompatible",
    )


@pytest.mark.parametrize(("one", "other"), UNRELATED)
def test_unrelated_types(one, other):
    assert rule(one, other) == "annotation-incompatible"


@pytest.mark.parametrize(("old", "new"), [("other.A", "other.B"), ("Circle", "HasArea")])
def test_what_cannot_be_told_only_changed(old, new):
    assert rule(old, new) == "annotation-changed"
