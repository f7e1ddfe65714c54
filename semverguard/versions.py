"""Levels of change, and the arithmetic of PEP 440 versions."""

from typing import Literal

from packaging.version import InvalidVersion, Version

Level = Literal["none", "patch", "minor", "major"]
LEVELS: tuple[Level, ...] = ("none", "patch", "minor", "major")
BUMPS = LEVELS[1:]
MAX_VERSION_LENGTH = 200

rank = LEVELS.index


def parse_version(text: str) -> Version | None:
    """The version that `text` spells. A local part (`+build`) has no say in order, so it goes."""
    if len(text) > MAX_VERSION_LENGTH:
        return None
    try:
        version = Version(text)
    except InvalidVersion:
        return None
    return Version(version.public)


def spell(version: Version) -> str:
    """The version as a report gives it: `1` is 1.0.0."""
    lone_number = len(version.release) == 1 and version.public == version.base_version
    return f"{version}.0.0" if lone_number else str(version)


def release_of(version: Version) -> Version:
    """The release that a pre-release leads to, or that a post-release follows."""
    return _with_numbers(version, *version.release)


def series_of(version: Version) -> tuple[int, int, int]:
    return version.epoch, version.major, version.minor


def leads_to_release(version: Version) -> bool:
    """Whether its release is still to come. That of `1.0.post1.dev0` is already out."""
    return version < release_of(version)


def step(old: Version, new: Version) -> Level:
    """The leftmost number that differs. An epoch counts as major, a fourth number as patch."""
    if (old.epoch, old.major) != (new.epoch, new.major):
        return "major"
    if old.minor != new.minor:
        return "minor"
    return "none" if release_of(old) == release_of(new) else "patch"


def kind_of_release(version: Version) -> Level:
    """What its zeros say: 2.0.0 is a major release, 2.1.0 a minor one."""
    if any(version.release[2:]):
        return "patch"
    return "minor" if version.minor else "major"


def bumped(version: Version, level: Level) -> Version:
    """The lowest release above `version` that is of at least that level."""
    if leads_to_release(version) and rank(kind_of_release(version)) >= rank(level):
        return release_of(version)
    if level == "major":
        return _with_numbers(version, version.major + 1)
    if level == "minor":
        return _with_numbers(version, version.major, version.minor + 1)
    *head, last = release_of(version).release
    return _with_numbers(version, *head, last + 1)


def skips_a_release(old: Version, new: Version) -> bool:
    level = step(old, new)
    if level == "none" or old.epoch != new.epoch or len(new.release) > 3:
        return False
    return release_of(new) > bumped(release_of(old), level)


def _with_numbers(version: Version, *numbers: int) -> Version:
    padded = numbers + (0,) * (3 - len(numbers))
    return Version(f"{version.epoch}!{'.'.join(map(str, padded))}")
