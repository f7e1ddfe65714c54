"""The changes that importing two releases shows, and reading them could not."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.signatures import is_telling
from semverguard.live.imported import Imported
from semverguard.model.api import Api, Doc, Form, Kind, Member, Opening, Role, Scope, members_along
from semverguard.model.facts import Change
from semverguard.model.rules import REMOVALS, Rule

# They hang on how things are spelled at run time, or on what the inspector records.
_NOT_FROM_IMPORTING = {
    *(Rule.ANNOTATION_CHANGED, Rule.ANNOTATION_INCOMPATIBLE, Rule.TYPE_CHANGED, Rule.VALUE_CHANGED),
    *(Rule.SIGNATURE_HIDDEN, Rule.SIGNATURE_REVEALED, Rule.UNVERIFIABLE, Rule.COVERAGE_LOST),
    Rule.MEMBER_UNLISTED,
}


class ImportedSide(NamedTuple):
    """One side, as it is read and as it is imported."""

    label: str
    read: Api  # With those of its importable names that importing takes for public.
    imported: Imported
    is_unbuilt: bool  # It has compiled code, and not in a form that the interpreter can load.

    def scope_read(self, path: str) -> Scope | None:
        surface = self.read.surfaces[""]
        return surface.get(path) or self.read.stand_in(surface, path)

    def scope_imported(self, path: str) -> Scope | None:
        return self.imported.api.surfaces[""].get(path)

    def member_read(self, symbol: str) -> Member | None:
        path, _, name = symbol.rpartition(".")
        scope = self.scope_read(path)
        return scope.members.get(name) if scope else None

    def member_imported(self, symbol: str) -> Member | None:
        path, _, name = symbol.rpartition(".")
        scope = self.scope_imported(path)
        return scope.members.get(name) if scope else None

    def is_public(self, symbol: str) -> bool:
        """By the reader's rules, for a name that exists at run time."""
        if self.member_read(symbol) or self.scope_read(symbol):
            marks = members_along(self.read.surfaces[""], symbol).values()
            return all(member.doc is not Doc.PRIVATE for member in marks)
        path, _, name = symbol.rpartition(".")
        holder, member = self.scope_imported(path), self.member_imported(symbol)
        if not (holder and member) or member.kind is Kind.MODULE or not self.is_public(path):
            return False  # Which modules are public, the files tell.
        read = self.scope_read(path)
        if holder.form is not Form.MODULE or holder.has_all:
            return True
        if read is None or name in read.importable:
            return False
        if read.open_because is None:  # A stub says all that a compiled module offers.
            return not (read.location and read.location.path.endswith(".pyi"))
        # A value does not show whether a star import brought it from another project.
        source = read.open_because.subject.partition(".")[0]
        is_borrowed = (
            read.open_because.how is Opening.STAR_IMPORT and source not in self.read.modules
        )
        return not (is_borrowed and member.kind is Kind.ATTRIBUTE)


def is_described(member: Member | None) -> bool:
    """Whether what it is, and which calls it takes, are known."""
    if member is None or member.kind is Kind.UNKNOWN:
        return False
    return (
        member.kind is not Kind.FUNCTION or is_telling(member.signature) or bool(member.overloads)
    )


def unread_changes(found: list[Change], old: ImportedSide, new: ImportedSide) -> Iterator[Change]:
    """Those of the changes between the imported APIs on which reading had no word."""
    for change in found:
        rule, symbol = change.fact.rule, change.symbol
        before, after = old.member_read(symbol), new.member_read(symbol)
        if rule in _NOT_FROM_IMPORTING:
            continue
        if rule in REMOVALS:
            # A stub may still list it. If only the old source had it, reading has judged that.
            is_unread = before is None or (after is not None and after.role is Role.ORDINARY)
            is_unread &= bool(change.old and change.old.kind is not Kind.MODULE)
        elif change.name and change.old is None:
            is_unread = before is None and after is None and new.is_public(symbol)
        elif change.name:
            is_unread = not (is_described(before) and is_described(after))
        else:
            is_unread = change.form is not Form.MODULE and not (
                old.scope_read(symbol) and new.scope_read(symbol)
            )
        if is_unread and (old.is_public(symbol) or (change.name and change.old is None)):
            path = change.scope_path
            scope = None
            while path and not (scope := new.scope_read(path)):
                path = path.rpartition(".")[0]
            yield replace(change, location=scope and scope.locate(change.name), follows=None)


def with_read_origins(added: list[Change], read: list[Change]) -> list[Change]:
    """So that a change which reading found under another name stands together with it."""

    def likeness(change: Change) -> Hashable:
        holder = "" if change.form is Form.MODULE else change.scope_path.rpartition(".")[2]
        return holder, change.name, change.fact.said

    origins = {likeness(each): member.origin for each in read if (member := each.old or each.new)}
    marked = []
    for change in added:
        origin = origins.get(likeness(change))
        old, new = (each and replace(each, origin=origin) for each in (change.old, change.new))
        marked.append(replace(change, old=old, new=new) if origin else change)
    return marked
