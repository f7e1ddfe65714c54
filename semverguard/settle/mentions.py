"""The names that a release starts or stops defining, and those that it newly puts in a table."""

import re
from collections.abc import Iterable, Iterator, Mapping

from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Declared,
    Definition,
    Function,
    Summary,
    Value,
)

_QUOTED = re.compile(r"'(\w++)'")
_Places = set[tuple[str, str]]  # Each is a class's name or a module's path, and a word.


class Mentions:
    """Between two versions of some files. A class that moves to another file adds nothing."""

    def __init__(self, old: Mapping[str, Summary], new: Mapping[str, Summary]) -> None:
        before, after = _Names(old), _Names(new)
        lost = (before.bound - after.bound) | (before.valued - after.valued)
        self.undefined = {name for _, name in lost}
        gained = (name for _, name in after.bound - before.bound)
        self.defined = {meant for name in gained for meant in _stands_for(name)}
        self.tabled = {word for _, word in after.quoted - before.quoted}


class _Names:
    def __init__(self, summaries: Mapping[str, Summary]) -> None:
        self.bound: _Places = set()
        self.valued: _Places = set()  # By more than an annotation.
        self.quoted: _Places = set()
        for path, summary in summaries.items():
            self._add(path, summary.names)
            self.bound.update((path, name) for name in summary.attachments)

    def _add(self, owner: str, names: Mapping[str, list[Definition]]) -> None:
        for name, definitions in names.items():
            for value in (definition.value for definition in definitions):
                self.bound.add((owner, name))
                if not isinstance(value, Declared):
                    self.valued.add((owner, name))
                if isinstance(value, Class):
                    self._add(name, value.names)
                    self.bound.update(
                        (name, each) for table in value.assigned.values() for each in table
                    )
                if name != "__all__":
                    self.quoted.update((owner, word) for word in _words([value]))


def _words(values: Iterable[Value]) -> Iterator[str]:
    for value in values:
        match value:
            case Constant(text=str(text)):
                yield from _QUOTED.findall(text)
            case Call(arguments=arguments, keywords=keywords):
                yield from _words((*arguments, *keywords.values()))
            case Function(decorators=decorators) | Class(decorators=decorators):
                yield from _words(decorators)


def _stands_for(name: str) -> list[str]:
    """A `__getattr__` may find `size` under `_size` or `_deprecated_size`."""
    parts = name.split("_", 4) if name.startswith("_") else [name]
    return ["_".join(parts[start:]) for start in range(len(parts))]
