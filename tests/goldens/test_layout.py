"""The quick reader against protobuf's, on goldens that are damaged at random."""

import random
import re

import pytest

from semverguard.goldens import authority, layout
from semverguard.goldens.parser import Parser
from semverguard.goldens.schema import MalformedError
from tests.goldens.test_format import MODULE
from tests.goldens.test_reader import LIB, PROTO

OURS = r"""# semverguard golden, format 1, from source. Do not edit.
path: "lib.A"
tf_class {
  is_instance: "<class \'lib.A\'>"
  hashable: NO
  member {
    name: "größe"
    mtype: "<type \'int\'>"
    value: "\303\251\\"
  }
  member_method {
    name: "f"
    argspec: "args=[\'self\', \'a\', \'b\'], varargs=x, keywords=None, defaults=[\'(1,)\', \'a\'], "
    parameter: "a: int = 1"
    parameter: "/"
    overload {
      parameter: "*"
      parameter: "b"
    }
  }
}
"""
PIECES = [*"{}<>[]()\"'\\:,;#|=*/-. \n\t\r\0é\xa0", "\\x", "\\u00e9", "\\377", "0", "010", "9" * 12]
PIECES += ["  }\n", "  member {\n", "tf_class {\n", "true", "None", "\\\\u12", "\\\\x1"]


def damaged(chance):
    text = chance.choice([LIB, PROTO, OURS, MODULE])
    for _ in range(chance.randint(1, 3)):
        parts = chance.choice([list(text), text.splitlines(True), re.split(r"(\W)", text)]) or [""]
        at = chance.randrange(len(parts))
        replacement = chance.choice([chance.choice(PIECES), chance.choice(parts), ""])
        parts[at : at + chance.randint(0, 1)] = [replacement]
        text = "".join(parts)
    return text


def outcome(text):
    """What a caller sees of a golden, or None if it is refused with a line."""
    try:
        golden = Parser().parse(text.encode())
    except MalformedError as error:
        assert error.line >= 1
        return None
    return {
        path: (
            scope.form,
            scope.members,
            scope.origin,
            scope.bases,
            scope.importable,
            scope.hashable,
        )
        for path, scope in golden.scopes.items()
    }


def unusual(*_):
    raise layout.UnusualLayoutError


@pytest.mark.parametrize("seed", range(3))
def test_both_readers_agree(seed, monkeypatch):
    chance = random.Random(seed)
    texts = [damaged(chance) for _ in range(400)]
    quick = list(map(outcome, texts))
    monkeypatch.setattr(layout, "parse", unusual)
    for text, expected in zip(texts, quick, strict=True):
        assert outcome(text) == expected, text
    assert 40 < sum(map(bool, quick)) < 360


@pytest.mark.parametrize("text", [LIB, PROTO, OURS])
def test_the_generators_layout_is_read_quickly(text):
    assert layout.parse(text) == authority.parse(text)
