"""The size of the API above the changes, with one column for each release."""

from collections.abc import Iterator, Sequence
from itertools import count as counting
from urllib.parse import quote
from xml.etree.ElementTree import Element

from semverguard.history.markup import element
from semverguard.history.result import JudgedRelease
from semverguard.history.sheet import GRADES, NOT_JUDGED, tally, verdict
from semverguard.wording import count

_MOST_STEPS = 6
_MARKS = {
    "FAIL": ("fail", "\N{MULTIPLICATION SIGN}"),
    "INCOMPLETE": ("incomplete", "!"),
    NOT_JUDGED: ("unjudged", "?"),
}
_MEANINGS = {
    "FAIL": "broke its promise",
    "PASS": "kept its promise",
    "INCOMPLETE": "could not be checked in full",
    NOT_JUDGED: NOT_JUDGED,
}


def chart(releases: Sequence[JudgedRelease]) -> Element:
    sizes = _ticks(max(release.symbols or 0 for release in releases))
    changes = _ticks(max(tally(release).total() for release in releases))
    axes = element(
        "div.axes", _axis("Public symbols", sizes), _axis("Changes", changes), aria_hidden="true"
    )
    columns = element(
        "div.columns",
        (_column(release, sizes[-1], changes[-1]) for release in releases),
        role="toolbar",
        aria_label="Releases. Move with the arrow keys, and press Enter for a release's changes.",
        style=f"--size-steps:{len(sizes) - 1};--change-steps:{len(changes) - 1}",
    )
    hint = "Point at a release, or use the arrow keys. Choose one to list its changes."
    return element(
        "figure.card",
        element("figcaption", hint, id="readout"),
        element("ul.legend", _legend(releases)),
        element("div.chart", axes, element("div.scroll", columns)),
    )


def link_to(tag: str) -> str:
    return f"#release={quote(tag, safe='')}"


def mark(outcome: str) -> Element | None:
    """A sign for a verdict that needs attention, which shows without colour too."""
    style, sign = _MARKS.get(outcome, ("", ""))
    return element(f"span.mark.{style}", sign, aria_hidden="true") if sign else None


def _ticks(highest: int) -> range:
    """Round numbers, from 0 to the first that is not below `highest`."""
    steps = (digit * 10**power for power in counting() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_STEPS >= highest)
    return range(0, max(highest, 1) + step, step)


def _axis(title: str, ticks: range) -> Element:
    labels = (element("span", f"{tick:,}") for tick in reversed(ticks))
    return element("div.axis", element("b", title), element("div.ticks", labels))


def _column(release: JudgedRelease, top_size: int, top_changes: int) -> Element:
    def bar(style: str, value: int | None, top: int) -> Element | None:
        return element(f"span.{style}", style=f"height:{value / top:.2%}") if value else None

    counts = tally(release)
    return element(
        "a.column" + ".broke" * (verdict(release) == "FAIL"),
        element("span.plot.sizes", bar("size", release.symbols, top_size)),
        element("span.plot.changes", (bar(f"bar.{g}", counts[g], top_changes) for g in GRADES)),
        element("span.marks", mark(verdict(release))),
        element("span.label", release.tag),
        href=link_to(release.tag),
        tabindex="-1",
        data_release=release.tag,
        aria_label=_description(release),
    )


def _description(release: JudgedRelease) -> str:
    counts = tally(release)
    parts = [_MEANINGS.get(verdict(release), "the first")]
    if release.report:
        parts.append(f"made {release.report.bump}, needed {release.report.required}")
        parts.append(", ".join(f"{counts[g]:,} {g}" for g in GRADES if counts[g]) or "no changes")
    if release.symbols is not None:
        parts.append(count(release.symbols, "symbol"))
    return f"{release.tag}: {'; '.join(parts)}"


def _legend(releases: Sequence[JudgedRelease]) -> Iterator[Element]:
    grades = {grade for release in releases for grade in tally(release)}
    yield from (element("li", element(f"span.swatch.bar.{g}"), g) for g in GRADES if g in grades)
    outcomes = set(map(verdict, releases))
    yield from (element("li", mark(word), _MEANINGS[word]) for word in _MARKS if word in outcomes)
