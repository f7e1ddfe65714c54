"""Goldens in TensorFlow's own dialect: one for each name of a class, with all that it inherits."""

from collections.abc import Iterator
from functools import lru_cache

from semverguard.goldens import layout, mtypes
from semverguard.goldens.members import write_member
from semverguard.goldens.schema import Record
from semverguard.model.api import Form, Kind, Member, Role, Scope, Surface


def flat_records(surface: Surface) -> Iterator[Record]:
    for path, scope in sorted(surface.items()):
        body: Record = {
            "is_instance": ancestry(scope.origin or path, scope, scope.bases),
            "member": [],
            "member_method": [],
        }
        form = scope.form if scope.form in (Form.MODULE, Form.ENUM) else Form.CLASS
        class_name = (scope.origin or path).rpartition(".")[2]
        for name, member in sorted(scope.members.items()):
            owner = class_name if member.role is Role.ENUM_VALUE else ""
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


@lru_cache(maxsize=8192)
def _text(name: str, member: Member, form: Form, owner: str) -> str:
    return "".join(layout.lines(write_member(name, member, form, owner, False), "Member", "    "))
