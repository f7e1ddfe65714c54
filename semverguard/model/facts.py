"""What a comparison yields: facts, with no levels."""

from typing import NamedTuple

from msgspec import Struct

from semverguard.model.api import Location, Member, Scope
from semverguard.model.uses import Witness


class Fact(Struct, frozen=True):
    """One difference, in words that hold under whichever name it is seen."""

    rule: str
    message: str  # Reads on from the symbol: "removed", "by_name and skip_mismatch changed places".
    parameter: str | None = None
    before: str | None = None
    after: str | None = None
    witness: Witness | None = None
    # The deprecation's message, for `deprecated` and `deprecated-member-removed`.
    deprecation: str | None = None


class Change(Struct, frozen=True, eq=False):
    """A fact about one public name on one surface. Its identity is (rule, symbol, parameter)."""

    fact: Fact
    symbol: str
    surface: str = ""
    # The scope that holds the name on each side, and the name there. For a change to a
    # module or class as a whole, that scope itself and no name.
    old_scope: Scope | None = None
    new_scope: Scope | None = None
    name: str = ""
    # The public name that probably replaces a removed one.
    successor: str | None = None
    # For a member that came or went with a base class, that class's `base-added` or `base-removed`.
    follows: Fact | None = None

    @property
    def old(self) -> Member | None:
        return self.old_scope.members.get(self.name) if self.old_scope else None

    @property
    def new(self) -> Member | None:
        return self.new_scope.members.get(self.name) if self.new_scope else None

    @property
    def witness(self) -> str | None:
        """One line of caller code that worked before, and now fails or means something else."""
        witness = self.fact.witness
        return witness.spell(self.symbol, self.old_scope, self.old) if witness else None

    @property
    def location(self) -> Location | None:
        """The name's line on the new side. For a name that is gone, that of its scope."""
        scope = self.new_scope or self.old_scope
        return scope.locate(self.name) if scope else None


# The changes that one edit brought about, under every name and on every surface. The name to
# report comes first: the base class's, or the shortest. Members lost with a base class follow its
# `base-removed`, each under its own rule.
Cause = tuple[Change, ...]


class Comparison(NamedTuple):
    causes: tuple[Cause, ...]
    warnings: tuple[str, ...] = ()
