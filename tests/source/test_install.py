"""Whether a release still imports once it is installed: its requirements, and its lowest Python."""

import sys

import pytest

from semverguard import load_policy
from semverguard.changelog.entries import entries_by_section
from semverguard.impact.analysis import analyse
from semverguard.impact.library import main_releases
from semverguard.impact.sources import read_source
from semverguard.model.rules import Rule
from semverguard.model.witness import witness_of
from semverguard.policy.classify import classify
from semverguard.source.install.new_syntax import syntax_needs
from semverguard.source.install.standard_library import first_minor
from tests.cases import READERS, Case, reading_of
from tests.changelog.support import diff_of

INIT = "lib/__init__.py"


def project(*requirements, python=">=3.9", more=""):
    head = f'[project]\nname = "lib"\nrequires-python = "{python}"\n'
    return {"pyproject.toml": f"{head}dependencies = {list(requirements)}\n{more}", INIT: "A = 1"}


def reading(old, new):
    return reading_of(Case("", old, new, []))


def imports_lost(old, new, packages=()):
    """Each module that is said to fail, with the rule."""
    causes = reading(old, new).compared(READERS, packages).causes
    return {each.symbol: each.fact.rule for cause in causes for each in cause if each.fact.lack}


BROKEN, DOUBTED = {"lib": Rule.IMPORT_BROKEN}, {"lib": Rule.UNVERIFIABLE}
BEFORE = "import sys\nif sys.version_info >= (3, {}):\n    pass\nelse:\n    import wire"
FALLBACK = "try:\n    import {}\nexcept ImportError:\n    import wire"
NET = '[project.optional-dependencies]\nnet = ["wire"]'


@pytest.mark.parametrize(
    ("code", "old", "new", "expected"),
    [
        ("import wire", project("wire"), project(), BROKEN),
        ("import wire", project("wire"), project(more=NET), BROKEN),
        ("from yaml.nodes import Node", project("PyYAML"), project(), BROKEN),
        ("from zope import interface", project("zope.interface"), project(), BROKEN),
        ("import wire", project("wire"), project("wire; python_version < '3.11'"), BROKEN),
        ("import wire", project("wire"), project("wire; sys_platform == 'win32'"), BROKEN),
        ("import wire", project("wire", "glue"), project("glue"), DOUBTED),
        ("import wire", project("cable"), project(), DOUBTED),
        ("import wire", project("wire", "glue"), project("wire"), {}),
        ("import psycopg2", project("psycopg2"), project("psycopg2-binary"), {}),
        ("import host\ndef f(): import glue", project("glue"), project(), {}),
        ("try: import wire\nexcept ImportError: pass", project("wire"), project(), {}),
        ("import wire", project("wire; python_version < '3.9'"), project(), {}),
        (BEFORE.format(11), project("wire; python_version < '3.11'"), project(), BROKEN),
        (BEFORE.format(11), project("wire"), project("wire; python_version < '3.10'"), BROKEN),
        (BEFORE.format(11), project("wire"), project("wire; python_version < '3.11'"), {}),
        (BEFORE.format(9), project("wire"), project(), {}),
        (FALLBACK.format("tomllib"), project("wire"), project(), BROKEN),
        (FALLBACK.format("zoneinfo"), project("wire"), project(), {}),
        (FALLBACK.format("cable"), project("wire"), project(), {}),
    ],
)
def test_a_dropped_requirement_that_is_still_imported(code, old, new, expected):
    assert imports_lost(old | {INIT: code}, new | {INIT: code}) == expected


SCRIPT = 'scripts = {tool = "lib._cli:main"}'


@pytest.mark.parametrize(
    ("old", "new", "code", "expected"),
    [
        (["wire"], [], "", {"lib": Rule.ENTRY_POINT_REMOVED}),
        (["wire", "glue"], ["glue"], "", DOUBTED),
        (["wire"], ["wire"], "import tomllib", {"lib": Rule.ENTRY_POINT_REMOVED}),
        (["wire", "glue"], ["wire"], "import json", {}),
    ],
)
def test_what_only_a_script_needs(old, new, code, expected):
    cli = "import wire\ndef main(): ...\n"
    before = project(*old, more=SCRIPT) | {"lib/_cli.py": cli}
    after = project(*new, more=SCRIPT) | {"lib/_cli.py": cli + code}
    assert imports_lost(before, after) == expected


