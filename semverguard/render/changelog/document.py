"""A changelog as people keep it. Only the lines between our own markers are ever changed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.render.changelog.headings import (
    Release,
    address_like,
    heading_like,
    releases_among,
)
from semverguard.render.changelog.notes import Notes
from semverguard.render.changelog.syntax import BOLD, MARKDOWN, Syntax
from semverguard.versions import parse_version, release_of

_BOM = "\ufeff"
_TITLE = "API changes"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MARKER = re.compile(r"(?:<!--|\.\.) semverguard (start|end)(?:, since (\S+))?(?: -->)?")
_BULLET = re.compile(r"[-*+] {1,3}(?=[^-*\s])")
_VERSION_LINE = re.compile(r"(?i)(version |release )?[\[*]*v?\d+\.\d+(\.\d+)*\b.{0,30}")


class Block(NamedTuple):
    """Our lines, markers included."""

    start: int
    end: int
    baseline: Version | None


class Document:
    """`path` is for messages. An edit yields the new text, and leaves the document as it is."""

    def __init__(self, text: str, syntax: Syntax, path: str, project: str) -> None:
        self.text, self._syntax, self._path, self._project = text, syntax, path, project
        self._bom = _BOM * text.startswith(_BOM)
        self._raw: list[str] = _LINE.findall(text.removeprefix(_BOM))
        self._lines = [line.rstrip(" \t\r\n") for line in self._raw]
        self._refuse_conflicts()
        outline = syntax.outline(self._lines)
        self.blocks = list(self._blocks(outline.comments))
        self._ours = {at for block in self.blocks for at in range(block.start, block.end)}
        self._styles = outline.headings
        self._headings = [h for h in outline.headings if h.start not in self._ours]
        self.releases = releases_among(self._headings, project)
        self._release_starts = [release.heading.start for release in self.releases]
        self._numbered = [release for release in self.releases if release.version]

    def edited(self, text: str) -> "Document":
        if text == self.text:
            return self
        return Document(text, self._syntax, self._path, self._project)

    def error(self, message: str, index: int) -> SemverguardError:
        return SemverguardError(message, self._path, index + 1)

    def home(self, notes: Notes, released: Collection[Version]) -> Release | None:
        """The heading that the notes belong under, if the file has it."""
        if notes.release and (own := self._heading_of(notes.release)):
            return own
        # Some files give the coming release its number from the start.
        coming = notes.version and release_of(notes.version)
        if coming and coming not in released and (own := self._heading_of(coming)):
            return own
        if notes.release:
            return None
        if unreleased := next((r for r in self.releases if r.version is None), None):
            return unreleased
        top = max((release.version for release in self._numbered if release.version), default=None)
        is_coming = top and notes.baseline and top > notes.baseline and top not in released
        return self._heading_of(top) if top and is_coming else None

    def release_holding(self, block: Block) -> Release | None:
        index = bisect_left(self._release_starts, block.start)
        return self.releases[index - 1] if index else None

    def block_under(self, release: Release) -> Block | None:
        return next((b for b in self.blocks if self.release_holding(b) == release), None)

    def without(self, block: Block) -> str:
        start = block.start
        if start and not self._lines[start - 1] and not any(self._lines[block.end :][:1]):
            start -= 1
        return self._spliced(start, block.end, "")

    def with_block(self, notes: Notes, release: Release) -> str:
        text = self._block(notes, release.heading.depth)
        if block := self.block_under(release):
            return self._spliced(block.start, block.end, text)
        return self._inserted(self._end_of(release), text)

    def with_release(self, notes: Notes) -> str:
        """With a new heading in its place, and the notes under it."""
        if not any(self._lines):
            title = self._syntax.heading("Changelog", 1, [])
            return self.edited(self._inserted(0, title)).with_release(notes)
        version = notes.release
        place, model = self._place_for(version)
        depth = model.heading.depth if model else self._depth_of_first_release()
        if version is None:
            is_bracketed = model.heading.text.startswith("[") if model else self._syntax is MARKDOWN
            text = "[Unreleased]" if is_bracketed and not self._definition(model) else "Unreleased"
        elif model:
            text = heading_like(model, version, notes.baseline, notes.date)
        else:
            text = f"[{version}]" if self._syntax is MARKDOWN else str(version)
            text += f" - {notes.date}" if notes.date else ""
        models = [model.heading] if model else []
        heading = self._syntax.heading(text, depth, models + self._styles)
        written = self._inserted(place, f"{heading}\n\n{self._block(notes, depth)}")
        if version and model and self._definition(model):
            return self.edited(written)._with_definition(model, version, notes.baseline)
        return written

    def _refuse_conflicts(self) -> None:
        opened = next((at for at, line in enumerate(self._lines) if line[:8] == "<<<<<<< "), None)
        if opened is not None and any(line[:8] == ">>>>>>> " for line in self._lines[opened:]):
            raise self.error("has a merge conflict. Resolve it first.", opened)

    def _blocks(self, comments: Sequence[int]) -> Iterator[Block]:
        opened: tuple[int, Version | None] | None = None
        for at in comments:
            if not (marker := _MARKER.fullmatch(self._lines[at])):
                continue
            if marker[1] == "start" and opened is None:
                opened = at, parse_version(marker[2] or "")
            elif marker[1] == "end" and opened is not None:
                yield Block(opened[0], at + 1, opened[1])
                opened = None
            else:
                raise self._unpaired(opened[0] if opened else at)
        if opened is not None:
            raise self._unpaired(opened[0])

    def _unpaired(self, at: int) -> SemverguardError:
        cure = "Put the other one back, or delete this one and the API section."
        return self.error(f"has only one of the markers semverguard start and end. {cure}", at)

    def _heading_of(self, version: Version) -> Release | None:
        """Of "1.2" for a series and "1.2.0" within it, the second."""
        equal = (release for release in self._numbered if release.version == version)
        return max(equal, key=lambda release: release.spelled.count("."), default=None)

    def _place_for(self, version: Version | None) -> tuple[int, Release | None]:
        """The line for a new heading, and the neighbour that it should look like."""
        numbered = self._numbered
        if not numbered:
            self._refuse_unknown_style()
            if self.releases:
                return self._end_of(self.releases[-1], past_signposts=True), None
            return self._before_footer(0, len(self._lines), past_signposts=True), None
        versions = [release.version for release in numbered if release.version]
        rises = sum((a < b) - (a > b) for a, b in pairwise(versions)) > 0
        for release, other in zip(numbered, versions, strict=True):
            if (version is None or other < version) != rises:
                return self._before_anchors(release.heading.start), release
        return self._end_of(numbered[-1]), numbered[-1]

    def _refuse_unknown_style(self) -> None:
        for at, line in enumerate(self._lines):
            starts_paragraph = not (at and self._lines[at - 1])
            if starts_paragraph and at not in self._ours and _VERSION_LINE.fullmatch(line):
                example = "## 1.2.0" if self._syntax is MARKDOWN else "1.2.0 above -----"
                cure = f"Give the new release a heading, such as {example}, and run this again."
                raise self.error(f"names a release in a line that is no heading. {cure}", at)

    def _depth_of_first_release(self) -> int:
        if self.releases:
            return self.releases[0].heading.depth
        depths = [heading.depth for heading in self._headings if heading.depth != BOLD]
        return min(depths) + 1 if depths else 1 + (self._syntax is MARKDOWN)

    def _end_of(self, release: Release, past_signposts: bool = False) -> int:
        own = release.heading
        starts = set(self._release_starts)
        later = (heading for heading in self._headings if heading.start > own.start)
        ends = (h.start for h in later if h.start in starts or h.depth <= min(own.depth, BOLD - 1))
        return self._before_footer(own.end, next(ends, len(self._lines)), past_signposts)

    def _before_footer(self, start: int, end: int, past_signposts: bool) -> int:
        """Where the text in these lines ends, and link targets, anchors and rules begin."""
        syntax = self._syntax
        patterns = [syntax.footer, syntax.anchor, *[syntax.signpost] * (not past_signposts)]
        underlines = {heading.end for heading in self._headings}
        place = end
        for at in reversed(range(start, end)):
            line = self._lines[at]
            if at + 1 in underlines or at in self._ours:
                break
            if line and not any(pattern.fullmatch(line) for pattern in patterns):
                break
            # Without a blank line above it, it may be a part of the text.
            place = at if not line or at == start else place
        return place

    def _before_anchors(self, start: int) -> int:
        place = start
        for at in reversed(range(start)):
            if self._syntax.anchor.fullmatch(self._lines[at]):
                place = at
            elif self._lines[at]:
                break
        return place

    def _block(self, notes: Notes, parent: int) -> str:
        syntax, others = self._syntax, self._styles
        depth = parent + 1
        if syntax is MARKDOWN:  # Where a release's topics skip a depth, ours does too.
            starts = set(self._release_starts)
            topics = (h.depth for h in self._headings if h.start not in starts)
            depth = min((topic for topic in topics if parent < topic < BOLD), default=depth)
        theirs = (line for at, line in enumerate(self._lines) if at not in self._ours)
        bullets = Counter(match[0] for match in map(_BULLET.match, theirs) if match)
        bullet = max(bullets, key=bullets.__getitem__, default="- ")
        since = f", since {notes.baseline}" if notes.baseline else ""
        parts = [
            syntax.comment(f"semverguard start{since}"),
            *([syntax.heading(_TITLE, depth, others)] if notes.baseline or notes.sections else []),
            *notes.blocks(syntax, lambda text: syntax.heading(text, depth + 1, others), bullet),
            syntax.comment("semverguard end"),
        ]
        return "\n\n".join(parts)

    def _definition(self, release: Release | None) -> tuple[int, re.Match[str]] | None:
        """The line that makes a link of a heading such as [1.2.0]."""
        label = release and re.match(r"\[[^\]]+\](?!\()", release.heading.text)
        pattern = label and re.compile(rf"({re.escape(label[0])}: *)(\S+)", re.IGNORECASE)
        matches = enumerate(map(pattern.fullmatch, self._lines)) if pattern else ()
        return next(((at, match) for at, match in matches if match), None)

    def _with_definition(self, model: Release, version: Version, baseline: Version | None) -> str:
        found = self._definition(model)
        address = found and address_like(found[1][2], model, version, baseline)
        if not found or not address:
            return self.text
        at, label = found[0], found[1][1].replace(model.spelled, str(version))
        if any(line.lower().startswith(label.lower().rstrip()) for line in self._lines):
            return self.text
        at += model.version is not None and version < model.version
        return self._spliced(at, at, label + address)

    def _inserted(self, at: int, text: str) -> str:
        """With `text` before that line, and a blank line on either side of it."""
        if at and self._lines[at - 1]:
            text = f"\n{text}"
        if at < len(self._lines) and self._lines[at]:
            text += "\n"
        return self._spliced(at, at, text)

    def _spliced(self, start: int, end: int, text: str) -> str:
        """With `text` in the place of those lines. Its lines end as the one before them does."""
        nearby = (*self._raw[max(start - 2, 0) : start][::-1], *self._raw[start : start + 1])
        newline = next(filter(None, (line[len(line.rstrip("\r\n")) :] for line in nearby)), "\n")
        before, after = "".join(self._raw[:start]), "".join(self._raw[end:])
        new = text and text.replace("\n", newline) + newline
        if end == len(self._raw) and self._raw and not self._raw[-1].endswith(("\r", "\n")):
            before += newline * (start == end)
            return self._bom + (before + new).removesuffix(newline)
        return self._bom + before + new + after
