"""Which tags are releases of a project, and of which versions."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from packaging.version import Version

from semverguard.project.settings import VERSION_FIELD
from semverguard.versions import parse_version

_VERSION = r"(?P<version>\d.*)"
# With nothing in front, a lone number is more likely a date or a build than a version.
_PLAIN = re.compile(rf"(?:(?:rel|release|version)[-_/]?v?|v\.?|(?=\d+\.)){_VERSION}", re.IGNORECASE)


class Tag(NamedTuple):
    name: str
    commit: str
    version: Version


def is_within(exact: Version, floating: Version) -> bool:
    """Whether `exact` says more than `floating` does, as 1.4.2 is within 1 and within 1.4."""
    size = len(floating.release)
    return (
        size < 3
        and floating.public == floating.base_version
        and size < len(exact.release)
        and (exact.epoch, exact.release[:size]) == (floating.epoch, floating.release)
    )


class ReleaseTags:
    """A project's release tags. One that floats, like `v1`, has its commit's exact version."""

    def __init__(
        self,
        commits: Mapping[str, str],
        project: str,
        prefix: str = "",
        pattern: str | None = None,
        follows: Callable[[str, str], bool] | None = None,
    ) -> None:
        """`follows` tells whether one tag's commit comes after another's."""
        self._commits = commits
        self.finals: list[Tag] = []
        folder = prefix.rstrip("/")
        own = [] if pattern else self._matching(_named(project, folder, folder.split("/")[-1]))
        if prefix and not (own or pattern):  # Within "pkg", the tags of pkg-core may say "core".
            own = self._matching(_named(re.split(r"[-_.]", project, maxsplit=1)[-1]))
        self.named = {tag.name for tag in own}  # Those that spell out the project's name.
        if pattern:
            before, after = map(re.escape, pattern.split(VERSION_FIELD))
            spelled = self._matching(re.compile(before + _VERSION + after))
        else:
            # In a subfolder, plain tags are the whole repository's unless the project has none.
            spelled = own if own and prefix else _without_builds(own + self._matching(_PLAIN))
        self.spelled = {tag.name for tag in spelled}
        self._index(spelled)
        if follows and (moved := {t for t in self.ordered if self._has_moved_on(t, follows)}):
            self._index([tag for tag in spelled if self._by_name[tag.name] not in moved])

    def reinterpret(self, versions: Mapping[str, Version]) -> None:
        """Keep only these tags, as releases of these versions."""
        finals = {tag.name for tag in self.finals}
        self._index([Tag(name, self._commits[name], version) for name, version in versions.items()])
        # A project may stay in beta over many of the repository's releases.
        self.finals = [t for t in self.ordered if t.name in finals or not t.version.is_prerelease]

    def _has_moved_on(self, tag: Tag, follows: Callable[[str, str], bool]) -> bool:
        """Whether it floats ahead of a release of its series, and so names none itself."""
        return len(tag.version.release) < 3 and any(
            is_within(other.version, tag.version)
            and other.version >= tag.version
            and follows(tag.name, other.name)
            for other in self._series.get(tag.version.release, ())
        )

    def _index(self, spelled: list[Tag]) -> None:
        self._at: dict[str, list[Tag]] = {}
        for tag in sorted(spelled, key=lambda tag: (tag.version, len(tag.version.release))):
            self._at.setdefault(tag.commit, []).append(tag)
        self._by_name = {tag.name: self._exact(tag) for tag in spelled}
        # Oldest first, without the floating tags that only repeat another.
        self.ordered = sorted(
            set(self._by_name.values()),
            key=lambda tag: (tag.version, len(tag.version.release), "+" not in tag.name, tag.name),
        )
        self.finals = [tag for tag in self.ordered if not tag.version.is_prerelease]
        self._series: dict[tuple[int, ...], list[Tag]] = defaultdict(list)
        for tag in self.ordered:
            for size in range(1, min(len(tag.version.release), 3)):
                self._series[tag.version.release[:size]].append(tag)

    def find(self, ref: str | None, commit: str) -> Tag | None:
        """The release tag that `ref` names, else the highest at its commit."""
        named = self._by_name.get((ref or "").removeprefix("refs/").removeprefix("tags/"))
        if named and named.commit == commit:
            return named
        return max(self.at(commit), key=_version, default=None)

    def at(self, commit: str) -> set[Tag]:
        return {self._by_name[tag.name] for tag in self._at.get(commit, ())}

    def _exact(self, tag: Tag) -> Tag:
        closer = [other for other in self._at[tag.commit] if is_within(other.version, tag.version)]
        # A candidate on the same commit does not take away from the release: v1.5 and v1.5.0rc1.
        if len(tag.version.release) > 1:
            closer = [other for other in closer if other.version >= tag.version]
        return closer[-1] if closer else tag

    def _matching(self, spelling: re.Pattern[str]) -> list[Tag]:
        tags = []
        for name, commit in self._commits.items():
            if match := spelling.fullmatch(name):
                version = parse_version(re.sub(r"(?<=\d)_(?=\d)", ".", match["version"]))
                if version:
                    tags.append(Tag(name, commit, version))
        return tags


def _version(tag: Tag) -> Version:
    return tag.version


def spelling_of(tag: Tag) -> str:
    """What stands in front of the number."""
    return re.sub(r"\d[\w.!+-]*$", "", tag.name)


def _without_builds(tags: list[Tag]) -> list[Tag]:
    """Among dotted versions, a lone number counts builds, unless it names a series as `v2` does."""
    dotted = [tag for tag in tags if len(tag.version.release) > 1]
    spellings = set(map(spelling_of, dotted))
    next_major = max((tag.version.major for tag in dotted), default=0) + 1
    return [
        tag
        for tag in tags
        if len(tag.version.release) > 1
        or not dotted
        or (spelling_of(tag) in spellings and tag.version.major <= next_major)
    ]


def _named(*names: str) -> re.Pattern[str]:
    spellings = ("[-_.]".join(map(re.escape, re.split(r"[-_.]", name))) for name in names if name)
    return re.compile(
        rf"(?:@[^/]+/)?(?:{'|'.join(spellings)})(?:[-_/@]v?|==){_VERSION}", re.IGNORECASE
    )
