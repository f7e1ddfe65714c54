"""Text as lines, edited so that every other byte stays: line ends, the BOM, a missing last one."""

import re
from collections.abc import Container, Sequence

_BOM = "\ufeff"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Lines(list[str]):
    """The lines without their ends. An edit takes text with "\\n", and returns the whole text."""

    def __init__(self, text: str) -> None:
        self._bom = _BOM * text.startswith(_BOM)
        self._raw: list[str] = _LINE.findall(text.removeprefix(_BOM))
        super().__init__(line.rstrip(" \t\r\n") for line in self._raw)

    def inserted(self, at: int, text: str) -> str:
        """With `text` before that line, and a blank line on either side of it."""
        if at and self[at - 1]:
            text = f"\n{text}"
        if at < len(self) and self[at]:
            text += "\n"
        return self.spliced(at, at, text)

    def removed(self, start: int, end: int) -> str:
        """Without those lines, and the blank line that came with them."""
        if start == 0:
            return self.spliced(0, end + (self[end : end + 1] == [""]), "")
        is_spare = not self[start - 1] and not any(self[end : end + 1])
        return self.spliced(start - is_spare, end, "")

    def spliced(self, start: int, end: int, text: str) -> str:
        """With `text` in the place of those lines. Its lines end as the one before them does."""
        nearby = (*self._raw[max(start - 2, 0) : start][::-1], *self._raw[start : start + 1])
        newline = next(filter(None, (line[len(line.rstrip("\r\n")) :] for line in nearby)), "\n")
        before, after = "".join(self._raw[:start]), "".join(self._raw[end:])
        new = text and text.replace("\n", newline) + newline
        if end == len(self) and self and not self._raw[-1].endswith(("\r", "\n")):
            before += newline * (start == end)
            return self._bom + (before + new).removesuffix(newline)
        return self._bom + before + new + after

    def before_trailing(
        self, patterns: Sequence[re.Pattern[str]], start: int, end: int, stops: Container[int]
    ) -> int:
        """Where the text among these lines ends, and only paragraphs of such lines follow."""
        place = end
        for at in reversed(range(start, end)):
            line = self[at]
            if at in stops or (line and not any(pattern.fullmatch(line) for pattern in patterns)):
                break
            # Without a blank line above it, it may be a part of the text.
            place = at if not line or at == start else place
        return place

    def before_leading(self, pattern: re.Pattern[str], start: int) -> int:
        """The first of such lines that stand just above `start`."""
        place = start
        for at in reversed(range(start)):
            if pattern.fullmatch(self[at]):
                place = at
            elif self[at]:
                break
        return place
