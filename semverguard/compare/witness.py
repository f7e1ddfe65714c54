"""Witnesses: one line of caller code that a change breaks."""

import re

from msgspec import Struct

from semverguard.model import Member, Scope

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Witness(Struct, frozen=True):
    """The code on either side of the expression that reaches the symbol."""

    before: str = ""
    after: str = ""

    def spell(self, symbol: str, scope: Scope | None, member: Member | None) -> str:
        return f"{self.before}{symbol}{self.after}"
