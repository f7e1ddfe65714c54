"""A golden's text: decoding it, telling it from other text protos, and finding lines in it."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property

from semverguard.goldens.header import MARK
from semverguard.goldens.schema import MalformedError

_SNIFFED_BYTES = 2**16
_USUAL_START = re.compile(rb'path: "[^\n]*+\ntf_(?:module|class|proto) \{')
_BODY = re.compile(r"\btf_(?:module|class|proto)\s*+:?\s*+[{<]")
_FIELD = re.compile(r"^[ \t]*+([A-Za-z_]\w*+)[ \t]*+[:{<]", re.MULTILINE)
_GOLDEN_FIELDS = {"is_instance", "member_method", "mtype", "argspec"}
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_GUTTER = re.compile(r"^(?>[^\S\n]*+(?:\d++[:.]?|\||```\w*+))++|\|[^\S\n]*+$", re.MULTILINE)
_PATH_LINE = re.compile(r"^[^\S\n]*+path *+: *+[\"']", re.MULTILINE)
_NAME = re.compile(r"""name(?<![\w"]name) *+: *+["']([^"'\n]*+)["']""")
_TOKEN = re.compile(_NAME.pattern + r"""|"(?>[^"\\\n]|\\.)*+"?|#.*|[{}\n]""")


class Content(Enum):
    GOLDEN = auto()
    UNRELATED = auto()  # A graph, an op definition, a label map.
    UNCLEAR = auto()  # Empty, binary or cut short: damage, if it lies among goldens.


def sniff(content: bytes) -> Content:
    if _USUAL_START.match(content):
        return Content.GOLDEN
    start = content[:_SNIFFED_BYTES].decode("utf-8-sig", errors="replace")
    if MARK in start or (_BODY.search(start) and "path" in start):
        return Content.GOLDEN
    fields = set(_FIELD.findall(start))
    if fields - {"path", "requires_python"} and not (
        fields & _GOLDEN_FIELDS or _BODY.search(start)
    ):
        return Content.UNRELATED
    return Content.UNCLEAR


def decode(content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise MalformedError("the text is not UTF-8", line) from error
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def refuse_conflict(text: str) -> None:
    if match := _CONFLICT.search(text):
        raise MalformedError("a merge conflict is unresolved", line_at(text, match.start()))


def without_viewer(text: str) -> str:
    """What a web viewer added, blanked out so that lines keep their numbers."""
    text = _GUTTER.sub("", text)
    start = _PATH_LINE.search(text)
    if not start or _BODY.search(text, 0, start.start()):
        return text
    above = text[: start.start()].split("\n")
    return "\n".join(line if line.startswith("#") else "" for line in above) + text[start.start() :]


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def path_line(text: str) -> int:
    match = _PATH_LINE.search(text)
    return line_at(text, match.start()) if match else 1


class Outline:
    """Where each name stands in a golden. Few are ever asked for, so it is found on demand."""

    def __init__(self, text: str, is_proto: bool) -> None:
        self._text = text
        self._is_proto = is_proto

    @cached_property
    def lines(self) -> dict[tuple[str, ...], dict[str, int]]:
        return self._nested_lines() if self._is_proto else {(): self._flat_lines()}

    def _flat_lines(self) -> dict[str, int]:
        found = {}
        line, position = 1, 0
        for match in _NAME.finditer(self._text.partition("\n  importable_")[0]):
            line += self._text.count("\n", position, match.start())
            found[match[1]], position = line, match.start()
        return found

    def _nested_lines(self) -> dict[tuple[str, ...], dict[str, int]]:
        found: dict[tuple[str, ...], dict[str, int]] = {}
        names: list[str] = []
        depths: list[int] = []
        line = 1
        for token in _TOKEN.finditer(self._text):
            if token[0] == "\n":
                line += 1
            elif token[0] == "{":
                depths.append(len(names))
            elif token[0] == "}" and depths:
                del names[depths.pop() :]
            elif token[1] is not None and depths:
                names[depths[-1] :] = [token[1]]
                # The message's own name leads to none of its members.
                found.setdefault(tuple(names[1:-1]), {})[token[1]] = line
        return found


class Lines(Mapping[str, int]):
    """The lines of one scope's members."""

    def __init__(self, outline: Outline, trail: tuple[str, ...]) -> None:
        self._outline = outline
        self._trail = trail

    def __getitem__(self, name: str) -> int:
        return self._outline.lines.get(self._trail, {})[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._outline.lines.get(self._trail, {}))

    def __len__(self) -> int:
        return len(self._outline.lines.get(self._trail, {}))
