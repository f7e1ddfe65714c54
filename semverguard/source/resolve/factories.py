"""Classes that a call of one of the project's functions makes."""

from semverguard.source.summarise.summary import Call, Class, Function, Reference

PRODUCT = "<product>"  # As an attribute of such a function, the class in its body.


def product_of(call: Call, factory: Function) -> Class:
    """As if it derived from the class in the factory's body, and from the bases that are passed."""
    parameters = factory.signature.parameters if factory.signature else ()
    places = (each.name for each in parameters if each.takes_position)
    given = dict(zip(places, call.arguments, strict=False)) | call.keywords
    passed = map(given.get, factory.base_parameters)
    bases = (each.name if isinstance(each, Reference) else "" for each in passed)
    return Class({}, (f"{call.callee}.{PRODUCT}", *bases), since=2)
