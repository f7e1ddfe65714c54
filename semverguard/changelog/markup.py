"""Lines of text, code and links, and their spelling in Markdown and reStructuredText."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from semverguard.render import escape
from semverguard.render.plain import one_line


class Code(NamedTuple):
    text: str


class Strong(NamedTuple):
    text: str  # Our own words, which are not escaped.


class Link(NamedTuple):
    text: str  # A hash or a number. Neither it nor the address is escaped.
    url: str | None


Span = str | Code | Strong | Link
Line = list[Span]

# With `:` and `@` escaped, docutils finds no address to link and no literal block to open.
_RST_MARKUP = re.compile(r"[\\`*|@]|_(?![^\W_])|(?<![^\W_])_|:(?=\S)|(?<=:):")
_RST_OPENERS, _RST_CLOSERS = " (", " ).,:;!?"


def listed(items: Iterable[Span], limit: int | None = None) -> Line:
    """The items as in "a, b and c". Those past the limit are counted."""
    spans = list(items)
    if limit is not None and len(spans) > limit + 1:
        spans[limit:] = [f"{len(spans) - limit:,} more"]
    line: Line = []
    for index, span in enumerate(spans):
        line += [" and " if index == len(spans) - 1 else ", ", span] if index else [span]
    return line


def as_markdown(line: Line) -> str:
    written = ""
    for span in _joined(line):
        match span:
            case Code(text):
                part = escape.code(text)
            case Strong(text):
                part = f"**{text}**"
            case Link(text, url):
                part = f"[{text}]({url})" if url else text
            case _:
                words = escape.prose(span)
                before, after = span.startswith(" "), bool(words) and span.endswith(" ")
                part = " " * before + words + " " * after
        # Two code spans that touch would run into one.
        written += " " * (written.endswith("`") and part.startswith("`")) + part
    return written


def as_rst(line: Line) -> str:
    written, after_markup = "", False
    for span in _joined(line):
        match span:
            case Code(text):
                part = _literal(one_line(text).strip())
            case Strong(text):
                part = f"**{text}**"
            case Link(text, url):
                part = f"`{text} <{url}>`__" if url else text
            case _:
                part = _RST_MARKUP.sub(r"\\\g<0>", span)
        if not part:
            continue
        is_markup = not isinstance(span, str)
        # Inline markup cannot touch a word. An escaped space parts them, and shows as nothing.
        opens_badly = is_markup and written and written[-1] not in _RST_OPENERS
        closes_badly = after_markup and part[0] not in _RST_CLOSERS
        written += "\\ " * bool(opens_badly or closes_badly) + part
        after_markup = is_markup
    return written


def _literal(text: str) -> str:
    if not text or not re.search(r"[`\\]|^\)", text):
        return text and f"``{text}``"
    return ":literal:`{}`".format(re.sub(r"[`\\]|^\W", r"\\\g<0>", text))


def _joined(line: Line) -> Iterator[Span]:
    """Neighbouring pieces of text as one, since what needs escaping depends on what is next."""
    for is_text, spans in groupby(line, lambda span: isinstance(span, str)):
        if is_text:
            yield "".join(one_line(span) for span in spans if isinstance(span, str))
        else:
            yield from spans
