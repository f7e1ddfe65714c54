"""What a change in a function's body comes to for the code that calls it."""

import pytest

from semverguard.impact.analysis import analyse
from semverguard.impact.library import main_releases
from semverguard.impact.sources import read_source
from tests.cases import READERS, Case, reading_of

RAISES = "def f(a=None):\n    if a: raise {}('no')\n"
DEFAULT = "def f(wait={}):\n    return wait{}\n"
PIPE = "class Pipe:\n    def send(self): ...\n"
RENAMED = "def f(width=3, pad=None):\n    if pad is not None: width = pad\n    return width\n"
ERRORS = RAISES.format("KeyError"), RAISES.format("ValueError")
RESULTS = f"{PIPE}def f() -> Pipe: return Pipe()", f"{PIPE}def f() -> list[Pipe]: return [Pipe()]"
STARS = "def f(*args, **kwargs): return sum(args)", "def f(a): return a"


@pytest.mark.parametrize(
    ("sides", "client", "expected"),
    [
        (ERRORS, "try: f()\nexcept KeyError: pass", ["doubts exception-changed"]),
        (ERRORS, "try: f()\nexcept LookupError: raise SystemExit", ["doubts exception-changed"]),
        (ERRORS, "with contextlib.suppress(KeyError): f()", ["doubts exception-changed"]),
        (ERRORS, "try: f()\nexcept (KeyError, ValueError): pass", []),
        (ERRORS, "try: f()\nexcept Exception: pass", []),
        (ERRORS, "f()", []),
        ((DEFAULT.format(30, ""), DEFAULT.format(None, "")), "f()", ["doubts default-changed"]),
        ((DEFAULT.format(30, ""), DEFAULT.format(None, "")), "f(5)", []),
        ((DEFAULT.format(30, ""), DEFAULT.format(None, " or 30")), "f()", []),
        (RESULTS, "f().send()", ["breaks result-changed"]),
        (RESULTS, "print(f())", ["doubts result-changed"]),
        (STARS, "f(1, 2)", ["breaks variadic-removed"]),
        (STARS, "f(1)", []),
        ((DEFAULT.replace("wait", "pad").format(3, ""), RENAMED), "f(7); f(pad=7); f()", []),
    ],
)
def test_a_call(sides, client, expected):
    old, new = ({"lib/__init__.py": text} for text in sides)
    reading = reading_of(Case("", old, new, []), whole=True)
    code = f"import contextlib\nfrom lib import f\n{client}\n"
    releases = main_releases(*reading.apis, READERS.look_up, reading.settlers(READERS))
    found = analyse(*releases, [read_source("main.py", "/app/main.py", code.encode())], "/app")
    statuses = ("breaks", "doubts", "guarded")
    assert [f"{each} {use.rule}" for each in statuses for use in getattr(found, each)] == expected
