"""`typing.NamedTuple`. A summary spells a call of `namedtuple` as a class of this kind."""

from semverguard.model.api import Parameter
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import ClassView, Field, Library, Record, Slots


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
        # The body is copied into a finished tuple class, so an `__eq__` there costs no hash.
        hashable = None if "__hash__" in cls.attributes else True
        match_args = fields.match_args(cls, own, {})
        slots = Slots(has_dict=False, has_weakref=False)
        return Record(own, own, frozen=True, hashable=hashable, match_args=match_args, slots=slots)


LIBRARY = NamedTuples()
