"""What a name can turn out to be."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from semverguard.model.api import Location
from semverguard.source.summarise.summary import Class, Definition, Summary

END = 2**62  # A place after all of a module's statements.


class Module:
    """One module of the project, or the stub beside one."""

    def __init__(
        self,
        name: str,
        path: str | None,
        load: Callable[[], Summary],
        is_package: bool,
        stub: "Module | None" = None,
    ) -> None:
        self.name = name
        self.path = path
        self.is_package = is_package
        self.is_stub = bool(path and path.endswith(".pyi"))
        self.stub = stub
        self._load = load
        self._entities: dict[int, Entity] = {}

    @cached_property
    def summary(self) -> Summary:
        """Raises where the file cannot be read, so a broken file matters only once it is needed."""
        return self._load()

    def absolute(self, imported: str) -> str:
        """The full name of a module that this one imports."""
        relative = imported.lstrip(".")
        if relative == imported:
            return imported
        steps_up = len(imported) - len(relative) - self.is_package
        package = f".{self.name}".rsplit(".", steps_up)[0]
        return f"{package}.{relative}".strip(".")

    def has_entity(self, definition: Definition) -> bool:
        return definition.at in self._entities

    def entity(self, name: str, definition: Definition, owner: "Entity | None" = None) -> "Entity":
        entity = self._entities.get(definition.at)
        if entity is None:
            entity = self._entities[definition.at] = Entity(self, name, definition, owner)
        return entity


class Entity:
    """Something that the project defines. There is one for each definition."""

    __slots__ = ("body", "definition", "module", "name", "origin", "owner", "value")

    def __init__(
        self, module: Module, name: str, definition: Definition, owner: "Entity | None"
    ) -> None:
        self.module = module
        self.name = name
        self.definition = definition
        self.value = definition.value
        if isinstance(self.value, Class):
            self.body = self.value  # For those who know that it is a class.
        self.owner = owner  # The class in whose body it stands.
        self.origin: str = f"{owner.origin if owner else module.name}.{name}"

    @property
    def location(self) -> Location:
        return Location(self.module.path or "", self.definition.line)

    @property
    def site(self) -> "Site":
        return Site(self.module, self.definition.at, self.owner)


class External(NamedTuple):
    """Something from the standard library or another distribution. Built-ins have bare names."""

    name: str


class Bound(NamedTuple):
    """A method that was read from an instance or, for a class method, from its class."""

    method: Entity


class Unknown:
    """A name that exists, though nothing tells what it is."""


UNKNOWN = Unknown()
Target = Module | Entity | External | Bound | Unknown


class Site(Struct):
    """A place in a module from which names are looked up."""

    module: Module
    at: int = END
    owner: Entity | None = None


def bare_name(dotted: str) -> str:
    """The last name, without the underscores of a private one."""
    return dotted.rpartition(".")[2].lstrip("_")
