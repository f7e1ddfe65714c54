"""The type parameters of a class."""

from semverguard.model.api import TypeParameter, Variance
from semverguard.model.types import Named, head, parts
from semverguard.source.resolve.names import Names, is_type_variable
from semverguard.source.resolve.targets import Entity, Site
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import Call


def type_parameters(names: Names, values: Values, cls: Entity) -> tuple[TypeParameter, ...] | None:
    """None if it has none, or if one cannot be seen or stands for any number of types."""
    if not cls.body.is_generic and not cls.body.generics:
        return None
    ancestors = () if cls.module.is_stub else names.hierarchy.own_classes(cls)
    if any("__class_getitem__" in each.body.names for each in ancestors):
        return None  # It decides for itself what it takes.
    if written := cls.body.type_parameters:
        is_plain = all(name != "*" for name, _ in written)
        return (
            tuple(TypeParameter(name, "unknown", has_default) for name, has_default in written)
            if is_plain
            else None
        )
    listed = [base for base in cls.body.generics if head(base) in ("Generic", "Protocol")]
    found: dict[str, TypeParameter] = {}
    for base in listed or cls.body.generics:
        for part in list(parts(base))[1:]:
            target = (
                names.find_quietly(Site(cls.module), part.origin)
                if isinstance(part, Named)
                else None
            )
            if (
                isinstance(target, Entity)
                and isinstance(call := target.value, Call)
                and is_type_variable(target)
            ):
                if not call.callee.endswith("TypeVar"):
                    return None
                is_out, is_in = (
                    values.is_true(target.site, call.keywords.get(key), False)
                    for key in ("covariant", "contravariant")
                )
                variance: Variance = "out" if is_out else "in" if is_in else "fixed"
                found.setdefault(
                    target.name, TypeParameter(target.name, variance, "default" in call.keywords)
                )
            elif listed or (
                isinstance(part, Named)
                and part.origin
                and not isinstance(target, Entity)
                and part.name.isupper()
            ):
                return None  # It may be another project's variable.
    return tuple(found.values()) or None
