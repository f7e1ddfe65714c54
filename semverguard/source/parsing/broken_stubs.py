"""Reading around the statements of a stub that are not Python, as generators often write them."""

import io
import keyword
import re
import tokenize
from collections.abc import Iterator

from semverguard.source.parsing.syntax import parse

_BETWEEN = (tokenize.NL, tokenize.COMMENT, tokenize.INDENT, tokenize.DEDENT, tokenize.ENCODING)
_CONTINUES = ("elif", "else", "except", "finally", "try")
_DEFINES = re.compile(r"(?:async +)?(?:(def|class) +(\w+)|(\w+) *[:=])")


def without_broken_statements(source: bytes) -> bytes:
    """Each such statement keeps its name and its lines, and says no more. May raise SyntaxError."""
    lines = source.splitlines()
    for first, last in _logical_lines(source):
        rows = slice(first.start[0] - 1, last.end[0])
        text = b"\n".join(lines[rows]).decode("utf-8-sig").strip()
        is_header = last.string == ":"
        if first.string not in _CONTINUES and not _parses(text, is_header):
            stand_in = first.line[: first.start[1]] + _stand_in(text, is_header)
            lines[rows] = [stand_in.encode(), *[b""] * (rows.stop - rows.start - 1)]
    return b"\n".join(lines)


def _logical_lines(source: bytes) -> Iterator[tuple[tokenize.TokenInfo, tokenize.TokenInfo]]:
    """The first and last token of each."""
    tokens: list[tokenize.TokenInfo] = []
    try:
        for token in tokenize.tokenize(io.BytesIO(source).readline):
            if token.type == tokenize.NEWLINE and tokens:
                yield tokens[0], tokens[-1]
                tokens = []
            elif token.type not in _BETWEEN:
                tokens.append(token)
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0]) from error


def _parses(text: str, is_header: bool) -> bool:
    try:
        parse(text + "\n pass" * is_header + "\ndef f(): pass" * text.startswith("@"))
    except SyntaxError:
        return False
    return True


def _stand_in(text: str, is_header: bool) -> str:
    found = _DEFINES.match(text)
    name = found and (found[2] or found[3])
    if found and found[3] and not is_header:
        return "pass" if keyword.iskeyword(found[3]) else f"{name} = _unread()"
    name = "_unread" if not name or keyword.iskeyword(name) else name
    body = "" if is_header else " ..."
    if found and found[1] == "class":
        return f"class {name}(_unread()):{body}"
    return f"def {name}(*args, **kwargs):{body}"
