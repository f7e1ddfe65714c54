"""Text format as generators lay it out, one field to a line: read quickly, and written.

The reader accepts only what it is sure of. It leaves all else, faults included, to `authority`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from semverguard.goldens.schema import ENUMS, MAX_DEPTH, MESSAGES, Record

_STRING = r'"((?>[^"\\\n]++|\\[\\\'"nrt]|\\[0-3][0-7][0-7])*+)"'
_LINE = re.compile(rf" *+(?:(\w++)(?::? (\{{)|: (?:{_STRING}|([-\w]++)))|(\}})|#.*+|) *+", re.ASCII)
_PLAIN_MEMBER = re.compile(
    r'  (member|member_method) \{\n    name: "(\w++)"\n    (mtype|argspec): "([^"]*+)"'
)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,8}")
_FLAGS = {"true": True, "false": False}
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | str.maketrans(
    {"\\": r"\\", '"': r"\"", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)
_SKIP, _CLOSE, _OPEN, _SET = range(4)


class UnusualLayoutError(Exception):
    """The text is not for this reader to judge."""


def parse(text: str, message: str = "Golden") -> Record:
    record: Record = {}
    outer: list[tuple[Record, str]] = []
    for line in text.split("\n"):
        action, key, value, repeated = _step(line, message)
        if action >= _OPEN:
            item = {} if action == _OPEN else value
            if key not in record:
                record[key] = [item] if repeated else item
            elif repeated:
                record[key].append(item)
            else:
                raise UnusualLayoutError
            if action == _OPEN:
                outer.append((record, message))
                record, message = item, value
                if len(outer) > MAX_DEPTH:
                    raise UnusualLayoutError
        elif action == _CLOSE:
            if not outer:
                raise UnusualLayoutError
            record, message = outer.pop()
    if outer:
        raise UnusualLayoutError
    return record


def parse_member(text: str) -> tuple[str, Record]:
    """The field and record of one member, given without its closing brace."""
    if match := _PLAIN_MEMBER.fullmatch(text):
        key, name, field, string = match.groups()
        string = string.replace("\\'", "'")
        if "\\" not in string and "\n" not in string:
            return key, {"name": name, field: string}
    match list(parse(text + "\n}", "Scope").items()):
        case [("member" | "member_method" as key, [record])]:
            return key, record
    raise UnusualLayoutError


@lru_cache(maxsize=4096)
def _step(line: str, message: str) -> tuple[int, str, Any, bool]:
    """What a line does: the action, the field, its value or message type, and if it repeats."""
    match = _LINE.fullmatch(line)
    if not match:
        raise UnusualLayoutError
    key, opening, string, token, closing = match.groups()
    if key is None:
        return (_CLOSE if closing else _SKIP), "", None, False
    if key not in MESSAGES[message]:
        raise UnusualLayoutError
    type_name, repeated = MESSAGES[message][key]
    if string is not None and type_name == "string":
        return _SET, key, _unescape(string), repeated
    if opening and type_name in MESSAGES:
        return _OPEN, key, type_name, repeated
    if token in ENUMS.get(type_name, ()):
        return _SET, key, token, repeated
    if token in _FLAGS and type_name == "bool":
        return _SET, key, _FLAGS[token], repeated
    if token and type_name == "int32" and _INTEGER.fullmatch(token):
        return _SET, key, int(token), repeated
    raise UnusualLayoutError


def _unescape(string: str) -> str:
    if "\\" not in (plain := string.replace("\\'", "'")):
        return plain
    try:
        # Escapes stand for bytes of UTF-8.
        return string.encode().decode("unicode_escape").encode("latin-1").decode()
    except UnicodeError as error:
        raise UnusualLayoutError from error


def lines(record: Record, message: str = "Golden", indent: str = "") -> Iterator[str]:
    """The record in the generator's layout. A message may be given as its finished text."""
    for key, (type_name, repeated) in MESSAGES[message].items():
        if key not in record:
            continue
        for value in record[key] if repeated else [record[key]]:
            if type_name in MESSAGES:
                yield f"{indent}{key} {{\n"
                yield from [value] if type(value) is str else lines(value, type_name, indent + "  ")
                yield f"{indent}}}\n"
            elif type_name == "string":
                printable = value.encode(errors="backslashreplace").decode()
                yield f'{indent}{key}: "{printable.translate(_ESCAPES)}"\n'
            else:
                yield f"{indent}{key}: {str(value).lower() if type_name == 'bool' else value}\n"
