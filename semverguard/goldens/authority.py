"""Text format as protobuf itself reads it: every spelling, slowly, with the line of any fault."""

import warnings
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import Message

from semverguard.goldens.schema import ENUMS, MAX_DEPTH, MESSAGES, MalformedError, Record

_Declaration = descriptor_pb2.FieldDescriptorProto
_SCALARS = {
    "string": _Declaration.TYPE_STRING,
    "int32": _Declaration.TYPE_INT32,
    "bool": _Declaration.TYPE_BOOL,
}
_TOO_DEEP = f"messages are nested more than {MAX_DEPTH} deep"
_MAX_CAUSE = 120


def parse(text: str) -> Record:
    message = _golden_class()()
    try:
        with warnings.catch_warnings(action="ignore"):  # Of unknown escapes.
            text_format.Parse(text, message, allow_unknown_field=True)
    except text_format.ParseError as error:
        # Protobuf's wording is "line:column : 'the whole line': cause".
        cause = str(error).rpartition("': ")[2].rpartition(" : ")[2].rstrip(".")
        last = text.rstrip().count("\n") + 1
        line = error.GetLine() or last
        if line >= last and text.count("{") > text.count("}"):
            raise MalformedError("the file is cut short, or lacks a closing brace", last) from error
        raise MalformedError(f"not valid text format ({cause[:_MAX_CAUSE]!a})", line) from error
    except RecursionError as error:
        raise MalformedError(_TOO_DEEP) from error
    return _record(message, "Golden", 0)


def _record(message: Message, name: str, depth: int) -> Record:
    if depth > MAX_DEPTH:
        raise MalformedError(_TOO_DEEP)

    def convert(value: Any, type_name: str) -> Any:
        if type_name in MESSAGES:
            return _record(value, type_name, depth + 1)
        return ENUMS[type_name][value] if type_name in ENUMS else value

    record = {}
    for descriptor, value in message.ListFields():
        type_name, repeated = MESSAGES[name][descriptor.name]
        record[descriptor.name] = (
            [convert(item, type_name) for item in value] if repeated else convert(value, type_name)
        )
    return record


@cache
def _golden_class() -> type[Message]:
    file = descriptor_pb2.FileDescriptorProto(name="golden.proto", package="golden")
    for name, tokens in ENUMS.items():
        # Each enum gets a message to itself, because enums side by side may not share a token.
        enum = file.message_type.add(name=name).enum_type.add(name="Token")
        for number, token in enumerate(tokens):
            enum.value.add(name=token, number=number)
    for name, fields in MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (key, field) in enumerate(fields.items(), 1):
            label = _Declaration.LABEL_REPEATED if field.repeated else _Declaration.LABEL_OPTIONAL
            declaration = message.field.add(name=key, number=number, label=label)
            if field.type in _SCALARS:
                declaration.type = _SCALARS[field.type]
            elif field.type in ENUMS:
                declaration.type = _Declaration.TYPE_ENUM
                declaration.type_name = f".golden.{field.type}.Token"
            else:
                declaration.type = _Declaration.TYPE_MESSAGE
                declaration.type_name = f".golden.{field.type}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("golden.Golden"))
