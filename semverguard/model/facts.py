"""What a comparison yields: facts, with no levels. All of it is plain data."""

from typing import NamedTuple

from msgspec import Struct

from semverguard.model.api import Form, Lack, Location, Member, Scope
from semverguard.model.doubts import Doubt
from semverguard.model.phrases import Said
from semverguard.model.rules import Rule
from semverguard.model.uses import Use


class Fact(Struct, frozen=True):
    """One difference, in words that hold under whichever name it is seen."""

    rule: Rule
    said: Said  # Reads on from the symbol: "removed", "by_name and skip_mismatch changed places".
    parameter: str | None = None
    before: str | None = None
    after: str | None = None
    breaks: Use | None = None  # The witness.
    # The deprecation's message, where a name or a parameter is deprecated, or was and is gone.
    deprecation: str | None = None
    lack: Lack | None = None  # For `import-broken`: which module is at fault, and what it lacks.
    doubts: tuple[Doubt, ...] = ()  # With any, the fact is the break as it would be.
    suspected: "Fact | None" = None  # For `unverifiable`: that break, with the doubts left open.


def loses_deprecated_parameter(fact: Fact) -> bool:
    return bool(fact.breaks and fact.parameter) and fact.deprecation is not None


class Change(Struct, frozen=True, cache_hash=True):
    """A fact about one public name on one surface. Its identity is (rule, symbol, parameter)."""

    fact: Fact
    symbol: str
    surface: str = ""
    name: str = ""  # Within its module or class. Empty for a change to one of those as a whole.
    old: Member | None = None
    new: Member | None = None
    form: Form | None = None  # Of that module or class.
    location: Location | None = None  # On the new side. For a name that is gone, its scope's.
    files: tuple[str, ...] = ()  # Those of that module or class, on either side.
    successor: str | None = None  # The public name that probably replaces a removed one.
    # For a member that came or went with a base class, that class's `base-added` or `base-removed`.
    follows: Fact | None = None
    lineage: tuple[str, ...] = ()  # The origin of that class, and then those of its bases.
    # For a witness that derives from that class or builds it: the members that it had to supply.
    demands: tuple[str, ...] = ()
    confirmed: bool = False  # Importing the two sides showed the break.
    wants_dependency: bool = False  # Importing could not tell, as a package was not installed.
    holders: tuple[Scope, Scope] | None = None  # Its two scopes, until its doubts are settled.
    package: str = ""  # Of a change to the distribution: a policy may name it by this one too.

    @property
    def policy_names(self) -> tuple[str, ...]:
        return (self.symbol, self.package) if self.package else (self.symbol,)

    @property
    def scope_path(self) -> str:
        return self.symbol.rpartition(".")[0] if self.name else self.symbol


# The changes that one edit brought about, under every name and on every surface. The name to
# report comes first: the base class's, or the shortest. Members lost with a base class follow its
# `base-removed`, each under its own rule.
Cause = tuple[Change, ...]


class Comparison(NamedTuple):
    causes: tuple[Cause, ...]
    warnings: tuple[str, ...] = ()
