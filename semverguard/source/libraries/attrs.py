"""attrs, under either of its package names, or copied into the project."""

from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import (
    Attribute,
    ClassView,
    Field,
    Library,
    Options,
    Record,
    flag,
    matches,
)

_CLASSIC = ("s", "attrs", "attributes")
_MODERN = ("define", "mutable", "frozen", "dataclass")


class Attrs(Library):
    origins = frozenset({"attr.*", "attrs.*", "*.attr._make.*", "*.attr._next_gen.*"})
    unset = frozenset({"*.NOTHING"})
    initialisers = ("__attrs_post_init__",)

    def record(self, cls: ClassView) -> Record | None:
        for decorator in cls.decorators:
            for step in reversed(decorator.steps()):
                maker = step.origin.rpartition(".")[2]
                if matches(step.origin, self.origins) and maker in (*_CLASSIC, *_MODERN):
                    return _record(cls, maker, step.entries())
        return None


def _record(cls: ClassView, maker: str, options: Options) -> Record:
    def option(name: str, default: bool) -> bool:
        return flag(options.get(name), default)

    is_classic = maker in _CLASSIC
    by_annotation, keyword_only = option("auto_attribs", not is_classic), option("kw_only", False)
    own = {
        name: _field(attribute, keyword_only)
        for name, attribute in cls.attributes.items()
        if (by_annotation and fields.is_annotated(attribute)) or fields.specifier_of(attribute)
    }
    whole: dict[str, Field] = {}
    for table in (*fields.inherited_tables(cls), own):
        for name, field in table.items():
            whole.pop(name, None)  # A field that is declared again moves to its new place.
            whole[name] = field
    frozen, eq = option("frozen", maker == "frozen"), option("eq", option("cmp", True))
    if "BaseException" in cls.foreign and option("auto_exc", not is_classic):
        eq = False  # An exception goes by identity.
    hashable = option("unsafe_hash", False) or option("hash", False) or (frozen if eq else None)
    match_args = fields.positional_names(whole) if option("match_args", True) else ()
    return Record(
        own,
        whole,
        init=option("init", True),
        frozen=frozen or any(each.record and each.record.frozen for each in cls.lineage[1:]),
        eq=eq,
        order=option("order", is_classic and eq),
        hashable=None if "__hash__" in cls.attributes else hashable,
        match_args=match_args,
    )


def _field(attribute: Attribute, keyword_only: bool) -> Field:
    options = fields.options_of(attribute)
    hook = options.get("on_setattr")
    return Field(
        attribute,
        fields.parameter_of(attribute, options, keyword_only, attribute.name.lstrip("_")),
        is_frozen=hook is not None and fields.last_name(hook.origin) == "frozen",
    )


LIBRARY = Attrs()
