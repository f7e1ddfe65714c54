import json
import re
from pathlib import Path

import pytest
from docutils import nodes
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from semverguard.changelog.entries import Credit
from semverguard.changelog.formats import render_notes
from semverguard.changelog.markup import Code, Link, as_markdown, as_rst
from semverguard.changelog.notes import notes_on
from semverguard.changelog.syntax import RST
from semverguard.model.rules import OF_SCRIPTS
from tests.cases import parameters
from tests.changelog.support import diff_of, parsed_rst, written
from tests.policy.support import policy

DEPRECATED = "from warnings import deprecated\n"


def entries(old, new, rules=None):
    return re.findall(
        r"(?m)^(?:- )?((?:  -|[^#\n]).*)", render_notes(notes_on(diff_of(old, new, rules)))
    )


def test_a_whole_section():
    old = "def load(path, mode='r'): ...\ndef save(): ...\ndef dump(): ...\nLIMIT = 1"
    new = (
        f"{DEPRECATED}def load(file): ...\n@deprecated('Use ``write``')\ndef dump(): ...\n"
        "class Pool: ...\nLIMIT = 2\ndef write(data: bytes, *, flush=False): ..."
    )
    assert render_notes(notes_on(diff_of(old, new), "2025-03-02")) == (
        "## [1.2.0] - 2025-03-02\n\n"
        "### Removed\n\n"
        "- **Breaking:** Function `lib.save()`.\n\n"
        "### Changed\n\n"
        "- **Breaking:** `lib.load()`: parameter `mode` removed; `path` renamed to `file`.\n"
        "  - Before: `load(path, mode='r')`\n"
        "  - After: `load(file)`\n"
        "- `lib.LIMIT`: value changed from `1` to `2`.\n\n"
        "### Added\n\n"
        "- Class `lib.Pool`.\n"
        "- Function `lib.write(data, *, flush=False)`.\n\n"
        "### Deprecated\n\n"
        "- Function `lib.dump()`. Use `write`.\n"
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "def color(a): ...",
            "def colour(a): ...",
            "**Breaking:** Function `lib.color()`. Probably renamed to `colour`.",
        ),
        (
            {"lib/__init__.py": "", "lib/a.py": "def f(x): ...", "lib/b.py": ""},
            {"lib/__init__.py": "", "lib/a.py": "", "lib/b.py": "def f(x): ..."},
            "**Breaking:** Function `lib.a.f()`. Moved to `lib.b.f`.",
        ),
        (
            {"lib/__init__.py": "from lib.a import f", "lib/a.py": "def f(x): ..."},
            {"lib/__init__.py": "", "lib/a.py": "def f(x): ..."},
            "**Breaking:** Function `lib.f()`. Still available as `lib.a.f`.",
        ),
        (
            f"{DEPRECATED}@deprecated('Use :func:`~lib.g`')\ndef f(): ...",
            "",
            '**Breaking:** Function `lib.f()`. It had been deprecated: "Use `lib.g`."',
        ),
        (
            "class A:\n def run(self): ...\nclass B(A): ...",
            "class A:\n def run(self): ...\nclass B: ...",
            "**Breaking:** `lib.B` no longer derives from `lib.A`. It loses `run`.",
        ),
        (
            "class A:\n def __init__(self): ...",
            "class A:\n def __init__(self, a=1, b=2): ...",
            "`lib.A()`: optional parameters `a` and `b` added.",
        ),
        (
            "def f(to='a to b'): ...",
            "def f(to='c to d'): ...",
            "**Breaking:** `lib.f()`: default of `to` changed from `'a to b'` to `'c to d'`. "
            "To keep the old behaviour, pass the old value.",
        ),
        (
            "def f(x): ...\ndef g(x): ...\ndef h(x): ...",
            "def f(): ...\ndef g(): ...\ndef h(): ...",
            "**Breaking:** `lib.f()`, `lib.g()` and `lib.h()`: parameter `x` removed.",
        ),
        ("", "class A: ...\nclass B: ...\nclass C: ...", "Classes `A`, `B` and `C` of `lib`."),
        (
            "def f(a: int): ...\ndef g() -> A: ...",
            "def f(a: int | str): ...\ndef g() -> B: ...",
            "Type annotations of `lib.f()` and `lib.g()`.",
        ),
        ("def f(a): ...", "def f(*args, **kwargs): ...", "No certain changes to the public API."),
        ("A = 1", "A = 1", "No changes to the public API."),
    ],
)
def test_wording(old, new, expected):
    assert entries(old, new)[0] == expected