def test_a_script_is_not_reported_beside_its_broken_package():
    files = {INIT: "import wire", "lib/_cli.py": "def main(): ..."}
    old, new = project("wire", more=SCRIPT) | files, project(more=SCRIPT) | files
    causes = reading(old, new).compared(READERS).causes
    assert [cause[0].fact.rule for cause in causes if cause[0].fact.lack] == [Rule.IMPORT_BROKEN]


@pytest.mark.parametrize(
    "settings",
    [
        {
            "pyproject.toml": '[project]\nname = "lib"\ndynamic = ["dependencies"]\n'
            '[tool.setuptools.dynamic]\ndependencies = {file = ["./needs.txt"]}'
        },
        {"setup.cfg": "[metadata]\nname = lib\n[options]\ninstall_requires = file: needs.txt"},
    ],
)
def test_requirements_in_a_file_of_their_own(settings):
    code = settings | {INIT: "import wire"}
    old = code | {"needs.txt": "\ufeff# What it needs\r\nwire>=1  # Why\r\n"}
    assert imports_lost(old, code | {"needs.txt": ""}) == BROKEN
    assert imports_lost(old, code) == {}  # The build may write the file.


def test_a_module_may_serve_an_extra_but_not_one_for_developers():
    net = {"lib/net.py": "import wire\ndef send(): ...", "README.md": "A library."}
    old, broken = project("wire") | net, {"lib.net": Rule.IMPORT_BROKEN}
    assert imports_lost(old, project(more=NET) | net) == {}
    assert imports_lost(old, project() | net) == broken
    tools = NET.replace('"wire"', '"wire", "linter", "runner"')
    assert imports_lost(old, project(more=tools) | net) == broken
    nothing_else = net | {INIT: ""}
    assert imports_lost(old | nothing_else, project(more=NET) | nothing_else) == broken


def test_an_extra_that_stays_drops_what_its_module_imports():
    net = {"lib/net.py": "import wire\ndef send(): ..."}
    old = project(more=NET) | net
    for left, rule in [("", Rule.IMPORT_BROKEN), ('"glue"', Rule.UNVERIFIABLE)]:
        new = project(more=NET.replace('"wire"', left)) | net
        assert imports_lost(old, new) == {"lib.net": rule}
    assert imports_lost(old, project("wire", more=NET.replace('"wire"', "")) | net) == {}


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        ({"cable": ("wire", []), "glue": ("glue", [])}, BROKEN),
        ({"cable": ("wire", []), "glue": ("glue", ["cable; extra == 'net'"])}, BROKEN),
        ({"cable": ("wire", []), "glue": ("glue", ["tape"]), "tape": ("tape", ["cable"])}, {}),
        ({"cable": ("cable", []), "glue": ("glue", [])}, {}),
        ({"cable": ("wire", []), "glue": ("glue", ["absent"])}, DOUBTED),
    ],
)
def test_an_environment_tells_what_brings_a_package(tmp_path, installed, expected):
    for name, (package, needs) in installed.items():
        (info := tmp_path / f"{name}-1.dist-info").mkdir()
        lines = [f"Name: {name}", *(f"Requires-Dist: {each}" for each in needs)]
        (info / "METADATA").write_text("\n".join(lines), "utf-8")
        (info / "RECORD").write_text(f"{package}/__init__.py,,\n", "utf-8")
    old, new = (
        side | {INIT: "import wire"} for side in (project("cable", "glue"), project("glue"))
    )
    assert imports_lost(old, new, [tmp_path]) == expected


def later(minor, code):
    is_too_new = sys.version_info.minor < minor
    return pytest.param(code, minor, marks=pytest.mark.skipif(is_too_new, reason="cannot parse it"))


