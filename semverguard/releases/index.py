"""Published releases, read from package indexes. Nothing is built or installed."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from packaging.tags import Tag
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from semverguard.errors import NotPublishedError, SemverguardError
from semverguard.releases.index_client import Client, File
from semverguard.releases.index_settings import Location, locations_of, pip_options
from semverguard.releases.readers import Readers
from semverguard.trees.archive import ArchiveTree
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree
from semverguard.versions import parse_version
from semverguard.wording import quoted, some

_CACHE_BYTES = 2**30
_HASHES = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")


class Published(NamedTuple):
    """One file of a release."""

    version: Version
    link: File
    location: Location

    @property
    def hashes(self) -> dict[str, str]:
        given = self.link.hash_option or {}
        return {name: given[name][0].lower() for name in _HASHES if name in given}


class Index:
    """The files of one project, on every index that may hold it."""

    def __init__(self, project: str, readers: Readers, folder: Path = Path()) -> None:
        self._project, self._readers = canonicalize_name(project), readers
        pip = pip_options()
        self._locations = locations_of(self._project, folder.absolute(), pip)
        cert, trusted = (pip.get(key, ("", ""))[0] for key in ("cert", "trusted-host"))
        self._client = Client(self._project, self._locations, cert, trusted.split())
        # Of equal files, that of the first index comes last, and so is chosen.
        found = [each for location in self._locations[::-1] for each in self._listed(location)]
        self.releases = sorted(found, key=_preference)

    @property
    def versions(self) -> frozenset[Version]:
        """Once a release is chosen, a namesake's are not among them."""
        return frozenset(release.version for release in self.releases)

    def exactly(self, text: str) -> Published:
        version = parse_version(text)
        if found := [release for release in self.releases if release.version == version]:
            self._refuse_namesakes(found, "Download the right file, and give its path.")
            self._keep({each.location for each in found})  # Any other may hold a namesake.
            return found[-1]
        known = some([str(each) for each in sorted(self.versions, reverse=True)]) or "none"
        raise SemverguardError(
            f"found no release {quoted(text)} of {self._project} on {self._shown}. It has {known}."
        )

    def newest(self, ceiling: Version | None, own: Version | None = None) -> Published:
        """The one that an installer would choose: not yanked, and final if there is such a one."""
        self._keep_own_project()
        # A mirror may not know that a file was yanked.
        yanked = {each.link.filename for each in self.releases if each.link.is_yanked}
        usable = [e for e in self.releases if e.link.filename not in yanked and e.version != own]
        usable = [release for release in usable if not release.version.is_prerelease] or usable
        if not usable:
            but = f" but {own} itself" if own in self.versions else ""
            raise NotPublishedError(
                f"found no release of {self._project}{but} on {self._shown}. Check the project's "
                "name and the indexes, or pass --first-release."
            )
        below = [release for release in usable if ceiling is None or release.version <= ceiling]
        return (below or usable)[-1]  # With none below, the gate says that the version goes down.

    def installable(self, release: Published, tags: Sequence[Tag]) -> Published:
        """The same release as the wheel that pip would take: the one with the earliest tag."""
        wheels = {
            tag: each
            for each in self.releases
            if (each.version, each.location) == (release.version, release.location)
            if each.link.is_wheel
            for tag in parse_wheel_filename(each.link.filename)[3]
        }
        return next((wheels[tag] for tag in tags if tag in wheels), release)

    def read(self, release: Published) -> Tree:
        # The archive is not held in memory. `--confirm` opens it a second time.
        tree = ArchiveTree(
            Path(Path(release.link.filename).name), lambda: BytesIO(self._content(release))
        )
        tree.label = f"{self._project}=={release.version}"
        return tree

    def _content(self, release: Published) -> bytes:
        link, hashes = release.link, release.hashes
        # With no hash, another index may hold other bytes under the same name.
        origin = hashlib.sha256(ascii(release.location.url).encode()).hexdigest()
        key = f"{link.filename} {sorted(hashes.items()) or origin}"
        is_kept = self._readers.has_cache and not link.is_file
        cache = Cache(None, _CACHE_BYTES, "published") if is_kept else None
        content = cache.get_many("", [key]).get(key) if cache else None
        if content is None:
            content = self._client.download(release.location, link, self._readers.progress)
            for name, digest in hashes.items():
                if hashlib.new(name, content, usedforsecurity=False).hexdigest() != digest:
                    message = f"does not have the {name} hash that {release.location} gives."
                    raise SemverguardError(f"{message} Try again.", link.filename)
            if cache:
                cache.put_many("", {key: content})
        return content

    @property
    def _shown(self) -> str:
        return " or ".join(dict.fromkeys(map(str, self._locations)))

    def _listed(self, location: Location) -> Iterator[Published]:
        for link in self._client.files(location):
            parse = parse_wheel_filename if link.is_wheel else parse_sdist_filename
            with suppress(ValueError):  # Eggs and installers are not read.
                name, version, *_ = parse(link.filename)
                if name == self._project:
                    yield Published(Version(version.public), link, location)

    def _keep(self, locations: set[Location]) -> None:
        self.releases = [each for each in self.releases if each.location in locations]

    def _keep_own_project(self) -> None:
        """Where an index takes the project's uploads, that one says which project is meant."""
        cure = f"Name the release, as {self._project}==VERSION"
        held = _by_location(self.releases)
        homes = [location for location in self._locations if location.takes_uploads]
        if homes and held and not held.keys() & homes:
            raise SemverguardError(
                f"{self._project} is uploaded to {homes[0]}, which has no release of it. The one "
                f"on {self.releases[-1].location} may be a namesake. {cure}."
            )
        own = [each for each in self.releases if each.location in homes]
        # An index with only pre-releases may be a stage on the way to another.
        if any(not each.version.is_prerelease for each in own):
            others = (e for e in held if e not in homes and self._is_one_project(own, held[e]))
            self._keep({*homes, *others})
        else:
            setting = "give your own index a publish-url in [[tool.uv.index]]"
            self._refuse_namesakes(self.releases, f"{cure}, or {setting}.")

    def _refuse_namesakes(self, releases: list[Published], cure: str) -> None:
        """Raise unless all the indexes among these hold one and the same project."""
        held = _by_location(releases)
        fullest, *others = sorted(held.values(), key=len, reverse=True) or [[]]
        for other in others:
            if not self._is_one_project(fullest, other):
                one, two = fullest[-1], other[-1]
                raise SemverguardError(
                    f"{one.location} has {self._project} {one.version}, and {two.location} has "
                    f"{self._project} {two.version}. They share no release, so one may be a "
                    f"namesake. {cure}"
                )

    def _is_one_project(self, files: list[Published], others: list[Published]) -> bool:
        """Whether they share a file, or else a version with the same modules, as a rebuild has."""
        digests = {digest for each in files for digest in each.hashes.values()}
        if any(digests.intersection(each.hashes.values()) for each in others):
            return True
        best = {(each.version, each.link.is_wheel): each for each in files}
        for other in reversed(others):
            if twin := best.get((other.version, other.link.is_wheel)):
                return _modules(self.read(twin)) == _modules(self.read(other))
        return False


def _by_location(releases: list[Published]) -> dict[Location, list[Published]]:
    held: dict[Location, list[Published]] = {}
    for release in releases:
        held.setdefault(release.location, []).append(release)
    return held


def _modules(tree: Tree) -> dict[str, str]:
    return {path: tree.content_id(path) for path in tree.paths if path.endswith((".py", ".pyi"))}


def _preference(release: Published) -> tuple[object, ...]:
    """The best file of a version comes last. The choice does not depend on this machine."""
    link, name = release.link, release.link.filename
    is_pure = name.endswith("-none-any.whl")
    return release.version, not link.is_yanked, link.is_wheel, is_pure, "linux" in name, name
