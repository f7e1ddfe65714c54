"""Putting a release's notes into a changelog."""

from collections.abc import Collection
from typing import NamedTuple

from packaging.version import Version

from semverguard.changelog.blocks import Block
from semverguard.changelog.document import Document
from semverguard.changelog.headings import ReleaseHeading
from semverguard.changelog.notes import Notes


class Written(NamedTuple):
    document: Document
    line: int  # Where the notes now start, from 1.
    left: tuple[
        ReleaseHeading, ...
    ] = ()  # The headings that stay, without the notes that they had.


def write_notes(document: Document, notes: Notes, released: Collection[Version]) -> Written:
    """`released` has the versions that are tagged. Writing the same notes again changes nothing."""
    left: list[ReleaseHeading] = []
    while stale := _stale_block(document, notes, released):
        holder, count = document.release_holding(stale), len(document.releases)
        document = document.edited(document.without(stale))
        if holder and len(document.releases) == count:
            left.append(holder)
    home = document.home(notes, released)
    is_out = notes.release in released
    text = document.with_block(notes, home) if home else document.with_release(notes, is_out)
    result = document.edited(text)
    # What people wrote can swallow what follows it, so the result has to prove itself.
    home = result.home(notes, released)
    block = home and result.block_under(home)
    if not home or not block or result.with_block(notes, home) != text:
        pairs = zip(document.text.splitlines(), text.splitlines(), strict=False)
        same = next((at for at, (old, new) in enumerate(pairs) if old != new), None)
        raise document.error(
            "the API section would not be found again here. Close any code fence or comment "
            "that is open above this line, or write the release's heading yourself.",
            max(len(document.text.splitlines()) - 1, 0) if same is None else same,
        )
    return Written(result, block.start + 1, tuple(left))


def _stale_block(document: Document, notes: Notes, released: Collection[Version]) -> Block | None:
    """The same changes, told earlier as unreleased or under a version that never came out."""
    home = document.home(notes, released)
    for block in document.blocks:
        holder = document.release_holding(block)
        is_elsewhere = holder is None or (holder != home and holder.version not in released)
        if is_elsewhere and block.baseline == notes.baseline:
            return block
    return None
