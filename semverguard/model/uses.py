"""Witnesses: one line of caller code that a change breaks."""

import builtins
import keyword
import re
from enum import Enum

from msgspec import Struct

from semverguard.model.api import CONSTRUCTOR, Binding, Form, Kind, Member, Role, Scope

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")


class Reach(Enum):
    """How a witness gets at its symbol."""

    AS_USUAL = "an instance's member through an instance, anything else by its dotted name"
    DOTTED = "by its dotted name"
    THROUGH_INSTANCE = "as a member of an instance"
    INSTANCE = "an instance of the class that it names"
    OWNER = "the module or class that holds it"
    IMPORT = "an import statement"


class Witness(Struct, frozen=True):
    """The code on either side of the expression that reaches the symbol."""

    before: str = ""
    after: str = ""
    reach: Reach = Reach.AS_USUAL

    def spell(self, symbol: str, scope: Scope | None, member: Member | None) -> str:
        return f"{self.before}{self._subject(symbol, scope, member)}{self.after}"

    def _subject(self, symbol: str, scope: Scope | None, member: Member | None) -> str:
        owner, _, name = symbol.rpartition(".")
        if self.reach is Reach.INSTANCE:
            return _instance_of(symbol)
        if self.reach is Reach.OWNER or name == CONSTRUCTOR:
            return owner
        if self.reach is Reach.IMPORT:
            return f"from {owner} import {name}" if owner else f"import {name}"
        if self.reach is Reach.DOTTED or scope is None or member is None:
            return symbol
        if scope.form is Form.TYPED_DICT:
            return f"{_instance_of(owner)}[{name!r}]"
        if self.reach is Reach.THROUGH_INSTANCE or _needs_instance(scope, member):
            return f"{_instance_of(owner)}.{name}"
        return symbol


def _needs_instance(scope: Scope, member: Member) -> bool:
    if scope.form is Form.MODULE or member.kind is Kind.CLASS or member.role is Role.ENUM_VALUE:
        return False
    if member.kind is Kind.FUNCTION:
        return member.binding in (Binding.INSTANCE, Binding.UNMARKED)
    return member.type is None or member.kind is Kind.PROTO_FIELD


def _instance_of(class_path: str) -> str:
    variable = _WORD_START.sub("_", class_path.rpartition(".")[2]).lower()
    is_package = variable == class_path.partition(".")[0]
    is_taken = is_package or keyword.iskeyword(variable) or hasattr(builtins, variable)
    return f"my_{variable}" if is_taken else variable
