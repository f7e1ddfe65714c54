"""When one annotation provably accepts less than another."""

from semverguard.model.facts import Fact
from semverguard.model.types import union, union_members

_MAX_SPELLED = 100
_SCALARS = {"None", "bool", "int", "float", "complex", "str", "bytes"}
_CONCRETE = _SCALARS | {"list", "tuple", "dict", "set", "frozenset"}
# What a type checker takes for each type, besides the type itself.
_ALSO_ACCEPTS = {"int": {"bool"}, "float": {"bool", "int"}, "complex": {"bool", "int", "float"}}
_WIDE = {"Any", "object", "T", "AnyStr", "Hashable", "Sized", "Container", "Collection"}
_WIDE |= {"Iterable", "Sequence", "Reversible", "Buffer", "Number", "Real", "Integral"}


def is_narrower(old: str | None, new: str | None) -> bool:
    """Whether some value that fits `old` certainly does not fit `new`."""
    if old is None or new is None or old == new:
        return False
    before, after = union_members(old), union_members(new)
    return any(
        all(_excludes(kept, lost, kept in before) for kept in after)
        for lost in before
        if lost not in after
    )


def annotation_facts(
    old: str | None, new: str | None, what: str, incompatible: bool, parameter: str | None = None
) -> list[Fact]:
    """An annotation that comes or goes says nothing new about the code, so it is no change."""
    if old is None or new is None or old == new:
        return []
    rule = "annotation-incompatible" if incompatible else "annotation-changed"
    return [Fact(rule, f"{what} {_difference(old, new)}", parameter)]


def _difference(old: str, new: str) -> str:
    """Of two long unions, only the members that differ."""
    before, after = set(union_members(old)), set(union_members(new))
    if len(old) + len(new) <= _MAX_SPELLED or not before & after or before == after:
        return f"changed from {old} to {new}"
    sides = {"lost": before - after, "gained": after - before}
    return " and ".join(f"{verb} {union(members)}" for verb, members in sides.items() if members)


def _excludes(kept: str, lost: str, stood_beside_it: bool) -> bool:
    kept_type, lost_type = kept.partition("[")[0], lost.partition("[")[0]
    if kept_type in _WIDE or kept_type.startswith("Supports"):
        return False
    if lost_type == "Literal":
        return kept_type == "Literal" or kept_type == "None"
    if kept_type == "Literal":
        return lost_type in _CONCRETE - {"bool"}
    if kept_type in _CONCRETE and lost_type in _CONCRETE | {"object"}:
        return kept_type != lost_type and lost_type not in _ALSO_ACCEPTS.get(kept_type, ())
    if kept_type in _SCALARS:
        return stood_beside_it and lost_type not in _WIDE
    # Any other name may be an alias or a protocol, unless the author listed the two side by side.
    return stood_beside_it and lost_type in _SCALARS
