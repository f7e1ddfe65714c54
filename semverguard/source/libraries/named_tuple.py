"""`typing.NamedTuple`. A summary spells a call of `namedtuple` as a class of this kind."""

from semverguard.model.api import Parameter
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import ClassView, Field, Library, Record


class NamedTuples(Library):
    origins = frozenset({"typing.NamedTuple"})

    def record(self, cls: ClassView) -> Record | None:
        if self.origins.isdisjoint(cls.bases):
            return None  # An heir's annotations make no fields.
        own = {}
        for name, attribute in cls.attributes.items():
            if fields.is_annotated(attribute):
                default = attribute.value.text if attribute.value else None
                parameter = Parameter(name, default=default, annotation=attribute.annotation)
                own[name] = Field(attribute, parameter)
        return Record(own, own, frozen=True, match_args=tuple(own))


LIBRARY = NamedTuples()
