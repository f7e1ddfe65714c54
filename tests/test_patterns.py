"""Before 3.11.5, as in Debian 12, a possessive repeat of a group fails unless that is atomic."""

import ast
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "semverguard"
TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?>|\(|\)(?:[*+?]\+)?")


def is_safe(pattern):
    opened = []
    for token in TOKEN.findall(pattern):
        if token.startswith("("):
            opened.append(token)
        elif token.startswith(")") and opened and opened.pop() == "(" and token != ")":
            return False
    return True


@pytest.mark.parametrize(("pattern", "expected"), [("(?:a|b)*+", False), ("((?>a|[)])*+)", True)])
def test_the_check_tells_them_apart(pattern, expected):
    assert is_safe(pattern) is expected


def test_every_possessive_group_is_atomic():
    nodes = (
        node for file in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))
    )
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    texts = [v.decode("latin-1") if isinstance(v, bytes) else str(v) for v in values]
    assert [text for text in texts if not is_safe(text)] == []
