"""What Markdown and reStructuredText each take for a heading, a comment or a link's target."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import east_asian_width

from semverguard.changelog.markup import Line, as_markdown, as_rst

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BOLD = 100  # The depth of a bold line, where a file has those in the place of headings.
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*.{0,40}")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_LOW_ADORNMENTS = "~^\"'+:"


class Heading(NamedTuple):
    start: int  # Its lines, counted from 0 and without `end`.
    end: int
    depth: int
    text: str
    rule: str = ""  # What it is underlined with.
    has_overline: bool = False


class Outline(NamedTuple):
    headings: list[Heading]
    comments: list[int]  # The lines that open one, outside code and lists.


class Syntax(ABC):
    """Its methods take lines without their ends."""

    anchor: re.Pattern[str]  # A line that gives the next heading a name.
    footer: re.Pattern[str]  # A line that stays last in a section.
    signpost: re.Pattern[str]  # A comment that tells another tool where releases begin or end.

    @abstractmethod
    def outline(self, lines: Sequence[str]) -> Outline: ...

    @abstractmethod
    def spell(self, line: Line) -> str: ...

    @abstractmethod
    def comment(self, text: str) -> str: ...

    @abstractmethod
    def heading(self, text: str, depth: int, others: Sequence[Heading]) -> str:
        """A heading that looks like the first of the `others` at its depth."""

    def list_item(self, line: Line, details: Sequence[Line], bullet: str) -> list[str]:
        inner = [f"{' ' * len(bullet)}{bullet}{self.spell(detail)}" for detail in details]
        return [bullet + self.spell(line), *inner]


class Markdown(Syntax):
    anchor = re.compile(r"""<(a|span|div) (id|name)=[^>]*>(</\1>)?|\([\w.-]+\)=""")
    footer = re.compile(r" {0,3}\[[^\]^][^\]]*\]:.*|([-*_] ?){3,}")
    signpost = re.compile(r"<!--(?=.*(insert|marker|start|follows)).{0,40}-->")

    @cached_property
    def _parser(self) -> "MarkdownIt":
        from markdown_it import MarkdownIt

        # Inline markup has no say in the outline, and is most of the work.
        return MarkdownIt("commonmark").disable(["inline", "text_join"])

    def outline(self, lines: Sequence[str]) -> Outline:
        skipped = _front_matter(lines)
        tokens = self._parser.parse("\n" * skipped + "\n".join(lines[skipped:]))
        outline = Outline([], [])
        for index, token in enumerate(tokens):
            if token.level or token.map is None:
                continue
            start, end = token.map
            if token.type == "heading_open":
                text = tokens[index + 1].content.rpartition("\n")[2].strip()
                rule = token.markup.strip("#")
                outline.headings.append(Heading(start, end, int(token.tag[1]), text, rule))
            elif token.type == "paragraph_open" and _BOLD_LINE.fullmatch(lines[start]):
                outline.headings.append(Heading(start, start + 1, BOLD, lines[start]))
            elif token.type == "html_block":
                outline.comments.append(start)
        return outline

    def spell(self, line: Line) -> str:
        return as_markdown(line)

    def comment(self, text: str) -> str:
        return f"<!-- {text} -->"

    def heading(self, text: str, depth: int, others: Sequence[Heading]) -> str:
        if depth > 6:
            return _bold(text)
        rule = next((other.rule for other in others if other.depth == depth), "")
        return f"{text}\n{rule * _width(text)}" if rule else f"{'#' * depth} {text}"


class Rst(Syntax):
    anchor = re.compile(r"\.\. _(`[^`]+`|[^:`]+):")
    footer = re.compile(r"\.\. _.+|(\.\. )?__:? .+|([!-/:-@\[-`{-~])\2{3,}")
    signpost = re.compile(r"\.\. [\w -]{1,40}")

    def outline(self, lines: Sequence[str]) -> Outline:
        depths: dict[tuple[str, bool], int] = {}  # A style's depth is the order it first comes in.
        headings = [
            title
            if title.depth == BOLD
            else title._replace(
                depth=depths.setdefault((title.rule, title.has_overline), len(depths) + 1)
            )
            for title in _titles(lines)
        ]
        return Outline(headings, [at for at, line in enumerate(lines) if line.startswith(".. ")])

    def spell(self, line: Line) -> str:
        return as_rst(line)

    def comment(self, text: str) -> str:
        return f".. {text}"

    def heading(self, text: str, depth: int, others: Sequence[Heading]) -> str:
        used = {other.depth: other for other in reversed(others) if other.depth != BOLD}
        taken = {other.rule for other in used.values()}
        # A page that includes this file may have a title of its own, in one of the high styles.
        high = "=" * (not taken) + "-" * (taken <= set("#*="))
        spare = [rule for rule in high + _LOW_ADORNMENTS if rule not in taken]
        if depth > len(used) + len(spare):
            return _bold(text)
        model = used.get(depth)
        rule = (model.rule if model else spare[depth - len(used) - 1]) * _width(text)
        return f"{rule}\n{text}\n{rule}" if model and model.has_overline else f"{text}\n{rule}"

    def list_item(self, line: Line, details: Sequence[Line], bullet: str) -> list[str]:
        first, *inner = super().list_item(line, details, bullet)
        return [first, "", *inner, ""] if inner else [first]


MARKDOWN, RST = Markdown(), Rst()


def _front_matter(lines: Sequence[str]) -> int:
    """How many lines it takes. Its last would pass for a heading's underline."""
    if lines and lines[0] == "---" and "---" in lines[1:] and re.match(r"[\w-]+:", lines[1]):
        return lines.index("---", 1) + 1
    return 0


def _titles(lines: Sequence[str]) -> Iterator[Heading]:
    at, may_start = 0, True
    while at < len(lines):
        title = _title(at, *[*lines[at : at + 3], "", ""][:3]) if may_start else None
        if title:
            yield title
        # A title cannot go on from a paragraph, but can from anything that is indented or hidden.
        may_start = bool(title) or lines[at][:1] in ("", " ", "\t") or lines[at].startswith(".. ")
        at = title.end if title else at + 1


def _title(at: int, first: str, second: str, third: str) -> Heading | None:
    if _ADORNMENT.fullmatch(first):
        if first == third and second and not _ADORNMENT.fullmatch(second):
            return Heading(at, at + 3, 0, second.strip(), first[0], has_overline=True)
    elif first[:1].strip() and not first.startswith((".. ", "- ", "* ", "+ ")):
        if _ADORNMENT.fullmatch(second) and len(second) >= min(len(first), 4):
            return Heading(at, at + 2, 0, first, second[0])
        if _BOLD_LINE.fullmatch(first):
            return Heading(at, at + 1, BOLD, first)
    return None


def _bold(text: str) -> str:
    return text if text.startswith("**") else f"**{text}**"


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(char) in "WF") for char in text)
