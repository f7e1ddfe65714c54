"""A summary is the same whether or not its functions were read in an earlier version."""

import random
import re
from pathlib import Path

import pytest

from semverguard.source.libraries import all_libraries
from semverguard.source.parsing import unchanged_functions
from semverguard.source.summarise.module import encoded_summary
from tests.cases import read_cases

ROOT = Path(__file__).parents[2]
BODY = "def f(a=LIMIT, b: Alias = None):\n    x = a\n    return x, b\n"
METHOD = "class C:\n    def open(self):\n        self.size = 1\n        return self\n"
HOOK = "class C:\n    def run(self):\n        self.on(deep=1)\n        return 1\n    def on(self{}):\n        raise NotImplementedError\n"  # noqa: E501
WRITER = "def put(table):\n    table['a'] = 1\n    return table\n"
META = "class M(type):\n    def __new__(m, n, bases, body):\n        body['a'] = 1\n        return type.__new__(m, n, bases, body)\n"  # noqa: E501
INSERTIONS = [
    "\n",
    "# a comment\n",
    "\f\n",
    '"""\n',
    "@property\n",
    "    @staticmethod\n",
    "    self.more = 1\n",
    "        self.more = 1\n",
    "        raise ValueError\n",
    "class Outer:\n",
    "def outer():\n",
    "from a import b as str\n",
    "globals().update(a=1)\n",
    "x = 1 + \\\n",
]


def assert_alike(*versions):
    memory = {}
    for text in versions:
        source = text if isinstance(text, bytes) else text.encode()
        whole = encoded_summary(source, None, all_libraries())
        assert encoded_summary(source, memory, all_libraries()) == whole, source.decode("latin-1")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"LIMIT = 1\n{BODY}", f"LIMIT = True\n{BODY}"),
        (f"LIMIT = [1]\n{BODY}", f"LIMIT = [1]\nLIMIT.append(2)\n{BODY}"),
        (f"from m import A as Alias\n{BODY}", f"from m import B as Alias\n{BODY}"),
        (BODY, f"TEXT = '''\n{BODY}'''\n"),
        (BODY, f"{BODY}\f\n    raise ValueError\n"),
        (BODY, f"\r{BODY}"),
        (METHOD, f"\n\n{METHOD}".replace("\n", "\r\n")),
        (METHOD, METHOD.replace("class C", "if True")),
        (METHOD, METHOD.replace("class C", "def outer()") + "    return open\n"),
        (HOOK.format(""), HOOK.format(", deep=0")),
        (META, f"{META}X = 1\n"),
        (WRITER, f"{WRITER}put(globals())\n"),
        (
            "def f(a='é'):\n    pass\n",
            "# coding: latin-1\ndef f(a='é'):\n    pass\n",
        ),
    ],
)
def test_what_stands_around_a_function_still_counts(old, new):
    assert_alike(old, new, old)


def test_a_function_that_was_read_is_not_parsed_again(monkeypatch):
    memory, parsed, parse = {}, [], unchanged_functions.parse_definitions
    encoded_summary(f"{BODY}{METHOD}".encode(), memory)
    monkeypatch.setattr(
        unchanged_functions, "parse_definitions", lambda text: parsed.append(text) or parse(text)
    )
    encoded_summary(f"import os\n{METHOD}{BODY}".encode(), memory)
    assert [b"return" in text for text in parsed] == [False]


def test_every_case_reads_alike():
    for file in sorted(ROOT.glob("tests/*/cases/*.txt")):
        for case in read_cases(file):
            for path in case.old.keys() & case.new.keys():
                assert_alike(case.old[path], case.new[path])


def edited(text, chance):
    lines = text.splitlines(keepends=True)
    start = chance.randrange(len(lines))
    match chance.randrange(4):
        case 0:
            lines.insert(start, chance.choice(INSERTIONS))
        case 1:
            del lines[start : start + chance.randint(1, 3)]
        case 2:
            blocks = re.split(r"(?m)^(?=def |class )", text)
            lines = [blocks[0], *chance.sample(blocks[1:], len(blocks) - 1)]
        case _:
            lines[start] = re.sub(r"\d+|True|None", "7", lines[start])
    return "".join(lines) or "\n"


@pytest.mark.parametrize("seed", range(20))
def test_randomly_edited_modules_read_alike(seed):
    chance = random.Random(seed)
    for file in chance.sample(sorted(ROOT.glob("semverguard/**/*.py")), 3):
        text = file.read_text("utf-8")
        assert_alike(text, *(edited(edited(text, chance), chance) for _ in range(5)))
