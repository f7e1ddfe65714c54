"""Adding waivers to a policy's text, and leaving what people wrote as it is."""

import codecs
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from semverguard.errors import SemverguardError
from semverguard.policy.document import Node, parse
from semverguard.policy.load import MAX_POLICY_BYTES

Entry = Mapping[str, str]
_LINE_END = re.compile(r"\r\n|\r|\n")
_PLAIN = re.compile(r"(?!null$)[a-z_][\w.-]*", re.ASCII | re.IGNORECASE)


def with_waivers(content: bytes, path: str, entries: Sequence[Entry]) -> bytes:
    """The content of a valid policy, with `entries` after its other waivers."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    try:
        text = content.decode("utf-8-sig")
        edited = mark + _Editor(text, entries).edited().encode()
        is_right = _data(parse(edited, path)) == _expected(parse(content, path), entries)
    except UnicodeDecodeError as error:
        raise SemverguardError("is not UTF-8, so it is left as it is. Save it so.", path) from error
    except (yaml.YAMLError, SemverguardError):
        is_right = False
    if not is_right:
        cure = 'Write each key at the start of a line, and each waiver after a "- ".'
        raise SemverguardError(f"is laid out so that waivers cannot be added. {cure}", path)
    if len(edited) > MAX_POLICY_BYTES:
        limit = f"would go over the limit of {MAX_POLICY_BYTES >> 20} MiB"
        raise SemverguardError(f"{limit}. Waive these changes with a pattern.", path)
    return edited


def scalar(text: str) -> str:
    """The text as one line of YAML."""
    if _PLAIN.fullmatch(text):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


class _Editor:
    def __init__(self, text: str, entries: Sequence[Entry]) -> None:
        self._text = text
        self._newline = match[0] if (match := _LINE_END.search(text)) else "\n"
        self._rows = [[f"{key}: {scalar(value)}" for key, value in e.items()] for e in entries]
        self._flow = ", ".join(f"{{{', '.join(row)}}}" for row in self._rows)

    def edited(self) -> str:
        # This loader counts characters, but takes no tab where the faster one does.
        top = yaml.compose(self._text.replace("\t", " "), yaml.SafeLoader)
        if not isinstance(top, yaml.MappingNode):
            return self._lines_at(len(self._text), ["waivers:", *self._block(2)])
        for key, value in top.value:
            if key.value.strip().lower() == "waivers":
                return self._extended(top, key, value)
        if top.flow_style:
            after = _last(top).end_mark.index if top.value else top.start_mark.index + 1
            return self._replaced(after, after, f"{', ' * bool(top.value)}waivers: [{self._flow}]")
        indent = top.start_mark.column
        lines = ["", f"{' ' * indent}waivers:", *self._block(indent + 2)]
        return self._lines_at(top.end_mark.index, lines)

    def _extended(self, top: Any, key: Any, value: Any) -> str:
        start, end = value.start_mark.index, value.end_mark.index
        is_list = isinstance(value, yaml.SequenceNode)
        if isinstance(value, yaml.ScalarNode) or not value.value:
            if top.flow_style:
                return self._replaced(start, end, f" [{self._flow}]")
            is_one_line = value.start_mark.line == value.end_mark.line
            if is_one_line:
                start = len(self._text[:start].rstrip(" \t"))
                self._text = self._replaced(start, end, "")
                lines = self._block(key.start_mark.column + 2)
                return self._lines_at(self._line_after(start), lines)
            return self._replaced(start + 1, start + 1, self._flow)
        if value.flow_style and is_list:
            after = value.value[-1].end_mark.index
            return self._replaced(after, after, f", {self._flow}")
        if value.flow_style:
            return self._replaced(start, end, f"[{self._text[start:end]}, {self._flow}]")
        end = self._line_after(_last(value).end_mark.index)
        written = self._text[start:end]
        self._text = self._lines_at(end, self._block(value.start_mark.column))
        if is_list:
            return self._text
        # A lone waiver went without its dash.
        return self._replaced(start, end, "- " + re.sub(r"(?<=[\r\n])(?= )", "  ", written))

    def _block(self, indent: int) -> list[str]:
        return [
            " " * indent + ("  " if index else "- ") + line
            for row in self._rows
            for index, line in enumerate(row)
        ]

    def _line_after(self, index: int) -> int:
        if self._text[index - 1] in "\r\n":  # A block of text ends with its line.
            return index
        match = _LINE_END.search(self._text, index)
        return match.end() if match else len(self._text)

    def _lines_at(self, index: int, lines: list[str]) -> str:
        if index and self._text[index - 1] not in "\r\n":
            lines = ["", *lines]
        return self._replaced(index, index, "".join(line + self._newline for line in lines))

    def _replaced(self, start: int, end: int, text: str) -> str:
        return self._text[:start] + text + self._text[end:]


def _last(node: Any) -> Any:
    """The value with which a collection's text ends. Its own end takes in the comments after it."""
    last = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return last if isinstance(last, yaml.ScalarNode) or last.flow_style else _last(last)


def _data(node: Node) -> Any:
    if isinstance(node.value, tuple):
        return {key.text().lower(): _data(value) for key, value in node.value}
    if isinstance(node.value, list):
        return list(map(_data, node.value))
    return node.value and node.value.strip()


def _expected(node: Node, entries: Sequence[Entry]) -> Any:
    data = _data(node) or {}
    waivers = data.get("waivers") or []
    return {**data, "waivers": [*(waivers if isinstance(waivers, list) else [waivers]), *entries]}