def test_a_long_signature_shows_what_changed():
    head, tail = (", ".join(f"{side}_option_{n}=None" for n in range(4)) for side in "ab")
    old, new = f"def f(x, {head}, {tail}): ...", f"def f(x, {head}, new=1, {tail}): ..."
    assert entries(old, new) == [
        "**Breaking:** `lib.f()`: `new` was inserted before `b_option_0`. "
        "Pass the arguments from there on by keyword.",
        "  - Before: `f(x, ..., b_option_0=None, ...)`",
        "  - After: `f(x, ..., new=1, b_option_0=None, ...)`",
    ]


def test_a_required_parameter_in_front_is_told_once():
    assert entries("def f(a): ...", "def f(ctx, a): ...") == [
        "**Breaking:** `lib.f()`: required parameter `ctx` added.",
        "  - Before: `f(a)`",
        "  - After: `f(ctx, a)`",
    ]


def test_parameters_with_one_fate_share_a_clause():
    assert entries("def f(a, b, c=1, d=2): ...", "def f(*, a, b, **kwargs): ...")[0] == (
        "**Breaking:** `lib.f()`: `c` and `d` went into `**kwargs`; `a` and `b` are now "
        "keyword-only; `**kwargs` added."
    )


def test_a_waived_break_is_still_marked_and_gives_its_reason():
    waiver = {"symbol": "lib.f", "rule": "member-removed", "reason": "Never worked"}
    rules = policy(json.dumps({"waivers": [waiver]}))
    assert entries("def f(): ...", "", rules) == ["**Breaking:** Function `lib.f()`. Never worked."]


def test_a_doubt_that_the_policy_takes_seriously_is_told():
    [entry] = entries("def f(a): ...", "def f(*args, **kwargs): ...", policy("extends: strict"))
    assert entry.startswith("**Breaking:** `lib.f()`: signature")


def test_names_from_different_commits_do_not_share_an_entry():
    diff = diff_of("", "A = 0\nB = 1\nC = 2\nD = 3\nE = 4")
    first, second = Credit(Link("aaa", "http://a"), Link("#1", "http://b")), Credit(Link("b", None))
    credits = {f: second if f.symbol == "lib.E" else first for f in diff.changes}
    assert render_notes(notes_on(diff, None, credits)).splitlines()[-2:] == [
        "- Attributes `A`, `B`, `C` and `D` of `lib`. ([#1](http://b), [aaa](http://a))",
        "- Attribute `lib.E`. (b)",
    ]


@pytest.mark.parametrize("case", list(parameters(Path(__file__).parents[1] / "rules/cases")))
def test_every_rule_is_worded_in_valid_rst_with_its_parameter_as_code(case):
    diff = diff_of(case.old, case.new)
    tree = parsed_rst(written("", notes_on(diff), RST))
    code = {node.astext() for node in tree.findall(nodes.literal)}
    for finding in diff.changes:
        if finding.parameter and finding.level != "patch":
            # A script's parameter is a path, as `tool/sync/--format=xml`, and is told word by word.
            is_path = finding.rule in OF_SCRIPTS
            named = re.split("[/=]", finding.parameter) if is_path else [finding.parameter]
            assert set(named) <= {*code, *(" ".join(code).split() if is_path else ())}


AWKWARD = st.text("`*_[]()<>&;:#@!|~\\-+=.'\"/1a é\n", min_size=1).filter(str.strip)


def squeezed(*texts):
    return "".join("".join(texts).split())


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@example("javascript:alert(1) a@b.org", "``", "x_ |y| ends::")
@example("a", "`", "http://a.b")
@example("(", ")", "a")
@example("<", ">", "a")
@given(AWKWARD, AWKWARD, AWKWARD)
def test_users_text_stays_text(before, code, after):
    line = ["Say ", before, Code(code), after]
    tree = parsed_rst(f"- {as_rst(line)}\n")
    kinds = {type(node).__name__ for node in tree.findall(nodes.Element)}
    assert kinds == {"document", "bullet_list", "list_item", "paragraph", "literal"}
    assert squeezed(tree.astext()) == squeezed("Say", before, code, after)
    [_, inline, _] = MarkdownIt("commonmark").parse(as_markdown(line))
    assert {token.type for token in inline.children} == {"text", "code_inline"}
    shown = (token.content for token in inline.children)
    assert squeezed(*shown) == squeezed("Say", before, code, after)
