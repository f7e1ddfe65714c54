"""The options of a field that is written as a call, such as `Field(default=1, alias="n")`."""

from collections.abc import Container

from semverguard.model.api import Signature
from semverguard.model.spelling import Plain, value_of
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.targets import Entity, External, Site, bare_name
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.literals import as_constant
from semverguard.source.summarise.summary import Call, Constant, Function, Reference, Value

REQUIRED = as_constant(...)
# What the record makers themselves write for "no default", and for `...`.
_NO_DEFAULT = ("MISSING", "NOTHING", "NODEFAULT", "Undefined", "PydanticUndefined")
_MAKERS = ("dataclasses", "attr", "attrs", "msgspec", "pydantic", "pydantic_core")

Options = dict[str, Value]


class Specifiers:
    def __init__(self, names: Names, values: Values) -> None:
        self._names, self._values = names, values

    def written(self, field: Entity, known: Container[str]) -> Options | None:
        """None unless it calls one of the `known` specifiers itself."""
        call = field.value
        if not (isinstance(call, Call) and self._is_known(field.site, call, known)):
            return None
        return call.options

    def borrowed(self, field: Entity, known: Container[str]) -> Options | None:
        """From a specifier that has a name of its own, or that the project's helper returns."""
        value = field.value
        if not isinstance(value, Reference | Call):
            return None
        name = value.callee if isinstance(value, Call) else value.name
        if not isinstance(lender := self._names.find(field.site, name), Entity):
            return None
        if isinstance(value, Call):
            return self._returned(lender, value, known)
        options = self.written(lender, known)
        return options and self.portable(lender.site, options)

    def portable(self, site: Site, options: Options) -> Options:
        """With what only `site` can tell of the names in them."""
        return {
            key: self._values.constant(site, value) or value
            for key, value in self.without_markers(site, options).items()
        }

    def without_markers(self, site: Site, options: Options) -> Options:
        """A default that only stands for "none" is left out, or spelled `...`."""
        default = options.get("default")
        marker = self._names.find(site, default.name) if isinstance(default, Reference) else None
        if not isinstance(marker, External):
            return options
        name = bare_name(marker.name) if marker.name.partition(".")[0] in _MAKERS else None
        if marker.name == "Ellipsis" or name == "Required":
            return options | {"default": REQUIRED}
        is_marker = name in _NO_DEFAULT
        return {key: each for key, each in options.items() if key != "default" or not is_marker}

    def _is_known(self, site: Site, call: Call, known: Container[str]) -> bool:
        target = self._names.find(site, call.callee)
        spellings = (call.callee, target.name if isinstance(target, Entity | External) else "")
        return any(bare_name(name) in known for name in spellings)

    def _returned(self, helper: Entity, call: Call, known: Container[str]) -> Options | None:
        function, site = helper.value, Site(helper.module)
        match function:
            case Call(maker, [Reference(name)], preset) if bare_name(maker) == "partial":
                is_known = self._is_known(site, Call(name), known)
                return self.portable(site, preset) | call.options if is_known else None
        if not (isinstance(function, Function) and function.signature and function.specifier):
            return None
        inner, signature = function.specifier, function.signature
        if "**" in call.keywords or not self._is_known(site, inner, known):
            return None
        if not all(isinstance(each, Reference | Constant) for each in inner.arguments):
            return None  # Such as `*args`, which may hold a default.
        given = _bound(signature, call)
        defaults = {p.name: _written(p.default) for p in signature.parameters if p.default}
        names = {p.name for p in signature.parameters}
        own: Options = {}
        passed: Options = {}
        for key, value in inner.options.items():
            name = value.name if isinstance(value, Reference) else ""
            if key == "**" and name in names:
                passed |= {word: each for word, each in given.items() if word not in names}
            elif name in given:
                passed[key] = given[name]
            else:
                own[key] = defaults.get(name, value)
        return self.portable(site, own) | passed


def _bound(signature: Signature, call: Call) -> Options:
    places = (parameter.name for parameter in signature.parameters if parameter.takes_position)
    return dict(zip(places, call.arguments, strict=False)) | call.keywords


def _written(default: str) -> Value:
    found = value_of(default)
    return as_constant(found.value) if isinstance(found, Plain) else Reference(default)
