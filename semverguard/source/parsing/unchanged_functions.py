"""Reading each distinct function once, however many versions of a file hold it.

A function whose very text has been read is cut out before the file is parsed. What was read of it
serves again if the names that it looked up still mean the same.
"""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

import msgspec

from semverguard.model.spelling import Speller
from semverguard.source.parsing.syntax import (
    FunctionNode,
    lines_at,
    parse_definitions,
    statements,
    walk,
)
from semverguard.source.summarise.expressions import Expressions
from semverguard.source.summarise.functions import Reading

# From `def` to the last line that is further in. The parser confirms that it is one function.
_FUNCTION = re.compile(
    rb"(?m)^([ \t]*+)(?:async +)?def (\w++).*+\n(?>(?:\1[ \t)].*+|[ \t]*+(?:#.*+)?)\n)*+"
)
_OTHER_ENCODING = re.compile(rb"\A(?:.*\n)?.*coding[:=][ \t]*+(?!(?i:utf-?8)\b)")
# Their class, or their module, looks into their bodies.
_READ_AGAIN = (b"__init__", b"__new__", b"__getattr__")
_DECODER = msgspec.msgpack.Decoder(Reading)
_Meaning = TypeVar("_Meaning")


class _Remembered(NamedTuple):
    line: int
    length: int
    is_method: bool
    names: dict[str, str]
    constants: dict[str, str]
    reading: bytes  # Encoded, so that each use gets a copy of its own.


Memory = dict[bytes, _Remembered]


class _Watched(Generic[_Meaning]):
    """A table that notes what it was asked, and its answers."""

    def __init__(self, look_up: Callable[[str], _Meaning | None]) -> None:
        self._look_up = look_up
        self.answers: dict[str, str] = {}

    def get(self, name: str) -> _Meaning | None:
        found = self._look_up(name)
        self.answers[name] = repr(found)  # Unlike `==`, it tells 1 from True.
        return found


class ParsedFile:
    """One version, with LF for line ends. With no `memory`, each function is simply read."""

    def __init__(self, source: bytes, memory: Memory | None) -> None:
        self._texts: dict[int, bytes] = {}  # By line.
        self._cut: dict[int, _Remembered] = {}
        self._restored: dict[int, FunctionNode] = {}
        self._memory = memory if memory is not None else {}
        self.module = (
            self._parse_rest(source) if memory is not None else None
        ) or parse_definitions(source)

    def reading(
        self,
        node: FunctionNode,
        expressions: Expressions,
        is_method: bool,
        read: Callable[[FunctionNode, Expressions], Reading],
    ) -> Reading:
        text = self._texts.get(node.lineno)
        if text is None:
            return read(node, expressions)
        real_name, constant = expressions.speller.real_name, expressions.constant
        if (
            (known := self._cut.get(node.lineno))
            and known.is_method == is_method
            and all(repr(real_name(name)) == was for name, was in known.names.items())
            and all(repr(constant(name)) == was for name, was in known.constants.items())
        ):
            reading = _DECODER.decode(known.reading)
            for attribute in reading.assigned.values():
                attribute.line += node.lineno - known.line
            return reading
        node, names, constants = self.whole(node), _Watched(real_name), _Watched(constant)
        reading = read(node, Expressions(Speller(names.get), constants.get))
        length = (node.end_lineno or 0) - node.lineno + 1
        if 1 < length <= text.count(b"\n"):
            encoded = msgspec.msgpack.encode(reading)
            self._memory[text] = _Remembered(
                node.lineno, length, is_method, names.answers, constants.answers, encoded
            )
        return reading

    def whole(self, node: FunctionNode) -> FunctionNode:
        """The function with its body, even if that was cut out."""
        line = node.lineno
        if line in self._cut and line not in self._restored:
            head = b"if 1:\n" if node.col_offset else b"\n"
            found = next(_functions(parse_definitions(head + self._texts[line]).body))
            for each in walk(found):  # As `ast.increment_lineno` does, but sooner.
                if "lineno" in (fields := vars(each)):
                    fields["lineno"] += line - 2
                    fields["end_lineno"] += line - 2
            found.decorator_list = node.decorator_list
            self._restored[line] = found
        return self._restored.get(line, node)

    def _parse_rest(self, source: bytes) -> ast.Module | None:
        """None where nothing is cut, or a match was no whole function of a module or class."""
        if _OTHER_ENCODING.match(source):
            return None
        pieces: list[bytes] = []
        matches = [match for match in _FUNCTION.finditer(source) if match[2] not in _READ_AGAIN]
        starts, copied = lines_at(source, map(re.Match.start, matches)), 0
        for line, match in zip(starts, matches, strict=True):
            text = self._texts[line] = match[0]
            if known := self._memory.get(text):
                self._cut[line] = known
                within, after = known.length - 1, text.count(b"\n") - known.length + 1
                stand_in = b"%sdef %s(%s):0%s" % (match[1], match[2], b"\n" * within, b"\n" * after)
                pieces += source[copied : match.start()], stand_in
                copied = match.end()
        for text in self._memory.keys() - self._texts.values():
            del self._memory[text]  # So it never holds more than one version.
        with suppress(SyntaxError):
            if self._cut:
                module = parse_definitions(b"".join([*pieces, source[copied:]]))
                if self._cut.keys() <= {node.lineno for node in _functions(module.body)}:
                    return module
        self._cut = {}
        return None


def _functions(block: list[ast.stmt]) -> Iterator[FunctionNode]:
    for statement in statements(block):
        if isinstance(statement, FunctionNode):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _functions(statement.body)
