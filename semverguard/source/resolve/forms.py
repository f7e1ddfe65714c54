"""What sort of class a class is, going by its ancestors."""

from semverguard.model.api import Form, Open, Opening
from semverguard.model.stdlib import is_stdlib
from semverguard.source.libraries import form_under
from semverguard.source.resolve.mro import COMPUTED, NAMED_TUPLE, Hierarchy
from semverguard.source.resolve.targets import Entity, External
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import Definition

# Bases that add no constructor, and no member that a caller would miss.
_NEUTRAL = ("abc.ABC", "typing.Generic", "typing.Protocol")
_INTERFACE_MODULES = ("collections.abc.", "contextlib.Abstract", "numbers.", "os.PathLike")
_CONCRETE_IN_TYPING = ("Dict", "List", "Set", "Tuple", "Deque", "Counter", "NamedTuple", "ChainMap")


def foreign_ancestors(hierarchy: Hierarchy, cls: Entity) -> list[str]:
    return [ancestor.name for ancestor in hierarchy.order(cls) if type(ancestor) is External]


def form_of(hierarchy: Hierarchy, cls: Entity) -> Form:
    foreign = foreign_ancestors(hierarchy, cls)
    if not foreign:
        return Form.CLASS
    if NAMED_TUPLE.name in foreign:
        return Form.NAMED_TUPLE
    if any(name.endswith(".TypedDict") for name in foreign):
        return Form.TYPED_DICT
    if form := next(filter(None, map(form_under, foreign)), None):
        return form
    return Form.PROTOCOL if External("typing.Protocol") in hierarchy.bases(cls) else Form.CLASS


def is_interface(name: str) -> bool:
    """Whether a standard class is one of the abstract ones, which have no constructor."""
    if name.startswith("typing."):
        return not name.endswith(_CONCRETE_IN_TYPING)
    return name in _NEUTRAL or name.startswith(_INTERFACE_MODULES)


def may_enforce_abstracts(name: str) -> bool:
    """Whether another project's class may bring `ABCMeta` with it."""
    if not is_stdlib(name):
        return "." in name
    is_abstract = is_interface(name) or ".abc." in name or name.startswith("collections.User")
    return is_abstract and name != "typing.Generic"


def is_neutral(name: str) -> bool:
    return name in _NEUTRAL


def unseen_base(foreign: list[str]) -> Open | None:
    """The first base whose members cannot be seen."""
    for name in foreign:
        if name == COMPUTED.name:
            return Open(Opening.COMPUTED_BASE)
        if not is_stdlib(name):
            return Open(Opening.FOREIGN_BASE, name)
    return None


def is_required_key(values: Values, cls: Entity, definition: Definition) -> bool:
    """Of a TypedDict."""
    is_total = values.is_true(cls.site, cls.body.keywords.get("total"), True)
    return {"Required": True, "NotRequired": False}.get(definition.qualifier or "", is_total)
