"""Goldens in TensorFlow's own dialect: one for each name of a class, with all that it inherits."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from semverguard.goldens import layout, mtypes
from semverguard.goldens.members import write_member
from semverguard.goldens.schema import Record
from semverguard.model.api import CONSTRUCTOR, Form, Kind, Member, Role, Scope, Surface


def flat_records(surface: Surface) -> Iterator[Record]:
    for path, scope in sorted(surface.items()):
        body: Record = {
            "is_instance": ancestry(scope.origin or path, scope, scope.bases),
            "member": [],
            "member_method": [],
        }
        form = scope.form if scope.form in (Form.MODULE, Form.ENUM) else Form.CLASS
        for name, member in sorted(scope.members.items()):
            # It has no way to say that an earlier reader did not see something.
            if not _is_newly_seen(member) or name == CONSTRUCTOR or member.kind is Kind.CLASS:
                owner = (scope.origin or path).rpartition(".")[2] * (member.role is Role.ENUM_VALUE)
                body[group_of(member)].append(_text(name, member, form, owner))
        yield {"path": path, key_of(scope): body}


def key_of(scope: Scope) -> str:
    return "tf_module" if scope.form is Form.MODULE else "tf_class"


def group_of(member: Member) -> str:
    return "member_method" if member.kind is Kind.FUNCTION else "member"


def ancestry(name: str, scope: Scope, bases: tuple[str, ...]) -> list[str]:
    if scope.form is Form.MODULE:
        return []
    own = f"<enum '{name}'>" if scope.form is Form.ENUM else mtypes.write_type(name)
    return [own, *map(mtypes.write_type, (*bases, *["object"] * scope.bases_complete))]


def _is_newly_seen(member: Member) -> bool:
    return member.since > 1 and not member.is_reread


@lru_cache(maxsize=8192)
def _text(name: str, member: Member, form: Form, owner: str) -> str:
    seen = replace(member, signature=None) if _is_newly_seen(member) else member
    return "".join(layout.lines(write_member(name, seen, form, owner, False), "Member", "    "))
