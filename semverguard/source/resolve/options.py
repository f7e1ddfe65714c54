"""The options of a record as a whole, wherever they are written."""

from semverguard.model.spelling import Plain, value_of
from semverguard.source.resolve.models import generator_in
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.targets import Entity, Site
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.literals import as_constant
from semverguard.source.summarise.records import MODEL_OPTIONS
from semverguard.source.summarise.summary import Call, Class, Constant, Reference, Value


class ModelOptions:
    def __init__(self, names: Names, values: Values) -> None:
        self._names, self._values = names, values
        self._tables: dict[Entity, dict[str, str]] = {}

    def of(self, cls: Entity) -> dict[str, str]:
        """Its own, as text: from class keywords, `model_config`, or a class `Config`."""
        options = self._spelled(cls.site, cls.body.keywords)
        for name in ("Config", MODEL_OPTIONS):
            for definition in cls.body.names.get(name, ()):
                options |= self._held_by(cls.module.entity(name, definition, cls))
        return options

    def _held_by(self, holder: Entity) -> dict[str, str]:
        if holder not in self._tables:
            self._tables[holder] = {}  # For tables that build on each other.
            if isinstance(holder.value, Class):
                table: dict[str, str] = {}
                for each in reversed(self._names.hierarchy.own_classes(holder)):
                    body = {name: found[-1].value for name, found in each.body.names.items()}
                    table |= self._spelled(each.site, body)
            else:
                table = self._within(holder.site, holder.value)
            self._tables[holder] = table
        return self._tables[holder]

    def _within(self, site: Site, value: Value | None) -> dict[str, str]:
        match value:
            case Reference(name) if isinstance(holder := self._names.find(site, name), Entity):
                return self._held_by(holder)
            case Call(_, arguments, keywords):
                tables = (self._within(site, each) for each in (*arguments, keywords.get("**")))
                spread = {key: text for table in tables for key, text in table.items()}
                return spread | self._spelled(site, keywords)
            case Constant("dict"):
                return self._spelled(site, entries(value))
        return {}

    def _spelled(self, site: Site, options: dict[str, Value]) -> dict[str, str]:
        return {key: self._values.text(site, generator_in(value)) for key, value in options.items()}


def entries(constant: Constant | None) -> dict[str, Value]:
    """Empty, unless it is a dictionary whose values are all known."""
    found = value_of(constant.text) if constant and constant.text else None
    table = found.value if isinstance(found, Plain) else None
    items = table.items() if isinstance(table, dict) else ()
    return {str(key): as_constant(each) for key, each in items}
