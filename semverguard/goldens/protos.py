"""`tf_proto`: a protocol buffer message, with the messages and enums nested in it."""

from collections.abc import Iterator

from semverguard.goldens.schema import MalformedError, Record
from semverguard.model.api import Kind, Member, Role

Trail = tuple[str, ...]


def read_message(message: Record, trail: Trail = ()) -> Iterator[tuple[Trail, dict[str, Member]]]:
    """The members of the message and of all that it nests, each under the names that lead there."""
    oneofs = [oneof.get("name", "") for oneof in message.get("oneof_decl", ())]
    nested, enums = message.get("nested_type", []), message.get("enum_type", [])
    fields = [(field, _field(field, oneofs, trail)) for field in message.get("field", ())]
    yield trail, _by_name(fields + [(inner, Member(Kind.CLASS)) for inner in nested + enums], trail)
    for inner in nested:
        yield from read_message(inner, (*trail, inner["name"]))
    for enum in enums:
        values = [
            (value, Member(Kind.ATTRIBUTE, Role.ENUM_VALUE, value=str(value.get("number", 0))))
            for value in enum.get("value", ())
        ]
        yield (*trail, enum["name"]), _by_name(values, (*trail, enum["name"]))


def _field(field: Record, oneofs: list[str], trail: Trail) -> Member:
    label = field.get("label", "LABEL_OPTIONAL").removeprefix("LABEL_").lower()
    scalar = field.get("type", "TYPE_MESSAGE").removeprefix("TYPE_").lower()
    spelling = f"{label} {field.get('type_name', scalar).lstrip('.')}"
    # Protobuf gives each proto3 `optional` field a oneof to itself, which no user sees.
    if "oneof_index" in field and not field.get("proto3_optional"):
        if not 0 <= field["oneof_index"] < len(oneofs):
            place = (*trail, field.get("name", ""))
            raise MalformedError("a field's oneof_index names no oneof_decl", trail=place)
        spelling += f" in oneof {oneofs[field['oneof_index']]}"
    role = Role.REQUIRED_KEY if label == "required" else Role.ORDINARY
    return Member(Kind.PROTO_FIELD, role, type=spelling, value=str(field.get("number", 0)))


def _by_name(entries: list[tuple[Record, Member]], trail: Trail) -> dict[str, Member]:
    members = {}
    for record, member in entries:
        name = record.get("name")
        if not name:
            raise MalformedError("a field, message or enum has no name", trail=trail)
        if name in members:
            raise MalformedError(f"{name!r} is listed twice", trail=(*trail, name))
        members[name] = member
    return members
