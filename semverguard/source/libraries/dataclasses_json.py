"""dataclasses-json, whose decorator gives a class its methods."""

from collections.abc import Mapping

from semverguard.model.api import Kind, Member
from semverguard.source.libraries.protocol import ClassView, Library

_METHODS = ("to_json", "from_json", "to_dict", "from_dict", "schema")


class DataclassesJson(Library):
    origins = frozenset({"dataclasses_json.dataclass_json", "dataclasses_json.*.dataclass_json"})

    def members(self, cls: ClassView, defined: Mapping[str, Member]) -> Mapping[str, Member]:
        added = {
            name: Member(Kind.UNKNOWN, origin=f"{cls.origin}.{name}", location=cls.location)
            for name in _METHODS
        }
        return {**added, **defined}


LIBRARY = DataclassesJson()
