"""Compare two folders of goldens as TensorFlow's own test does: parse each, then test equality.

This runs in the peers' environment: `run_protobuf.py OLD_FOLDER NEW_FOLDER`.
"""

import sys
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format

# Each message's fields as `name` (a string) or `name:Message`. A star marks a repeated one.
_SCHEMA = {
    "Member": "name mtype",
    "Method": "name path argspec",
    "Module": "*member:Member *member_method:Method",
    "Class": "*is_instance *member:Member *member_method:Method",
    "Proto": "descriptor:google.protobuf.DescriptorProto",
    "Golden": "path tf_module:Module tf_class:Class tf_proto:Proto",
}


def _golden_class() -> Any:
    file = descriptor_pb2.FileDescriptorProto(
        name="golden.proto", dependency=[descriptor_pb2.DESCRIPTOR.name]
    )
    for message_name, fields in _SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for number, spelling in enumerate(fields.split(), 1):
            name, _, type_name = spelling.lstrip("*").partition(":")
            field = message.field.add(name=name, number=number)
            field.label = field.LABEL_REPEATED if spelling[0] == "*" else field.LABEL_OPTIONAL
            field.type = field.TYPE_MESSAGE if type_name else field.TYPE_STRING
            if type_name:
                field.type_name = f".{type_name}"
    pool = descriptor_pool.Default()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Golden"))


def _read(folder: Path, golden: Any) -> dict[Path, Any]:
    return {
        path.relative_to(folder): text_format.Merge(path.read_text(), golden())
        for path in folder.rglob("*.pbtxt")
    }


if __name__ == "__main__":
    golden_class = _golden_class()
    old, new = (_read(Path(folder), golden_class) for folder in sys.argv[1:])
    print(sum(old.get(path) != new.get(path) for path in {*old, *new}), "goldens differ")
