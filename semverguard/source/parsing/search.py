"""Finding the few nodes that a question is about, without a walk through the whole file."""

import ast
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate

from semverguard.source.parsing.syntax import FunctionNode, children

# What may stand between two tokens. Past 20 such pieces, anything is taken to follow.
_PIECE = rb"(?>[\s\\)]++|#.*+)"
_GAP = rb"(?:%b{20}|%b{0,19}+%%b)" % (_PIECE, _PIECE)
_FOLLOWERS = {
    "": re.compile(rb"(?!\w)"),
    "(": re.compile(_GAP % rb"\("),
    "[": re.compile(_GAP % rb"\["),
    ".=": re.compile(_GAP % (rb"\." + _GAP % (rb"[\w\x80-\xff]++" + _GAP % b"=(?!=)"))),
}


class Search:
    """The bytes only tell which statements can be skipped. The caller matches the nodes."""

    def __init__(self, source: bytes, whole: Callable[[FunctionNode], FunctionNode]) -> None:
        self._source, self.whole = source, whole
        self._line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
        self._everywhere: dict[str, list[int]] = {}  # Several questions share some words.

    def nodes(
        self,
        root: ast.Module | ast.stmt,
        *words: str,
        skip: Callable[[ast.AST], bool] | None = None,
    ) -> Iterator[ast.AST]:
        """The nodes of at least those statements that have one of the words. Outer ones first.

        A word may end in the sign that must follow it: "exec(" finds `exec (code)` too, and
        "Theme.=" finds `Theme.colour = 1`.
        """
        hits: list[int] = []
        for word in words:
            if isinstance(root, ast.stmt):
                hits += self._offsets(word, *self._span(root))
            else:
                if word not in self._everywhere:
                    self._everywhere[word] = self._offsets(word, 0, len(self._source))
                hits += self._everywhere[word]
        hits.sort()
        return self._around(hits, root, skip) if hits else iter(())

    def _around(
        self, hits: list[int], root: ast.AST, skip: Callable[[ast.AST], bool] | None
    ) -> Iterator[ast.AST]:
        pending = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.stmt):
                start, end = self._span(node)
                if bisect_left(hits, start) == bisect_left(hits, end):
                    continue
                if isinstance(node, FunctionNode):
                    node = self.whole(node)
            if not (skip and skip(node)):
                yield node
                pending += children(node)[::-1]

    def _span(self, node: ast.stmt) -> tuple[int, int]:
        decorators = getattr(node, "decorator_list", None)
        first = decorators[0].lineno if decorators else node.lineno
        return self._line_starts[first - 1], self._line_starts[node.end_lineno or first]

    def _offsets(self, word: str, start: int, end: int) -> list[int]:
        stem = word.rstrip("([.=")
        name, offsets = stem.encode(), []
        while (found := self._source.find(name, start, end)) >= 0:
            start = found + len(name)
            if _FOLLOWERS[word[len(stem) :]].match(self._source, start):
                offsets.append(found)
        return offsets
