"""msgspec's structs."""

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
    Slots,
    flag,
    matches,
)

_STRUCT = frozenset({"msgspec.Struct", "msgspec.*.Struct"})
_MEMBERS = {CONSTRUCTOR: Member(Kind.UNKNOWN)}  # Its comparisons work only as the options say.
_MEMBERS |= dict.fromkeys(("__copy__", "__replace__", "__rich_repr__"), Member(Kind.UNKNOWN))
_BASE = Scope(Form.CLASS, _MEMBERS, has_dict=False, has_weakref=False)
_OVERRIDES = (CONSTRUCTOR, "__hash__", "__eq__", *ORDERING)


class Msgspec(Library):
    origins = frozenset({"msgspec.*"})
    unset = frozenset({"*.NODEFAULT"})

    def base(self, origin: str, project: Project) -> Scope | None:
        return _BASE if matches(origin, _STRUCT) else None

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
        records = [base.record for base in reversed(fields.own_bases(cls)) if base.record]
        merged = fields.merged([*(record.fields for record in records), own])
        whole = dict(sorted(merged.items(), key=lambda item: not fields.is_positional(item[1])))
        options = {key: each for record in records for key, each in record.options.items()}
        options |= cls.keywords
        frozen, eq = flag(options.get("frozen"), False), flag(options.get("eq"), True)
        order = flag(options.get("order"), False)
        written = {name for each in cls.lineage for name in _OVERRIDES if name in each.attributes}
        unused = [*([] if eq else ["__eq__"]), *([] if order else ORDERING)]
        return Record(
            own,
            whole,
            init=CONSTRUCTOR not in written,
            frozen=frozen,
            eq=eq and "__eq__" not in written,
            order=order,
            hashable=_hashable(cls, frozen or not eq),
            match_args=fields.positional_names(whole),
            is_model=True,
            switched_off=tuple(name for name in unused if name not in written),
            options=options,
            slots=Slots(*(fields.known_flag(options, name, False) for name in ("dict", "weakref"))),
        )


def _hashable(cls: ClassView, by_options: bool) -> bool:
    """What any of the classes writes itself comes before what the options give."""
    for each in cls.lineage:
        if method := each.attributes.get("__hash__"):
            return fields.is_set(method.value)
        if "__eq__" in each.attributes:
            return False
    return by_options


LIBRARY = Msgspec()
