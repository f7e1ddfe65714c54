"""What a report says of a change: its words, its old and new form, and its witness."""

from pathlib import Path

import pytest

from semverguard.model.phrases import Said
from semverguard.model.witness import witness_of
from tests.cases import READERS, api_of, compare, parameters, reading_of

HEADER = """
import contextlib, typing
K, V = typing.TypeVar("K"), typing.TypeVar("V")
"""
# Old code, new code, the message, and the witness.
TOLD = [
    ("def f(a=1): ...", "def f(a): ...", "a is now required", "lib.f()"),
    (
        "def f(a=1): ...",
        "def f(a=2): ...",
        "default of a changed from 1 to 2",
        "lib.f()  # a is now 2",
    ),
    ("def f(a): ...", "def f(a, /): ...", "a is now positional-only", "lib.f(a=a)"),
    ("def f(a=1, b=1): ...", "def f(*, a=1, b=1): ...", "a is now keyword-only", "lib.f(a)"),
    ("def f(a, /): ...", "def f(a): ...", "a can now be passed by keyword", None),
    ("def f(*, a): ...", "def f(a): ...", "a can now be passed by position", None),
    (
        "def f(a=1, b=1, c=1): ...",
        "def f(b=1, c=1, a=1): ...",
        "a moved from position 1 to 3",
        "lib.f(a)  # a now lands in b",
    ),
    (
        "def f(a=1, b=1): ...",
        "def f(c=2, a=1, b=1): ...",
        "c was inserted before a",
        "lib.f(a)  # a now lands in c",
    ),
    (
        "def f(*rest): ...",
        "def f(a=1, *rest): ...",
        "a was inserted before *rest",
        "lib.f(extra)  # extra now lands in a",
    ),
    (
        "def f(): ...",
        "async def f(): ...",
        "was a plain function, and is now async",
        "assert not inspect.iscoroutine(lib.f())",
    ),
    (
        "async def f(): ...",
        "def f(): ...",
        "was async, and is now a plain function",
        "await lib.f()",
    ),
    (
        "@contextlib.contextmanager\ndef f(): yield",
        "@contextlib.asynccontextmanager\nasync def f(): yield",
        "was a context manager, and is now an async context manager",
        "with lib.f(): ...",
    ),
    (
        "def f(a): return 1",
        "def f(a): raise NotImplementedError('gone')",
        "now raises whenever it is used",
        "lib.f(a)",
    ),
    (
        "def f(): return 1, 2",
        "def f(): return 1, 2, 3",
        "returns 3 values where it returned 2",
        "[item0, item1] = lib.f()",
    ),
    (
        "def f() -> int: return 1",
        "def f() -> str: return ''",
        "return type changed from int to str",
        "assert isinstance(lib.f(), int)",
    ),
    ("def f(a): ...", "f = 1", "was a function, and is now an attribute", "lib.f(a)"),
    ("X = 1", "X = 'one'", "type changed from int to str", "assert isinstance(lib.X, int)"),
    ("class C: ...", "", "class removed", "from lib import C"),
    (
        "class C(typing.NamedTuple):\n a: int",
        "class C(typing.NamedTuple):\n a: int\n b: int = 0",
        "has 2 fields where it had 1",
        "[a] = c",
    ),
    (
        "class C(typing.TypedDict): ...",
        "class C: ...",
        "was a TypedDict, and its values are no longer dictionaries",
        "assert issubclass(lib.C, dict)",
    ),
    ("class C: ...", "class C:\n __hash__ = None", "instances cannot be hashed", "hash(c)"),
    (
        "class C(typing.Generic[K]): ...",
        "class C(typing.Generic[K, V]): ...",
        "changed its number of type arguments from 1 to 2",
        "lib.C[int]",
    ),
    (
        "class C(typing.Generic[K, V]): ...",
        "class C(typing.Generic[K]): ...",
        "changed its number of type arguments from 2 to 1",
        "lib.C[int, int]",
    ),
]


def lead_change(old, new):
    sides = (api_of({"lib.py": HEADER + text}) for text in (old, new))
    leads = [cause[0] for cause in compare(*sides).causes]
    return next((change for change in leads if change.fact.breaks), leads[0])


@pytest.mark.parametrize(("old", "new", "message", "witness"), TOLD)
def test_message_and_witness(old, new, message, witness):
    change = lead_change(old, new)
    assert (str(change.fact.said), witness_of(change)) == (message, witness)


@pytest.mark.parametrize(
    ("old", "new", "forms"),
    [
        ("X = 1", "X = 2", ("1", "2")),
        ("X = 1", "X = 'one'", ("int", "str")),
        ("def f(): ...", "f = 1", ("function", "attribute")),
        ("def f(a): ...", "def f(b): ...", ("(a)", "(b)")),
    ],
)
def test_old_and_new_form(old, new, forms):
    fact = lead_change(old, new).fact
    assert (fact.before, fact.after) == forms


@pytest.mark.parametrize(
    ("old", "new", "successor"),
    [
        ("def load_file(path): ...", "def load_files(path): ...", "lib.load_files"),
        ("def load_file(path): ...", "def shutdown(path): ...", None),
        ("class C:\n def get_a(self): ...", "class C:\n def get_as(self): ...", "lib.C.get_as"),
    ],
)
def test_a_removed_name_points_to_one_like_it(old, new, successor):
    assert lead_change(old, new).successor == successor


def test_a_name_that_moved_points_to_its_new_module():
    old = {"lib/__init__.py": "def load(path): ...", "lib/io.py": ""}
    new = {"lib/__init__.py": "", "lib/io.py": "def load(path): ..."}
    causes = compare(api_of(old), api_of(new)).causes
    assert {cause[0].symbol: cause[0].successor for cause in causes}["lib.load"] == "lib.io.load"


def _is_filled(value):
    if isinstance(value, Said):
        return bool(str(value)) and all(_is_filled(each) for _, each in value.slots)
    return isinstance(value, str | int)


@pytest.mark.parametrize(
    "case",
    [
        case
        for case in parameters(Path(__file__).parents[1] / "rules/cases")
        if case.values[0].changes
    ],
)
def test_every_slot_of_a_message_is_filled(case):
    for cause in reading_of(case).compared(READERS).causes:
        assert isinstance(cause[0].fact.said, Said)
        assert _is_filled(cause[0].fact.said)
