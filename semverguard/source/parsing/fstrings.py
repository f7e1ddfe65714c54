"""The f-strings of Python 3.12 (PEP 701), made readable for 3.11. They define no API."""

import re
from collections.abc import Callable, Iterator

_START = rb"#[^\n]*|(?:(?<!\w)(?P<prefix>[A-Za-z]{1,2}))?(?P<quote>\"{3}|'{3}|[\"'])"
_IN_CODE = re.compile(_START)
_IN_FIELD = re.compile(_START + rb"|[\[\](){}:]|![rsa](?=\s*[:}])")
_IN_TEXT = re.compile(rb"(?s)\\N\{[\w -]+\}|\\[^{}]|\{\{?|\}|[\"']")


def without_new_fstrings(source: bytes, parse: Callable[[bytes], object]) -> bytes:
    """Each that `parse` refuses gives way to one of the same height, if its fields are valid."""
    pieces: list[bytes] = []
    at = 0
    while found := _IN_CODE.search(source, at):
        fields: list[bytes] = []
        end = _end_of(source, found, fields)
        text = source[found.start() : end]
        try:
            if fields:
                parse(text)
        except SyntaxError:
            for field in fields:
                parse(without_new_fstrings(b"[%b\n]" % field.rstrip().removesuffix(b"="), parse))
            text = b'f"""{_}%b"""' % (b"\n" * text.count(b"\n"))
        pieces += source[at : found.start()], text
        at = end
    return b"".join([*pieces, source[at:]])


def newer_fstrings(source: bytes) -> Iterator[tuple[int, int, str]]:
    """The offset of each that an earlier Python refuses, the minor version it needs, and why."""
    at = 0
    while found := _IN_CODE.search(source, at):
        fields: list[bytes] = []
        at, quote = _end_of(source, found, fields), found["quote"]
        for field in fields:
            if quote in field or b"\\" in field or (len(quote) == 1 and b"\n" in field):
                yield found.start(), 12, "an f-string with its own quote, \\ or a line break in {}"
            elif field.rstrip().endswith(b"="):
                yield found.start(), 8, 'f"{value=}"'


def _end_of(source: bytes, start: re.Match[bytes], fields: list[bytes]) -> int:
    """Of the comment or string that starts there. An f-string's expressions go into `fields`."""
    quote, at = start["quote"], start.end()
    is_formatted = b"f" in (start["prefix"] or b"").lower()
    while quote:
        found = _next(_IN_TEXT, source, at)
        if source.startswith(quote, found.start()):
            return found.start() + len(quote)
        is_field = is_formatted and found[0] == b"{"
        at = _end_of_field(source, found.end(), fields) if is_field else found.end()
    return at


def _end_of_field(source: bytes, start: int, fields: list[bytes]) -> int:
    at, depth = start, 0
    while (found := _next(_IN_FIELD, source, at))[0][0] not in b"}:!" or depth:
        depth += (found[0] in b"([{") - (found[0] in b")]}")
        at = _end_of(source, found, []) if found["quote"] else found.end()
    if not source[start : found.start()].strip():
        raise SyntaxError("an f-string has an empty field")
    fields.append(source[start : found.start()])
    while found[0] != b"}":  # The format specification, which may have fields of its own.
        is_field = found[0][:1] == b"{"
        at = _end_of_field(source, found.start() + 1, fields) if is_field else found.end()
        found = _next(_IN_TEXT, source, at)
    return found.end()


def _next(pattern: re.Pattern[bytes], source: bytes, at: int) -> re.Match[bytes]:
    if found := pattern.search(source, at):
        return found
    raise SyntaxError("a string does not end")
