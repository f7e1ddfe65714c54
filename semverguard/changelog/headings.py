"""Which headings are those of releases, and how the file would spell another."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from packaging.version import Version

from semverguard.changelog.syntax import BOLD, Heading
from semverguard.versions import parse_version

_MAX_HEADING = 500
_STAGE = r"[-._ ]?(?:a|b|c|rc|alpha|beta|pre|dev|post)[-._ ]?\d{0,3}\b"
# A lone number is a version only where something says so: it may be a year.
_VERSION = re.compile(
    rf"(?<![\d.])(?:\d+!)?(?:\d+(?:\.\d+)+|(?:(?<=\bv)|(?<=version ))\d+|\d+(?={_STAGE}))"
    rf"(?:{_STAGE})*(?!\.?\w)",
    re.IGNORECASE,
)
_UNRELEASED = re.compile(
    r"(not yet |un)released( changes| version)?|upcoming( release| changes| version)?"
    r"|next( release| version)?|(in )?dev(elopment)?( version)?|latest changes|main|master|head"
    r"|(version |v ?)?(next|unreleased|tbd)|(un|not yet )released .*|.* unreleased"
)
# Beside the project's name, the words that may stand before a release's version.
_LEADING_WORDS = {"v", "version", "release", "released", "notes", "changes", "changelog", "in"}
_LEADING_WORDS |= {"for", "what", "s", "new", "rel"}
_ADDRESS = re.compile(r"(?<=\])\([^()\s]*\)| ?<[^<>\s]*>|\{[:#][^{}]*\}")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_MONTH = rf"(?:{'|'.join(month[:3] for month in _MONTHS)})[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\d{{4}}([-/])\d\d?\1\d\d?|\b{_DAY}[ -]{_MONTH}[,.]?[ -]\d{{4}}|{_MONTH}\.? {_DAY},? \d{{4}}"
)
_COMPARISON = re.compile(r"(.*/compare/)(.*?)(\.{2,3})(.*)")
_CLOSERS = {"(": ")", "[": "]", "*": "*", "_": "_", "`": "`"}


class ReleaseHeading(NamedTuple):
    heading: Heading
    version: Version | None  # None: the heading for unreleased changes.
    spelled: str = ""  # The version as the heading has it.


def releases_among(headings: Sequence[Heading], project: str) -> list[ReleaseHeading]:
    """Bold lines count only in a file that has no real heading for a release."""
    allowed = _LEADING_WORDS | set(_words(project))
    found: list[ReleaseHeading] = []
    strangers: list[tuple[tuple[int, list[str]], ReleaseHeading]] = []
    for heading in headings:
        text = _DATE.sub("", _ADDRESS.sub("", heading.text[:_MAX_HEADING]))
        match = _VERSION.search(text)
        if match and (version := parse_version(match[0].replace(" ", ""))):
            leading = _words(text[: match.start()])
            release = ReleaseHeading(heading, version, match[0])
            if allowed.issuperset(leading):
                found.append(release)
            elif heading.depth != BOLD:
                strangers.append(((heading.depth, leading), release))
        elif _UNRELEASED.fullmatch(" ".join(_words(text))):
            found.append(ReleaseHeading(heading, None))
    if not any(release.version for release in found):
        # The file knows the project by another name, if it does so all along.
        alike = [release for style, release in strangers if style == strangers[0][0]]
        found = sorted(found + alike, key=lambda r: r.heading) if alike[1:] else found
    if any(release.version and release.heading.depth != BOLD for release in found):
        found = [release for release in found if release.heading.depth != BOLD]
    # "Development" or "Next" within a release is one of its topics.
    kept: list[ReleaseHeading] = []
    for release in found:
        is_plain = release.version or "released" in release.heading.text.lower()
        if is_plain or not kept or release.heading.depth < kept[-1].heading.depth:
            kept.append(release)
    return kept


def named_releases(headings: Sequence[Heading], project: str) -> list[ReleaseHeading]:
    """In a file for several projects, those that name this one, and that for unreleased work."""
    own = set(_words(project)) - _LEADING_WORDS

    def is_own(release: ReleaseHeading) -> bool:
        leading = _DATE.sub("", release.heading.text).partition(release.spelled)[0]
        return set(_words(leading)) - _LEADING_WORDS == own

    return [each for each in releases_among(headings, project) if not each.version or is_own(each)]


def first_numbered(headings: Sequence[Heading]) -> Heading | None:
    """The first heading with a version, of whichever project."""
    return next(
        (h for h in headings if h.depth != BOLD and _VERSION.search(h.text[:_MAX_HEADING])), None
    )


def heading_like(
    model: ReleaseHeading, version: Version, baseline: Version | None, day: str | None
) -> str:
    """The model's text with another version, link and date, and without its own extras."""
    text = model.heading.text[:_MAX_HEADING]
    addresses = [match.span() for match in _ADDRESS.finditer(text)]
    start = next(
        (
            match.start()
            for match in re.finditer(re.escape(model.spelled), text)
            if not any(low <= match.start() < high for low, high in addresses)
        ),
        None,
    )
    if start is None:
        return str(version)
    before, after = text[:start], text[start + len(model.spelled) :]
    closing = re.match(r"(?:\]\((\S*?)\)| <(\S*?)>`__?|\])?[*_`]*:?", after)
    assert closing  # Every part of it is optional.
    middle, after = closing[0], after[closing.end() :]
    if address := closing[1] or closing[2]:
        if moved := address_like(address, model, version, baseline):
            middle = middle.replace(address, moved)
        else:
            before = re.sub(r"[\[`](?=[^\[`]*$)", "", before)
            middle = middle.partition(address)[2].lstrip(")>`_")
    dated = _DATE.search(after)
    gap = after[: dated.start()] if dated else ""
    if dated and day and re.fullmatch(r"(?i)\W*(released?( on| date)?\W*)?", gap):
        closers = "".join(_CLOSERS.get(char, "") for char in reversed(gap))
        middle += gap + _date_like(dated[0], day) + closers
    before = _DATE.sub(lambda match: _date_like(match[0], day) if day else "", before)
    written = f"{before}{version}{middle}".strip()
    return written + "**" * (written.count("**") % 2)


def address_like(
    address: str, model: ReleaseHeading, version: Version, baseline: Version | None
) -> str | None:
    """The address of the model's tag or comparison, for another release. None: it is neither."""
    comparison = _COMPARISON.fullmatch(address)
    before, found, after = (comparison[4] if comparison else address).rpartition(model.spelled)
    if not found or after.strip("/") or (comparison and baseline is None):
        return None
    if comparison:
        return f"{comparison[1]}{before}{baseline}{comparison[3]}{before}{version}{after}"
    return f"{before}{version}{after}"


def _date_like(model: str, day: str) -> str:
    when = date.fromisoformat(day)
    if not re.search("[a-z]", model):
        return day.replace("-", model[4])

    def respelled(match: re.Match[str]) -> str:
        part = match[0]
        if part.isalpha():
            name = _MONTHS[when.month - 1]
            return name if part in _MONTHS else name[:3]
        if part.isdigit():
            return str(when.year) if len(part) == 4 else f"{when.day:0{1 + (part[0] == '0')}}"
        suffixes = {} if when.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
        return f"{when.day}{suffixes.get(when.day % 10, 'th')}"

    return re.sub(r"\w+", respelled, model)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
