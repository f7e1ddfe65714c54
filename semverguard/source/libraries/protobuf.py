"""The names in a module that protoc wrote. They stand only in its serialised descriptor."""

import ast
from collections.abc import Mapping

from semverguard.source.libraries.protocol import Library


class Protobuf(Library):
    words = (b"AddSerializedFile",)

    def generated_names(self, module: ast.Module) -> Mapping[str, int] | None:
        for statement in module.body:
            match statement:
                case ast.Assign(
                    [ast.Name("DESCRIPTOR")],
                    ast.Call(ast.Attribute(_, "AddSerializedFile"), [ast.Constant(bytes(data))]),
                ) if (names := _declared_in(data)) is not None:
                    return dict.fromkeys(names, statement.lineno)
        return None


def _declared_in(data: bytes) -> list[str] | None:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto
    from google.protobuf.message import DecodeError

    try:
        file = FileDescriptorProto.FromString(data)
    except DecodeError:
        return None
    if file.options.py_generic_services:  # These bring further names.
        return None
    values = (value for enum in file.enum_type for value in enum.value)
    named = (file.message_type, file.enum_type, values, file.extension)
    numbers = (f"{each.name.upper()}_FIELD_NUMBER" for each in file.extension)
    return [*(each.name for group in named for each in group), *numbers]


LIBRARY = Protobuf()