@pytest.mark.parametrize(
    ("code", "minor"),
    [
        ("print(a := 1)", 8),
        ("def f(a, /): ...", 8),
        ('f"{a=}"', 8),
        ("with (\n    a as b,  # why\n    c as d,\n):\n    pass", 9),
        ("def f(a: list[int]): ...", 9),
        ("def f():\n    match a:\n        case _: pass", 10),
        ("class A:\n    a: B | None", 10),
        ("from __future__ import annotations\nA = int | str", 10),
        ("import sys\nif sys.version_info < (3, 10):\n    raise ImportError", 10),
        ("class A: ...\ndef f(a: A | A): ...", 10),
        ("from dataclasses import dataclass as d\n@d(slots=True)\nclass A: ...", 10),
        ("import functools\n@functools.cache\ndef f(): ...", 9),
        ("import enum\nclass A(enum.StrEnum): ...", 11),
        ("import typing as t\nclass A:\n    def f(self) -> t.Self: ...", 11),
        ("import os, datetime\ndef f(zone=datetime.UTC): ...", 11),
        ("try: a\nexcept* B: pass", 11),
        ("a[b, *c]", 11),
        ("def f(*a: *Ts): ...", 11),
        ('f"{a["b"]}"', 12),
        ("f'{\"\\n\".join(a)}'", 12),
        later(12, "type A = int"),
        later(12, "def f[T](a): ..."),
        later(13, "class A[T = int]: ..."),
        later(14, "try: a\nexcept B, C: pass"),
        later(14, 'a = t"{b}"'),
        ("match = a[(b, *c)]\nwith (a) as b: pass\nf\"{a['b']} {c == d}\"", None),
        ("from __future__ import annotations\ndef f(a: list[int] | None): ...", None),
        ("def f():\n    a: int | None = b | c", None),
        ("from mine import list\nA = list[int]\nB = READ | WRITE", None),
        ("from __future__ import annotations\nimport typing\ndef f() -> typing.Self: ...", None),
        ("import datetime\ndef f(): return datetime.UTC", None),
        ("import typing\nif OLD:\n    import other as typing\nA = typing.Self", None),
        ("from mine import dataclass\n@dataclass(slots=True)\nclass A: ...", None),
        ("def f(a: Annotated[int, READ | WRITE], b: flags(READ | WRITE)): ...", None),
        ("if TYPE_CHECKING:\n    A = int | None", None),
        ("'''\nmatch a:\n    case b: (c := 1)\n'''", None),
    ],
)
def test_the_python_that_syntax_needs(code, minor):
    text = code.encode()
    assert max((need.minor for need in syntax_needs(text, 7)), default=None) == minor
    if minor:
        assert syntax_needs(text, minor - 1)
        assert not syntax_needs(text, minor)


@pytest.mark.parametrize(
    ("module", "name", "expected"),
    [
        ("tomllib", "loads", (11, "tomllib")),
        ("importlib", "metadata", (8, "importlib.metadata")),
        ("__future__", "annotations", (7, "__future__.annotations")),
        ("typing", "TypeAlias", (10, "typing.TypeAlias")),
        ("typing", "Self", (11, "typing.Self")),
        ("asyncio", "TaskGroup", (11, "asyncio.TaskGroup")),
        ("collections.abc", "Buffer", (12, "collections.abc.Buffer")),
    ],
)
def test_the_python_that_an_import_needs(module, name, expected):
    assert first_minor(module, name) == expected


@pytest.mark.parametrize(
    "dotted", ["os.getuid", "collections.abc.Sized", "asyncio.sleep", "wire.x"]
)
def test_imports_that_any_python_has(dotted):
    assert first_minor(*dotted.rsplit(".", 1))[0] <= 6


