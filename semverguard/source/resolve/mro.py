"""The order in which a class's ancestors are searched."""

import builtins
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from semverguard.source import conventions
from semverguard.source.depth import MAX_LINKS
from semverguard.source.libraries import described_base
from semverguard.source.resolve.targets import Entity, External, Site, Target
from semverguard.source.summarise.class_calls import NAMED_TUPLE_BASE
from semverguard.source.summarise.summary import Call, Class, Reference, TypeExpression, Value

Ancestor = Entity | External
COMPUTED = External("<computed>")  # A base that only running the code would reveal.
NAMED_TUPLE = External("typing.NamedTuple")
_OBJECT = External("object")
_MAX_ALIAS_STEPS = 10
_Class = TypeVar("_Class", bound=Hashable)


class Hierarchy:
    def __init__(self, find: Callable[[Site, str], Target | None], is_foreign: bool) -> None:
        """`is_foreign`: the modules are a dependency's, and so may include a record maker's own."""
        self._find, self._is_foreign = find, is_foreign
        self._orders: dict[Entity, tuple[Ancestor, ...]] = {}
        self._own_classes: dict[Entity, list[Entity]] = {}
        self._bases: dict[Entity, list[Ancestor]] = {}

    def order(self, cls: Entity) -> tuple[Ancestor, ...]:
        """The C3 order, without `object`. A foreign class other than a built-in is a leaf."""
        if cls not in self._orders:
            self._orders[cls] = (cls,)  # A class that derives from itself ends here.
            bases = self.bases(cls)
            lines = [self.order(b) if isinstance(b, Entity) else _foreign_order(b) for b in bases]
            merged = lines[0] if len(lines) == 1 else c3_merge([*lines, tuple(bases)])
            if len(merged) > MAX_LINKS:
                raise RecursionError
            self._orders[cls] = (cls, *merged) if cls not in merged else (cls,)
            self._own_classes[cls] = [each for each in self._orders[cls] if type(each) is Entity]
        return self._orders[cls]

    def own_classes(self, cls: Entity) -> list[Entity]:
        """The project's classes in that order, beginning with `cls`."""
        if cls not in self._orders:
            self.order(cls)
        return self._own_classes.get(cls) or [cls]  # Its order may be in the making.

    def metaclasses(self, cls: Entity) -> list[Entity]:
        """The class's metaclass and its ancestors, as far as they are the project's."""
        for ancestor in self.own_classes(cls):
            keywords = ancestor.body.keywords
            if keywords and isinstance(named := keywords.get("metaclass"), Reference):
                metaclass = self._base(ancestor.site, named.name)
                return self.own_classes(metaclass) if isinstance(metaclass, Entity) else []
        return []

    def bases(self, cls: Entity) -> list[Ancestor]:
        if cls not in self._bases:
            found = (self._base(cls.site, name) for name in cls.body.bases)
            self._bases[cls] = list(dict.fromkeys(base for base in found if base != _OBJECT))
        return self._bases[cls]

    def _base(self, site: Site, name: str) -> Ancestor:
        if name == NAMED_TUPLE_BASE:
            return NAMED_TUPLE
        for _ in range(_MAX_ALIAS_STEPS):
            target = self._find(site, name)
            if isinstance(target, External):
                return target
            if not isinstance(target, Entity):
                break
            if target.origin in ("typing.Generic", "typing.Protocol"):  # As typeshed declares them.
                return External(target.origin)
            if self._is_foreign and described_base(target.origin):
                return External(target.origin)
            if isinstance(target.value, Class):
                return target
            site, name = target.site, _stands_for(target.value)
        return COMPUTED


def _stands_for(value: Value) -> str:
    """The class behind `Alias = Base[int]`, or behind `Alias = decorate(Base)`."""
    match value:
        case TypeExpression(head=head):
            return head
        case Call(callee=callee, arguments=[Reference(name=name), *_]):
            return name if conventions.DEPRECATES.search(callee) else ""
    return ""


def _foreign_order(base: External) -> tuple[Ancestor, ...]:
    if base == NAMED_TUPLE:
        return base, External("tuple")
    cls = getattr(builtins, base.name, None)
    if not isinstance(cls, type):
        return (base,)
    return tuple(External(ancestor.__name__) for ancestor in cls.__mro__[:-1])


def c3_merge(lines: Sequence[Sequence[_Class]]) -> tuple[_Class, ...]:
    stacks = [list(reversed(line)) for line in lines if line]
    behind_a_head = Counter(ancestor for stack in stacks for ancestor in stack[:-1])
    merged: dict[_Class, None] = {}
    while stacks:
        heads = [stack[-1] for stack in stacks]
        # Where no order is consistent, which foreign leaves can bring about, the first will do.
        head = next((head for head in heads if behind_a_head[head] <= 0), heads[0])
        merged[head] = None
        for stack in stacks:
            while stack and stack[-1] in merged:
                stack.pop()
                behind_a_head.subtract(stack[-1:])
        stacks = [stack for stack in stacks if stack]
    return tuple(merged)
