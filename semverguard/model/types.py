"""Types as annotations give them. `Optional[t.List["a.B"]]` is `list[B] | None`.

A type knows where its classes are defined, but is shown without that.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from msgspec import Struct


class _Type(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, cache_hash=True):
    pass


class Named(_Type, frozen=True, tag=0):
    name: str
    origin: str = ""  # Its dotted name where it is defined; bare for a built-in. "" is unknown.
    arguments: "tuple[Type, ...]" = ()

    def __str__(self) -> str:
        if self.name == "tuple" and self.arguments == (Listed(()),):
            return "tuple[()]"
        return self.name + (str(Listed(self.arguments)) if self.arguments else "")


class Union(_Type, frozen=True, tag=1):
    members: "tuple[Type, ...]"

    def __str__(self) -> str:
        return " | ".join(map(str, self.members))


class LiteralOf(_Type, frozen=True, tag=2):
    text: str  # One value, as Python spells it.

    def __str__(self) -> str:
        return f"Literal[{self.text}]"


class Variable(_Type, frozen=True, tag=3):
    """A type variable. All are shown alike, since renaming one changes nothing for users."""

    name: str = "T"

    def __str__(self) -> str:
        return "T"


class Listed(_Type, frozen=True, tag=4):
    """The parameters of a `Callable`."""

    members: "tuple[Type, ...]"

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self.members))}]"


Type = Named | Union | LiteralOf | Variable | Listed
ANY, NONE, ELLIPSIS, NEVER = Named("Any"), Named("None"), Named("..."), Named("Never")


def head(annotation: Type | None) -> str:
    """The short name before any brackets. Of a union, that of its first member."""
    first = annotation and union_members(annotation)[0]
    return first.name if isinstance(first, Named) else ""


def union_members(annotation: Type) -> tuple[Type, ...]:
    return annotation.members if isinstance(annotation, Union) else (annotation,)


def union(annotations: Iterable[Type]) -> Type:
    return _union(tuple(annotations))


@lru_cache(maxsize=4096)
def _union(annotations: tuple[Type, ...]) -> Type:
    members = {member: None for annotation in annotations for member in union_members(annotation)}
    if len(members) < 2:
        return next(iter(members), NEVER)
    return Union(tuple(sorted(members, key=lambda member: (member == NONE, str(member)))))


def parts(annotation: Type | None) -> Iterator[Type]:
    """The type, and all that it is made of."""
    pending = [annotation] if annotation else []
    while pending:
        yield (part := pending.pop())
        if isinstance(part, (Named, Union, Listed)):
            pending += reversed(part.arguments if isinstance(part, Named) else part.members)


def mentions(annotation: Type | None, name: str) -> bool:
    return any(isinstance(part, Named) and part.name == name for part in parts(annotation))


def rebuilt(annotation: Type, change: Callable[[Named | Variable], Type]) -> Type:
    """The type with each name in it changed, from the inside out."""
    if isinstance(annotation, Named) and annotation.arguments:
        arguments = tuple([rebuilt(each, change) for each in annotation.arguments])
        return change(Named(annotation.name, annotation.origin, arguments))
    if isinstance(annotation, (Named, Variable)):
        return change(annotation)
    if isinstance(annotation, LiteralOf):
        return annotation
    members = [rebuilt(member, change) for member in annotation.members]
    return union(members) if isinstance(annotation, Union) else Listed(tuple(members))


def qualified(annotation: Type) -> Type:
    """The type, to be shown with the modules of its classes."""

    def in_full(part: Named | Variable) -> Type:
        if isinstance(part, Named) and part.origin.endswith(f".{part.name}"):
            return Named(part.origin, "", part.arguments)
        return part

    return rebuilt(annotation, in_full)
