"""One page that needs no other file and no network."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from semverguard.history.chart import chart, link_to, mark
from semverguard.history.markup import element
from semverguard.history.page_data import page_data
from semverguard.history.result import History, JudgedRelease, Life
from semverguard.history.sheet import GRADES, NUMERIC, Row, Sheet, sheet_of
from semverguard.render.plain import one_line
from semverguard.wording import count

_BADGED = ("needed", "level")
_LEGEND = (
    "Made is the kind of release that the version number says, and Needed is the kind that its "
    "API changes called for."
)
_SURFACES = (
    "This project keeps several sets of goldens, one for each version of its API. A note such as "
    '"(v2 only)" says that a change is in that set alone.'
)


def render_html(result: History | Life) -> str:
    sheet = sheet_of(result)
    script = _asset("search.js") + _asset("page.js")
    if isinstance(result, History):
        content = [
            _section("chart", "Size and changes", chart(result.releases)),
            _section(
                "releases",
                "Releases",
                element("p.muted", _LEGEND),
                _table(sheet, result.releases),
                _notes(sheet),
            ),
            _section("changes", "Changes", *_finder(result)),
        ]
        links = [("chart", "Chart"), ("releases", "Releases"), ("changes", "Search the changes")]
        navigation = element(
            "nav", (element("a", text, href=f"#{to}", data_section=to) for to, text in links)
        )
        data = _verbatim("script", page_data(result), id="data", type="application/json")
        scripts = [data, _verbatim("script", script)]
    else:
        content = [_section("events", "Events", _table(sheet, ()), _notes(sheet))]
        navigation, scripts = None, []
    header = element(
        "header",
        element("p.muted", f"API history \N{MIDDLE DOT} {sheet.basis}"),
        element("h1", sheet.subject),
        element("p.conclusion", sheet.conclusion),
        navigation,
    )
    body = element("body", header, element("main", content), scripts)
    page = element("html", _head(sheet, script), body, lang="en")
    # Character references keep it right whatever the encoding of the stream that it is sent to.
    return f"<!doctype html>\n{tostring(page, 'us-ascii', method='html').decode()}\n"


def _head(sheet: Sheet, script: str) -> Element:
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", http_equiv="Content-Security-Policy", content=allowed),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", f"{sheet.subject}: API history"),
        _verbatim("style", _asset("page.css")),
    )


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text("ascii")


def _verbatim(tag: str, text: str, **attributes: str) -> Element:
    node = Element(tag, attributes)
    node.text = text
    return node


def _section(name: str, title: str, *children: Element | None) -> Element:
    return element("section", element("h2", title, tabindex="-1"), children, id=name)


def _table(sheet: Sheet, releases: Sequence[JudgedRelease]) -> Element:
    warnings = {each.tag: each.report.warnings for each in releases if each.report}

    def cell(row: Row, name: str) -> Element:
        text = row.get(name, "")
        if name == "release":
            link = element("a", text, href=link_to(text), data_release=text) if releases else text
            return element("th", link, scope="row")
        if name == "warnings":
            told = warnings.get(row["release"], ())
            items = element("ul", (element("li", one_line(each)) for each in told))
            return element(
                "td.note.warnings",
                element("details", element("summary", count(len(told), "warning")), items)
                if told
                else None,
            )
        if name in NUMERIC:
            return element("td.number" + ".muted" * (text == "0"), text)
        if name in _BADGED and text in GRADES:
            return element("td", element(f"span.badge.{text}", text))
        return element(f"td.{name}", mark(text) if name == "verdict" else None, text)

    names = [*sheet.headings, *["warnings"] * any(warnings.values())]
    headings = (
        element(f"th.{'number' if name in NUMERIC else name}", name.capitalize(), scope="col")
        for name in names
    )
    rows = (
        element(
            "tr" + ".broke" * (row.get("verdict") == "FAIL"),
            (cell(row, name) for name in names),
        )
        for row in sheet.rows
    )
    table = element("table", element("thead", element("tr", headings)), element("tbody", rows))
    return element(
        "div.card.table" + ".events" * (not releases),
        table,
        tabindex="0",
        role="region",
        aria_label="Table",
    )


def _notes(sheet: Sheet) -> Element | None:
    return element("ul.notes", (element("li", n) for n in sheet.notes)) if sheet.notes else None


def _finder(history: History) -> Iterator[Element]:
    def choice(name: str, values: list[str]) -> Element:
        options = (element("option", value, value=value) for value in values)
        select = element(
            "select", element("option", "All", value=""), options, id=name, autocomplete="off"
        )
        return element("label", name.capitalize(), select)

    search = element(
        "input", id="search", type="search", autocomplete="off", placeholder="Name, rule or wording"
    )
    yield element(
        "div.filters",
        element("label.wide", "Search", search),
        choice("release", [release.tag for release in reversed(history.releases)]),
        choice("level", list(GRADES)),
        role="search",
    )
    reports = filter(None, (release.report for release in history.releases))
    if any(finding.surfaces for report in reports for finding in report.changes):
        yield element("p.muted", _SURFACES)
    yield element("p", id="notice", role="alert", hidden="")
    yield element("p", id="reason", hidden="")
    yield element("ul.notes", id="warnings", hidden="")
    yield element("div", id="answer", aria_live="polite")
    yield element("p.muted", id="count", role="status")
    yield element("p", id="elsewhere", hidden="")
    yield element("noscript", "The list of changes needs JavaScript.")
    yield element("ol.card", id="list")
    yield element("button", "Show more", id="more", type="button", hidden="")
