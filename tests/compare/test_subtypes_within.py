"""Subtyping within type arguments, and where it must not be decided."""

import pytest

from tests.compare.test_subtypes import rule


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("type[Circle]", "type[Shape]"),
        ("tuple[Circle, Circle]", "tuple[Shape, Shape]"),
        ("tuple[Circle, ...]", "tuple[Shape, ...]"),
        ("tuple[Circle, Circle]", "Sequence[Shape]"),
        ("tuple[Circle, ...]", "Sequence[Shape]"),
        ("Sequence[Circle | bool]", "Sequence[Shape | int]"),
        ("Callable[[Shape], int]", "Callable[[Circle], int]"),
    ],
)
def test_only_narrowing_an_argument_is_incompatible(narrow, wide):
    assert rule(narrow, wide) == "annotation-changed"
    assert rule(wide, narrow) == "annotation-incompatible"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Literal['a']", "int"),
        ("tuple[str, str]", "tuple[int, ...]"),
        ("tuple[str, ...]", "Sequence[int]"),
        ("Shape", "Circle"),
        ("None", "HasArea"),
    ],
)
def test_a_type_that_certainly_does_not_fit(old, new):
    assert rule(old, new) == "annotation-incompatible"


@pytest.mark.parametrize(
    ("old", "new"),
    [("Callable[..., int]", "Callable[[int], int]"), ("Callable", "Callable[[int], int]")],
)
def test_a_callable_that_says_less_may_fit(old, new):
    assert rule(old, new) == "annotation-changed"
