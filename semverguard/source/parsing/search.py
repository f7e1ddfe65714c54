"""Finding the few nodes that a question is about, without a walk through the whole file."""

import ast
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate

from semverguard.source.parsing.syntax import FunctionNode

# What may stand between two tokens. Past 20 such pieces, anything is taken to follow.
_PIECE = rb"(?>[\s\\)]++|#.*+)"
_GAP = rb"(?:%b{20}|%b{0,19}+%%b)" % (_PIECE, _PIECE)
_LEAVES = (ast.Name, ast.Constant, ast.expr_context)
_FOLLOWERS = {
    b"": re.compile(rb"(?!\w)"),
    b"(": re.compile(_GAP % rb"\("),
    b"[": re.compile(_GAP % rb"\["),
    b".=": re.compile(_GAP % (rb"\." + _GAP % (rb"[\w\x80-\xff]++" + _GAP % b"=(?!=)"))),
}


class Search:
    """The bytes only tell which statements can be skipped. The caller matches the nodes."""

    def __init__(self, source: bytes, whole: Callable[[FunctionNode], FunctionNode]) -> None:
        self._source, self.whole = source, whole
        self._line_starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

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
        start, end = self._span(root) if isinstance(root, ast.stmt) else (0, len(self._source))
        hits = [at for word in words for at in self._offsets(word.encode(), start, end)]
        hits.sort()
        pending: list[ast.AST] = [root] if hits else []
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
                if not isinstance(node, _LEAVES):
                    pending += reversed(list(ast.iter_child_nodes(node)))

    def _span(self, node: ast.stmt) -> tuple[int, int]:
        decorators = getattr(node, "decorator_list", None)
        first = decorators[0].lineno if decorators else node.lineno
        return self._line_starts[first - 1], self._line_starts[node.end_lineno or first]

    def _offsets(self, word: bytes, start: int, end: int) -> Iterator[int]:
        name = word.rstrip(b"([.=")
        follower = _FOLLOWERS[word[len(name) :]]
        while (found := self._source.find(name, start, end)) >= 0:
            start = found + len(name)
            if follower.match(self._source, start):
                yield found
