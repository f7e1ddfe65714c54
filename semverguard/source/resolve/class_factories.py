"""Classes that a call of one of the project's functions makes."""

from msgspec.structs import replace

from semverguard.source.resolve.targets import Entity, Target
from semverguard.source.summarise.summary import Call, Class, Definition, Function, Reference

PRODUCT = "<product>"  # As an attribute of such a function, the class in its body.


def as_product(definition: Definition, call: Call, callee: Target | None) -> Definition:
    """A factory's result derives from the class in its body, and from the bases that are passed."""
    factory = callee.value if isinstance(callee, Entity) else None
    if not (isinstance(factory, Function) and factory.makes):
        return definition
    parameters = factory.signature.parameters if factory.signature else ()
    places = (each.name for each in parameters if each.takes_position)
    given = dict(zip(places, call.arguments, strict=False)) | call.keywords
    passed = map(given.get, factory.base_parameters)
    bases = (each.name if isinstance(each, Reference) else "" for each in passed)
    return replace(definition, value=Class({}, (f"{call.callee}.{PRODUCT}", *bases)))
