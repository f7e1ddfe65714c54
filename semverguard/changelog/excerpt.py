"""A changelog without the releases that are far from those being written.

Each edit reads its document again, which a whole history could not afford on the whole file.
"""

import re
from collections.abc import Sequence

from packaging.version import Version

from semverguard.changelog.document import Document

_MARGIN = 2  # Releases that stay on each side, as models for a heading.


class Excerpt:
    def __init__(self, whole: Document, versions: Sequence[Version | None]) -> None:
        """Unreleased work, which has no version, may touch any part."""
        self._whole = self.document = whole
        self._cuts: list[tuple[str, str]] = []  # What was cut, with the heading that follows it.
        wanted = sorted(filter(None, versions))
        known = [
            (release.version, at) for at, release in enumerate(whole.releases) if release.version
        ]
        if len(wanted) < len(versions) or not known:
            return
        near = [at for version, at in known if wanted[0] <= version <= wanted[-1]]
        near += (
            max(below)[1] for below in [[pair for pair in known if pair[0] < wanted[0]]] if below
        )
        near += (
            min(above)[1] for above in [[pair for pair in known if pair[0] > wanted[-1]]] if above
        )
        lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", whole.text)
        starts = [release.heading.start for release in whole.releases]
        # The first and the last release stay too: the styles and the links hang on them.
        for first, last in ((max(near) + 1 + _MARGIN, len(starts) - 1), (1, min(near) - _MARGIN)):
            if (
                first < last
                and whole.text.count(
                    mark := "".join(lines[starts[last] : whole.releases[last].heading.end])
                )
                == 1
            ):
                self._cuts.append(("".join(lines[starts[first] : starts[last]]), mark))
                del lines[starts[first] : starts[last]]
        self.document = whole.edited("".join(lines))

    def put_back(self, edited: Document) -> Document:
        if not self._cuts:
            return edited
        text = edited.text
        for cut, mark in self._cuts:
            text = text.replace(mark, cut + mark, 1)
        return self._whole.edited(text)
