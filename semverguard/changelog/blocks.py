"""Our own lines in a changelog: the markers around them, and whether a person has edited them."""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packaging.version import Version

from semverguard.changelog.syntax import Syntax
from semverguard.errors import SemverguardError
from semverguard.versions import parse_version

_MARKER = re.compile(
    r"(?:<!--|\.\.) semverguard (start|end)(?:, (?:since|sum) ([^\s,]+))?"
    r"(?:, heading (\w+))?(?:, for ([\w-]+))?(?: -->)?"
)


class EditedError(SemverguardError):
    """Writing would lose what a person changed between the markers."""


class Block(NamedTuple):
    start: int  # Its lines, with the markers.
    end: int
    baseline: Version | None
    written: str | None  # The checksum of what was written.
    is_edited: bool
    heading: str | None  # The checksum of the heading above, where we made it for a coming release.
    member: str | None  # The project that it is about, where those of a monorepo share the file.


def checksum(text: str) -> str:
    """Of the words alone, so that a formatter's wrapping, bullets and escapes are no edit."""
    words = re.sub(r"&\w+;|[\W_]", "", text)
    return f"{zlib.crc32(words.encode()):08x}"


def marked(
    body: str, baseline: Version | None, heading: str | None, member: str | None, syntax: Syntax
) -> str:
    since = f", since {baseline}" if baseline else ""
    start = syntax.comment(f"semverguard start{since}" + (f", for {member}" if member else ""))
    end = syntax.comment(
        f"semverguard end, sum {checksum(body)}" + (f", heading {heading}" if heading else "")
    )
    return f"{start}\n\n{body}\n\n{end}"


def find_blocks(lines: Sequence[str], comments: Sequence[int], path: str) -> Iterator[Block]:
    markers = [(at, match) for at in comments if (match := _MARKER.fullmatch(lines[at]))]
    for index in range(0, len(markers), 2):
        pair = markers[index : index + 2]
        if [match[1] for _, match in pair] != ["start", "end"]:
            raise SemverguardError(
                "has only one of the markers semverguard start and end. Put the other one back, "
                "or delete this one and the API section.",
                path,
                pair[0][0] + 1,
            )
        (start, opening), (end, closing) = pair
        is_edited = closing[2] not in (None, checksum("".join(lines[start + 1 : end])))
        baseline = parse_version(opening[2] or "")
        yield Block(start, end + 1, baseline, closing[2], is_edited, closing[3], opening[4])