MATCH = "match 1:\n    case _: pass\n"
UNION = "def _f(a: int | None): ...\n"
FROM = "import sys\nif sys.version_info >= (3, {}):\n    import tomllib\n"
IF_LATER = "import sys\nif sys.version_info >= (3, 10):\n    from . import fast\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({}, {INIT: "import tomllib"}, BROKEN),
        ({}, {INIT: FROM.format(10)}, BROKEN),
        ({INIT: FROM.format(11)}, {INIT: FROM.format(10)}, BROKEN),
        ({}, {INIT: FROM.format(11)}, {}),
        ({}, {INIT: "from . import _new", "lib/_new.py": MATCH}, BROKEN),
        ({INIT: f"from __future__ import annotations\n{UNION}"}, {INIT: UNION}, BROKEN),
        ({INIT: MATCH}, {INIT: f"import tomllib\n{MATCH}"}, BROKEN),
        (project(python=">=3.10") | {INIT: MATCH}, {INIT: MATCH}, BROKEN),
        (
            {INIT: IF_LATER, "lib/fast.py": MATCH},
            {INIT: "from . import fast", "lib/fast.py": MATCH},
            BROKEN,
        ),
        ({INIT: IF_LATER, "lib/fast.py": ""}, {INIT: IF_LATER, "lib/fast.py": MATCH}, {}),
        ({INIT: "import tomllib"}, {INIT: f"import tomllib\n{MATCH}"}, {}),
        ({}, project(python=">=3.10") | {INIT: MATCH}, {}),
        ({}, {INIT: "try: import tomllib\nexcept ImportError: pass"}, {}),
        ({}, {"lib/tests/test_a.py": MATCH, "lib/_unused.py": MATCH, "lib/a.pyi": UNION}, {}),
        (
            project(python=">=3.6"),
            project("dataclasses", python=">=3.6") | {INIT: "import dataclasses"},
            {},
        ),
    ],
)
def test_only_what_is_newly_untrue_of_the_lowest_python_is_told(old, new, expected):
    assert imports_lost(project() | old, project() | new) == expected


def test_a_new_module_breaks_nobody_and_gets_a_warning():
    old, new = project(), project() | {"lib/new.py": MATCH}
    assert imports_lost(old, new) == {}
    assert reading(old, new).apis[1].warnings == (
        "lib/new.py:1 uses match, which needs Python 3.10, but the metadata admits 3.9.",
    )


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (project("wire") | {INIT: "import wire"}, project() | {INIT: "import wire"}, "breaks"),
        (project() | {INIT: ""}, project() | {INIT: MATCH}, "doubts"),
    ],
)
def test_impact_finds_the_witness(old, new, status):
    sides = reading(old, new)
    [witness] = [witness_of(c[0]) for c in sides.compared(READERS).causes if c[0].fact.breaks]
    releases = main_releases(*sides.apis, READERS.look_up, sides.settlers(READERS))
    found = analyse(*releases, [read_source("a.py", "/app/a.py", witness.encode())], "/app")
    assert [use.rule for use in getattr(found, status)] == [Rule.IMPORT_BROKEN]


def test_each_change_to_a_requirement_has_its_sentence():
    old, new = (
        project("wire", "glue", "tape>=1", more=NET),
        project("paint>=0.4", "tape>=2", more=NET),
    )
    sections, _ = entries_by_section(diff_of(old, new), {})
    [entry] = sections["Changed"]
    heading, *details = (
        "".join(getattr(p, "text", p) for p in line) for line in (entry.text, *entry.details)
    )
    assert heading == "lib changed its requirements."
    assert set(details) == {
        "no longer requires glue",
        "now requires paint>=0.4",
        "now requires tape>=2 in place of tape>=1",
        "now installs wire only with the extra net",
    }


@pytest.mark.parametrize("symbol", ["aid", "lib"])
def test_a_waiver_names_the_distribution_or_its_first_package(tmp_path, symbol):
    modules = '[tool.setuptools]\npackages = ["lib"]\npy-modules = ["aid"]\n'
    old, new = (project(more=modules + extras) | {"aid.py": ""} for extras in (NET, ""))
    policy = tmp_path / "policy.yaml"
    policy.write_text(
        f"waivers: [{{symbol: {symbol}, rule: extra-removed, reason: Unused.}}]", "utf-8"
    )
    classified = classify(reading(old, new).compared(READERS).causes, load_policy(policy))
    assert [(f.symbol, f.also, bool(f.waiver)) for f in classified.findings] == [("lib", (), True)]
    assert not classified.warnings
