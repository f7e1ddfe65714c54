"""What a policy holds."""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from semverguard.model.api import Location
from semverguard.versions import Level, rank

Zero = Literal["shifted", "strict", "free"]
Overbump = Literal["allow", "warn", "fail"]
Scheme = Literal["semantic", "calendar"]
Prerelease = Literal["open", "frozen"]

# A policy's word for each level. What needs no bump at all is not reported.
LEVEL_WORDS: Mapping[str, Level] = {
    "major": "major",
    "minor": "minor",
    "patch": "patch",
    "ignore": "none",
}
# In place of a level for `unverifiable`: an open doubt counts as a patch, and stops the release if
# the break that it stands for would.
INCOMPLETE = "incomplete"


def is_pattern(text: str) -> bool:
    return not set(text).isdisjoint("*?[")


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")


def at_or_beneath(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches each name and what is beneath it. `pkg.beta.*` takes in `pkg.beta` itself."""
    names = [pattern.removesuffix(".*") for pattern in patterns]
    return any_of(names + [f"{name}.*" for name in names])


class Override(Struct, frozen=True):
    """Other levels for some names. Where both kinds of pattern are given, both must match."""

    symbols: re.Pattern[str] | None
    parameters: re.Pattern[str] | None
    levels: Mapping[str, Level]
    ceiling: Level | None

    def applies(self, rule: str, symbol: str, parameter: str | None) -> bool:
        if self.ceiling is None and rule not in self.levels:
            return False
        if self.parameters and not (parameter and self.parameters.match(parameter)):
            return False
        return self.symbols is None or self.symbols.match(symbol) is not None

    def level(self, rule: str, usual: Level) -> Level:
        return min(self.levels.get(rule, usual), self.ceiling or "major", key=rank)


class Waiver(Struct, frozen=True):
    """Leave to make one change without the bump that it needs."""

    symbol: str
    rule: str
    parameter: str | None
    reason: str
    release: str | None
    also: bool
    location: Location
    to: str | None = None  # The default, value, type or position that the change leads to.
    baseline: str | None = None  # It lapses once changes are counted from a later release.


class Versioning(Struct, frozen=True):
    zero: Zero = "shifted"
    overbump: Overbump = "allow"
    prerelease: Prerelease = "open"
    scheme: Scheme = "semantic"


class Policy(Struct, frozen=True):
    """A loaded policy, merged with those that it extends. Only `name` is for public use."""

    name: str
    levels: Mapping[str, Level]
    overrides: tuple[Override, ...] = ()
    ignore: tuple[str, ...] = ()
    versioning: Versioning = Versioning()
    notice: int = 0
    waivers: tuple[Waiver, ...] = ()
    files: tuple[Path, ...] = ()  # The user's own files that it was read from.
    undocumented: Level = "major"  # The highest level of a change to a name that no docs have.
    stops_at_doubts: bool = False  # It says `unverifiable: incomplete`.
