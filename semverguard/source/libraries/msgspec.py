"""msgspec's structs."""

from collections import ChainMap

from semverguard.model.api import CONSTRUCTOR, Form, Kind, Member, Parameter, ParameterKind, Scope
from semverguard.model.dunders import ORDERING
from semverguard.model.stdlib import is_stdlib
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import (
    ClassView,
    Field,
    Library,
    Project,
    Record,
    flag,
    matches,
)

_STRUCT = frozenset({"msgspec.Struct", "msgspec.*.Struct"})
_MEMBERS = dict.fromkeys((CONSTRUCTOR, "__eq__", *ORDERING), Member(Kind.UNKNOWN))


class Msgspec(Library):
    origins = frozenset({"msgspec.*"})
    unset = frozenset({"*.NODEFAULT"})

    def base(self, origin: str, project: Project) -> Scope | None:
        return Scope(Form.CLASS, _MEMBERS) if matches(origin, _STRUCT) else None

    def record(self, cls: ClassView) -> Record | None:
        bases = [base for base in cls.foreign if not is_stdlib(base)]
        if not (bases and all(matches(base, _STRUCT) for base in bases)):
            return None
        keyword_only = flag(cls.keywords.get("kw_only"), False)  # It alone is not inherited.
        kind = ParameterKind.KEYWORD_ONLY if keyword_only else ParameterKind.ORDINARY
        own = {}
        for name, attribute in cls.attributes.items():
            if fields.is_annotated(attribute):
                default = fields.default_in(fields.options_of(attribute))
                own[name] = Field(attribute, Parameter(name, kind, default, attribute.annotation))
        whole = fields.merged([*fields.inherited_tables(cls), own])
        options = ChainMap(*(dict(each.keywords) for each in cls.lineage))
        frozen = flag(options.get("frozen"), False)
        init = not any(CONSTRUCTOR in each.attributes for each in cls.lineage)
        return Record(
            own,
            whole,
            init=init,
            frozen=frozen,
            hashable=True if frozen and "__hash__" not in cls.attributes else None,
            match_args=fields.positional_names(whole),
            is_model=True,
        )


LIBRARY = Msgspec()
