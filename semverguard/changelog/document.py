"""A changelog as people keep it. Only the lines between our own markers are ever changed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from packaging.version import Version

from semverguard.changelog.blocks import Block, EditedError, checksum, find_blocks, marked
from semverguard.changelog.headings import (
    ReleaseHeading,
    address_like,
    first_numbered,
    heading_like,
    named_releases,
    releases_among,
)
from semverguard.changelog.lines import Lines
from semverguard.changelog.notes import Notes
from semverguard.changelog.syntax import BOLD, MARKDOWN, Syntax
from semverguard.errors import SemverguardError
from semverguard.versions import release_of

_TITLE = "API changes"
_BULLET = re.compile(r"[-*+] {1,3}(?=[^-*\s])")
_THANKS = re.compile(r"(?i)\b(thanks?|contributors|acknowledg\w+|credits)\b")
_VERSION_LINE = re.compile(r"(?i)(version |release )?[\[*]*v?\d+\.\d+\b.{0,40}")


class Member(NamedTuple):
    """A project of a monorepo, in the changelog of the root."""

    name: str
    has_own_versions: bool  # Then a number alone does not tell its releases from the others'.


class Document:
    """`path` is for messages. An edit yields the new text, and leaves the document as it is."""

    def __init__(
        self, text: str, syntax: Syntax, path: str, project: str, member: Member | None = None
    ) -> None:
        self.text, self._syntax, self._path, self._project = text, syntax, path, project
        self._lines = Lines(text)
        self._refuse_conflicts()
        self._styles, comments = syntax.outline(self._lines)
        self._member = member
        self._owner = member.name if member else None
        blocks = list(find_blocks(self._lines, comments, path))
        self.blocks = [block for block in blocks if block.member == self._owner]
        self._ours = {at for block in blocks for at in range(block.start, block.end)}
        self._headings = [heading for heading in self._styles if heading.start not in self._ours]
        self.releases = releases_among(self._headings, project)
        self._is_named = False  # Whether a release's heading has to name the project.
        if member:
            named = named_releases(self._headings, project)
            if member.has_own_versions or any(release.version for release in named):
                self.releases, self._is_named = named, True
        self._starts = [release.heading.start for release in self.releases]
        self._numbered = [release for release in self.releases if release.version]
        self._ends = self._section_ends()

    def edited(self, text: str) -> "Document":
        if text == self.text:
            return self
        return Document(text, self._syntax, self._path, self._project, self._member)

    def error(self, message: str, index: int) -> SemverguardError:
        return SemverguardError(message, self._path, index + 1)

    def home(self, notes: Notes, released: Collection[Version]) -> ReleaseHeading | None:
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

    def release_holding(self, block: Block) -> ReleaseHeading | None:
        index = bisect_left(self._starts, block.start) - 1
        is_inside = index >= 0 and block.start < self._ends[self._starts[index]]
        return self.releases[index] if is_inside else None

    def block_under(self, release: ReleaseHeading) -> Block | None:
        blocks = [block for block in self.blocks if self.release_holding(block) == release]
        if len(blocks) > 1:
            raise self.error("is a second API section in one release. Delete one.", blocks[1].start)
        return blocks[0] if blocks else None

    def without(self, block: Block) -> str:
        """A heading that we made for it goes too, if nothing else is under it."""
        self._refuse_edited(block)
        release, lines = self.release_holding(block), self._lines
        if release and block.heading == checksum(release.heading.text):
            above, below = release.heading.end, self._end_of(release)
            if not any(lines[above : block.start] + lines[block.end : below]):
                return lines.removed(release.heading.start, block.end)
        return lines.removed(block.start, block.end)

    def with_block(self, notes: Notes, release: ReleaseHeading) -> str:
        body = self._body(notes, release.heading.depth)
        block = self.block_under(release)
        text = marked(body, notes.baseline, block and block.heading, self._owner, self._syntax)
        if block is None:
            return self._lines.inserted(self._thanks_in(release) or self._end_of(release), text)
        if block.is_edited and block.written == checksum(body):
            return self.text  # There is nothing new, so the edits can stay.
        self._refuse_edited(block)
        return self._lines.spliced(block.start, block.end, text)

    def with_release(self, notes: Notes, is_out: bool) -> str:
        """With a new heading in its place, and the notes under it."""
        syntax, version = self._syntax, notes.release
        if not any(self._lines):
            title = syntax.heading("Changelog", 1, [])
            return self.edited(self._lines.inserted(0, title)).with_release(notes, is_out)
        place, model = self._place_for(version)
        depth = model.heading.depth if model else self._depth_of_first_release()
        top = first_numbered(self._headings) if self._is_named else None
        is_newest = all(version and r.version and r.version < version for r in self._numbered)
        if top and (is_newest or version is None):  # Above the other projects' releases too.
            place, depth = self._lines.before_leading(syntax.anchor, top.start), top.depth
        if version is None:
            is_bracketed = model.heading.text.startswith("[") if model else syntax is MARKDOWN
            text = "[Unreleased]" if is_bracketed and not self._definition(model) else "Unreleased"
        elif model:
            text = heading_like(model, version, notes.baseline, notes.date)
        else:
            text = f"[{version}]" if syntax is MARKDOWN else str(version)
            if self._is_named:
                text = f"{self._project} {version}"
            text += f" - {notes.date}" if notes.date else ""
        heading = syntax.heading(text, depth, ([model.heading] if model else []) + self._styles)
        ours = None if is_out else checksum(text)
        block = marked(self._body(notes, depth), notes.baseline, ours, self._owner, syntax)
        written = self._lines.inserted(place, f"{heading}\n\n{block}")
        if version and model and self._definition(model):
            return self.edited(written)._with_definition(model, version, notes.baseline)
        return written

    def _refuse_conflicts(self) -> None:
        opened = next((at for at, line in enumerate(self._lines) if line[:8] == "<<<<<<< "), None)
        if opened is not None and any(line[:8] == ">>>>>>> " for line in self._lines[opened:]):
            raise self.error("has a merge conflict. Resolve it first.", opened)

    def _refuse_edited(self, block: Block) -> None:
        if block.is_edited:
            raise EditedError(
                "this API section was edited by hand, and the changes are now other ones. Move "
                "what you want to keep outside its markers, and delete the rest with them.",
                self._path,
                block.start + 1,
            )

    def _section_ends(self) -> dict[int, int]:
        """By each release's first line: the next release, or heading that is no deeper."""
        ends = dict.fromkeys(self._starts, len(self._lines))
        current = None
        for heading in self._headings:
            if current and (heading.start in ends or heading.depth <= min(current.depth, BOLD - 1)):
                ends[current.start], current = heading.start, None
            current = heading if heading.start in ends else current
        return ends

    def _heading_of(self, version: Version) -> ReleaseHeading | None:
        """Of "1.2" for a series and "1.2.0" within it, the second."""
        equal = (release for release in self._numbered if release.version == version)
        return max(equal, key=lambda release: release.spelled.count("."), default=None)

    def _thanks_in(self, release: ReleaseHeading) -> int | None:
        start = release.heading.start
        inside = (h for h in self._headings if start < h.start < self._ends[start])
        found = next((heading.start for heading in inside if _THANKS.search(heading.text)), None)
        return found and self._lines.before_leading(self._syntax.anchor, found)

    def _place_for(self, version: Version | None) -> tuple[int, ReleaseHeading | None]:
        """The line for a new heading, and the neighbour that it should look like."""
        numbered = self._numbered
        if not numbered:
            self._refuse_unknown_style()
            return self._end_of(next(reversed(self.releases), None), past_signposts=True), None
        versions = [release.version for release in numbered if release.version]
        rises = sum((a < b) - (a > b) for a, b in pairwise(versions)) > 0
        for release, other in zip(numbered, versions, strict=True):
            if (version is None or other < version) != rises:
                start = release.heading.start
                return self._lines.before_leading(self._syntax.anchor, start), release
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

    def _end_of(self, release: ReleaseHeading | None, past_signposts: bool = False) -> int:
        """Where the text of a release, or of the whole file, ends."""
        syntax, lines = self._syntax, self._lines
        own = release and release.heading
        start, end = (own.end, self._ends[own.start]) if own else (0, len(lines))
        patterns = [syntax.footer, syntax.anchor, *[syntax.signpost] * (not past_signposts)]
        stops = self._ours | {heading.end - 1 for heading in self._headings}
        return lines.before_trailing(patterns, start, end, stops)

    def _body(self, notes: Notes, parent: int) -> str:
        syntax, others = self._syntax, self._styles
        depth = parent + 1
        if syntax is MARKDOWN:  # Where a release's topics skip a depth, ours does too.
            topics = (h.depth for h in self._headings if h.start not in self._ends)
            depth = min((topic for topic in topics if parent < topic < BOLD), default=depth)
        theirs = (line for at, line in enumerate(self._lines) if at not in self._ours)
        bullets = Counter(match[0] for match in map(_BULLET.match, theirs) if match)
        bullet = max(bullets, key=bullets.__getitem__, default="- ")
        text = f"{_TITLE} in {self._owner}" if self._owner else _TITLE
        title = [syntax.heading(text, depth, others)] if notes.baseline or notes.sections else []
        parts = notes.blocks(syntax, lambda text: syntax.heading(text, depth + 1, others), bullet)
        return "\n\n".join([*title, *parts])

    def _definition(self, release: ReleaseHeading | None) -> tuple[int, re.Match[str]] | None:
        """The line that makes a link of a heading such as [1.2.0]."""
        label = release and re.match(r"\[[^\]]+\](?!\()", release.heading.text)
        pattern = label and re.compile(rf"({re.escape(label[0])}: *)(\S+)", re.IGNORECASE)
        matches = enumerate(map(pattern.fullmatch, self._lines)) if pattern else ()
        return next(((at, match) for at, match in matches if match), None)

    def _with_definition(
        self, model: ReleaseHeading, version: Version, baseline: Version | None
    ) -> str:
        found = self._definition(model)
        address = found and address_like(found[1][2], model, version, baseline)
        if not found or not address:
            return self.text
        at, label = found[0], found[1][1].replace(model.spelled, str(version))
        if any(line.lower().startswith(label.lower().rstrip()) for line in self._lines):
            return self.text
        at += model.version is not None and version < model.version
        return self._lines.spliced(at, at, label + address)
