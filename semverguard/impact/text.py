"""An impact report for a terminal or a log: each change, and the lines that it reaches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from semverguard.impact.formats import advice, conclusion
from semverguard.impact.report import Impact, Use
from semverguard.render.phrases import side
from semverguard.render.plain import one_line
from semverguard.render.text import painted
from semverguard.wording import count

_INDENT = " " * 7
_DOUBTS_SHOWN = 8
_LINES_SHOWN = 3  # Of each doubt. Every line that breaks is shown.
_LONGEST_TEXT = 240
_STYLES = {"breaks": "major", "doubt": "minor", "guard": "patch", "unseen": "faint"}
_STYLES |= {"unread": "major", "warn": "warn", "FAIL": "FAIL", "PASS": "PASS", "ERROR": "FAIL"}
_VERDICTS = {"pass": "PASS", "fail": "FAIL", "incomplete": "ERROR"}


def render_text(report: Impact, *, colour: bool = False, everything: bool = False) -> str:
    page = _Page(colour, everything)
    sides = f"{report.project or ''} {side(report.old)} -> {side(report.new)}".lstrip()
    verdict, basis = conclusion(report)
    has_more = not everything and (report.guarded or report.unresolved)
    blocks = [
        [f"{page.paint('bold', sides)}   {one_line(f'{report.source}, used by {report.client}')}"],
        *(page.change("breaks", uses) for uses in _by_change(report.breaks)),
        page.doubts(_by_change(report.doubts)),
        *(page.change("guard", uses) for uses in _by_change(report.guarded) if everything),
        [line for use in report.unresolved if everything for line in page.unresolved(use)],
        page.problems(report),
        [
            page.label(_VERDICTS[report.verdict]) + verdict,
            _INDENT + basis + (" --all lists them." if has_more else ""),
        ],
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


class _Page:
    def __init__(self, colour: bool, everything: bool) -> None:
        self._colour = colour
        self._everything = everything

    def paint(self, style: str, text: str) -> str:
        return painted(style, one_line(text)) if self._colour else one_line(text)

    def label(self, word: str) -> str:
        return self.paint(_STYLES[word], word) + _INDENT[len(word) :]

    def change(self, word: str, uses: Sequence[Use], limit: int | None = None) -> Iterator[str]:
        first = uses[0]
        symbol, rule = self.paint("bold", first.symbol), self.paint("faint", f"[{first.rule}]")
        yield f"{self.label(word)}{symbol}   {self._clipped(first.message)}   {rule}"
        yield from (_INDENT + self._clipped(line) for line in advice(first))
        lines = list({(use.path, use.line): use for use in uses}.values())
        for use in lines[:limit]:
            yield f"{_INDENT}{one_line(use.path)}:{use.line}   {self.paint('faint', use.code)}"
        if limit and lines[limit:]:
            yield f"{_INDENT}and {count(len(lines) - limit, 'more line')}, which --all shows"

    def doubts(self, changes: Sequence[Sequence[Use]]) -> Iterator[str]:
        shown = changes if self._everything else changes[:_DOUBTS_SHOWN]
        for uses in shown:
            yield from self.change("doubt", uses, None if self._everything else _LINES_SHOWN)
        if rest := len(changes) - len(shown):
            yield f"{self.label('doubt')}and {rest:,} more, which --all shows"

    def unresolved(self, use: Use) -> Iterator[str]:
        yield self.label("unseen") + one_line(
            f"{use.path}:{use.line}   {use.symbol}: {use.message}"
        )

    def problems(self, report: Impact) -> Iterator[str]:
        for file in report.unread:
            place = f"{file.path}:{file.line}" if file.line else file.path
            yield self.label("unread") + one_line(f"{place}: {file.message}")
        yield from (self.label("warn") + one_line(warning) for warning in report.warnings)

    def _clipped(self, text: str) -> str:
        fits = self._everything or len(text) <= _LONGEST_TEXT
        return one_line(text if fits else f"{text[:_LONGEST_TEXT]}...")


def _by_change(uses: Sequence[Use]) -> list[list[Use]]:
    changes: dict[tuple[str, str, str], list[Use]] = defaultdict(list)
    for use in uses:
        changes[use.symbol, use.message, use.replacement or ""].append(use)
    return [changes[key] for key in sorted(changes)]
