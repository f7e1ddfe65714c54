"""The fields of a golden. Both parsers follow this table, and tolerate what it lacks."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from semverguard.model.api import Binding, CallStyle, Form, Kind, Role

# A parsed message: strings, integers, booleans, enum tokens and records, in lists if repeated.
Record = dict[str, Any]

MAX_DEPTH = 50


class Field(NamedTuple):
    type: str  # "string", "int32", "bool", or a name in ENUMS or MESSAGES.
    repeated: bool = False


class MalformedError(Exception):
    """A fault in a golden, at a known line or at the member that `trail` names."""

    def __init__(self, cause: str, line: int | None = None, trail: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.trail = trail


def _tokens(prefix: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(prefix + name for name in names)


_PROTO_TYPES = (
    "DOUBLE FLOAT INT64 UINT64 INT32 FIXED64 FIXED32 BOOL STRING GROUP MESSAGE BYTES UINT32 ENUM "
    "SFIXED32 SFIXED64 SINT32 SINT64"
)
ENUMS: dict[str, tuple[str, ...]] = {
    "Label": _tokens("LABEL_", ("OPTIONAL", "REQUIRED", "REPEATED")),
    "Type": _tokens("TYPE_", _PROTO_TYPES.split()),
    "JsType": _tokens("JS_", ("NORMAL", "STRING", "NUMBER")),
    "Binding": ("UNKNOWN", *Binding.__members__),
    "Style": ("UNKNOWN", *CallStyle.__members__),
    "Kind": tuple(Kind.__members__),
    "Role": tuple(Role.__members__),
    "Form": tuple(Form.__members__),
    "Answer": ("UNKNOWN", "YES", "NO"),
}

_TEXT, _TEXTS = Field("string"), Field("string", repeated=True)
_NUMBER, _FLAG = Field("int32"), Field("bool")

# Fields are written in this order. Those after "Ours" are not in TensorFlow's schema.
MESSAGES: dict[str, dict[str, Field]] = {
    "Golden": {
        "path": _TEXT,
        # Ours, down to the body
        "requires_python": _TEXT,
        "distribution": Field("Distribution"),
        "script": Field("Command", repeated=True),
        "unlisted": _FLAG,  # The class has no public name. Its path is made up.
        "tf_module": Field("Scope"),
        "tf_class": Field("Scope"),
        "tf_proto": Field("Proto"),
    },
    "Distribution": {
        "project": _TEXT,
        "extra": _TEXTS,
        "entry_point": _TEXTS,
        "typed": _TEXTS,
        "unknown": _TEXTS,  # Those of the above that only running the build would tell.
    },
    "Command": {
        "word": _TEXT,
        "other_word": _TEXT,
        "hidden": _FLAG,
        "abbreviates": _FLAG,
        "unread_options": _FLAG,
        "unread_commands": _FLAG,
        "needs_command": Field("Answer"),
        "option": Field("Option", repeated=True),
        "argument": Field("Option", repeated=True),
        "command": Field("Command", repeated=True),
    },
    "Option": {
        "word": _TEXTS,
        "takes": _TEXT,
        "required": Field("Answer"),
        "choice": _TEXTS,
        "ignores_case": _FLAG,
        "hidden": _FLAG,
    },
    "Scope": {
        "is_instance": _TEXTS,
        # Ours, down to the members
        "form": Field("Form"),
        "open_because": _TEXT,
        "has_all": _FLAG,
        "tuple_field": _TEXTS,
        "hashable": Field("Answer"),
        "has_dict": Field("Answer"),
        "has_weakref": Field("Answer"),
        "runtime_checkable": _FLAG,
        "sets_attributes": _FLAG,
        "match_args": _TEXT,
        "base_origin": _TEXTS,
        "type_parameter": _TEXTS,
        "without": _TEXTS,  # What its bases have, and it has not.
        "alias": _TEXTS,
        "member": Field("Member", repeated=True),
        "member_method": Field("Member", repeated=True),
        # Ours
        "importable": _TEXTS,
        "importable_member": Field("Member", repeated=True),
        "importable_method": Field("Member", repeated=True),
    },
    "Member": {
        "name": _TEXT,
        "path": _TEXT,  # Of a method. It is in TensorFlow's schema, and says nothing.
        "mtype": _TEXT,
        "argspec": _TEXT,
        "method_kind": Field("Binding"),
        # Ours
        "kind": Field("Kind"),
        "role": Field("Role"),
        "style": Field("Style"),
        "parameter": _TEXTS,
        "returns": _TEXT,
        "overload": Field("Overload", repeated=True),
        "shim": _TEXTS,
        "wrapper": _TEXTS,
        "target": _TEXT,
        "writable": Field("Answer"),
        "type": _TEXT,
        "annotation": _TEXT,
        "value": _TEXT,
        "deprecation": _TEXT,
        "deprecated_parameter": _TEXTS,
        "gives": _TEXT,
        "final": _FLAG,
        "private": _FLAG,
        "since": _NUMBER,  # Revision 2 wrote it. Nothing depends on it.
        "tf_class": Field("Scope"),  # What an importable class holds.
    },
    "Overload": {"parameter": _TEXTS, "returns": _TEXT},
    # What goldens use of protobuf's DescriptorProto
    "Proto": {"descriptor": Field("Message")},
    "Message": {
        "name": _TEXT,
        "field": Field("MessageField", repeated=True),
        "nested_type": Field("Message", repeated=True),
        "enum_type": Field("Enum", repeated=True),
        "oneof_decl": Field("Oneof", repeated=True),
        "options": Field("Options"),
        "reserved_range": Field("Range", repeated=True),
        "reserved_name": _TEXTS,
    },
    "MessageField": {
        "name": _TEXT,
        "number": _NUMBER,
        "label": Field("Label"),
        "type": Field("Type"),
        "type_name": _TEXT,
        "oneof_index": _NUMBER,
        "proto3_optional": _FLAG,
        "options": Field("Options"),
    },
    "Enum": {
        "name": _TEXT,
        "value": Field("EnumValue", repeated=True),
        "options": Field("Options"),
        "reserved_range": Field("Range", repeated=True),
        "reserved_name": _TEXTS,
    },
    "EnumValue": {"name": _TEXT, "number": _NUMBER, "options": Field("Options")},
    "Oneof": {"name": _TEXT},
    "Options": {
        "deprecated": _FLAG,
        "jstype": Field("JsType"),
        "map_entry": _FLAG,
        "packed": _FLAG,
    },
    "Range": {"start": _NUMBER, "end": _NUMBER},
}
