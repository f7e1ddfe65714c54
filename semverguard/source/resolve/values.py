"""Defaults, constants and annotations, with the names in them resolved."""

import ast
from collections.abc import Callable

from msgspec.structs import replace

from semverguard.model.api import Signature
from semverguard.model.spelling import MODERN_NAMES
from semverguard.model.types import Named, Type, Variable, parts, rebuilt
from semverguard.source.resolve.names import Names, is_type_variable
from semverguard.source.resolve.targets import Entity, External, Module, Site, Target, bare_name
from semverguard.source.summarise.literals import Known, as_constant, evaluate, is_version_name
from semverguard.source.summarise.summary import (
    ITEMS,
    Call,
    Class,
    Constant,
    Formula,
    Reference,
    TypeExpression,
    Value,
)

_MAX_ALIAS_TEXT = 300  # A longer alias stays a name: nobody reads it spelled out.
_UNKNOWN_TEXT = "..."


class Values:
    def __init__(self, names: Names, is_enum: Callable[[Entity], bool]) -> None:
        self._names = names
        self._is_enum = is_enum
        self._constants: dict[Entity, Constant | None] = {}
        self._meanings: dict[tuple[Module, str], Type | str] = {}
        self._annotations: dict[tuple[Module, Type], Type] = {}
        self._held: dict[Type | None, str | None] = {}
        self.classes: dict[str, Entity] = {}  # Those that annotations name, by origin.

    def signature(
        self, site: Site, signature: Signature, open_defaults: tuple[int, ...] = ()
    ) -> Signature:
        module = site.module
        parameters = list(signature.parameters)
        for index in open_defaults:
            text = self._expression_text(site, parameters[index].default or "")
            parameters[index] = replace(parameters[index], default=text)
        for index, parameter in enumerate(parameters):
            if written := parameter.annotation:
                parameters[index] = replace(parameter, annotation=self.annotation(module, written))
        return Signature(tuple(parameters), self.annotation(module, signature.returns))

    def annotation(self, module: Module, written: Type | None) -> Type | None:
        if written is None:
            return None
        found = self._annotations.get((module, written))
        if found is None:
            found = rebuilt(written, lambda name: self._placed(module, name))
            self._annotations[module, written] = found
        return found

    def class_in(self, annotation: Type | None) -> str | None:
        """The origin of the one class of the project whose instances a value is, or holds."""
        if annotation not in self._held:
            named = [part for part in parts(annotation) if isinstance(part, Named)]
            found = {part.origin for part in named if part.origin in self.classes}
            is_plain = len(found) == 1 and all(p.name not in ("Callable", "type") for p in named)
            self._held[annotation] = found.pop() if is_plain else None
        return self._held[annotation]

    def class_called(self, place: Module | Entity, callee: str | None) -> str | None:
        """The origin of the project's class that a call in a module or function instantiates."""
        if not (callee and bare_name(callee)[:1].isupper()):
            return None
        if isinstance(place, Module):
            target = self._names.find_quietly(Site(place), callee)
        else:
            target = self._names.callee_in(place, callee)
        if not (isinstance(target, Entity) and isinstance(target.value, Class)):
            return None
        self.classes[target.origin] = target
        return target.origin

    def constant(self, site: Site, value: Value) -> Constant | None:
        if isinstance(value, Reference):
            found = self.constant_of(self._names.find(site, value.name))
            is_version = found and found.text and is_version_name(value.name)
            return Constant(found.type, for_now=found.text) if found and is_version else found
        if isinstance(value, Formula):
            return self._computed(site, value.text)
        return value if isinstance(value, Constant) else None

    def constant_of(self, target: Target | None) -> Constant | None:
        if not isinstance(target, Entity) or (target.owner and self._is_enum(target.owner)):
            return None
        if target not in self._constants:
            self._constants[target] = None  # For formulas that refer to each other.
            self._constants[target] = self.constant(target.site, target.value)
        return self._constants[target]

    def text(self, site: Site, value: Value) -> str:
        """A value, spelled as a default."""
        constant = self.constant(site, value)
        if constant and constant.text:
            return constant.text
        if isinstance(value, Reference):
            return self._name_text(site, value.name)
        if isinstance(value, Call) and value.callee != ITEMS:
            return f"{value.callee.rpartition('.')[2]}(...)"
        return _UNKNOWN_TEXT

    def is_true(self, site: Site, value: Value | None, default: bool) -> bool:
        constant = self.constant(site, value) if value else None
        return constant.text == "True" if constant and constant.type == "bool" else default

    def _expression_text(self, site: Site, text: str) -> str:
        if all(map(str.isidentifier, text.split("."))):
            return self.text(site, Reference(text))
        constant = None if "lambda" in text else self._computed(site, text)
        return (constant and constant.text) or text

    def _name_text(self, site: Site, name: str) -> str:
        """The name where it is defined, so that another route to the same object reads the same."""
        target = self._names.find(site, name)
        if isinstance(target, Entity):
            if target.owner and self._is_enum(target.owner):
                return f"<{target.owner.name}.{target.name}>"
            name = target.name
        elif isinstance(target, External):
            name = target.name
        return bare_name(name) if bare_name(name).isidentifier() else name.rpartition(".")[2]

    def _computed(self, site: Site, text: str) -> Constant | None:
        def lookup(name: str) -> Known | None:
            constant = self.constant(site, Reference(name))
            spelled = constant and (constant.text or constant.for_now)
            known = _evaluated(spelled, lambda _: None) if spelled else None
            return known and known._replace(follows_version=not (constant and constant.text))

        known = _evaluated(text, lookup)
        return as_constant(known.value, known.follows_version) if known else None

    def _placed(self, module: Module, written: Named | Variable) -> Type:
        """A name in an annotation, with the place where it is defined. An alias is spelled out."""
        if isinstance(written, Variable) or not written.origin:
            return written
        key = (module, written.origin)
        if key not in self._meanings:
            self._meanings[key] = ""  # For aliases that hold themselves.
            self._meanings[key] = self._meaning(self._names.find_quietly(Site(module), key[1]))
        meaning = self._meanings[key]
        if isinstance(meaning, str):
            name = meaning.rpartition(".")[2]
            is_built_in = meaning.isidentifier() and meaning != key[1]
            # The project's own `Text` or `List` was taken for typing's when it was first read.
            is_namesake = name in MODERN_NAMES and meaning in self.classes
            return Named(
                name if is_built_in or is_namesake else written.name, meaning, written.arguments
            )
        if not written.arguments:
            return meaning
        variables = dict.fromkeys(part for part in parts(meaning) if isinstance(part, Variable))
        given: dict[Type, Type] = dict(zip(variables, written.arguments, strict=False))
        return rebuilt(meaning, lambda part: given.get(part, part))

    def _meaning(self, target: Target | None) -> Type | str:
        """The type that a name stands for, or else its origin."""
        if not isinstance(target, Entity):
            return target.name if isinstance(target, External) else ""
        if isinstance(target.value, Class):
            self.classes[target.origin] = target
            return target.origin
        if is_type_variable(target):
            return Variable(target.name)
        meaning = (
            self.annotation(target.module, target.value.type)
            if isinstance(target.value, TypeExpression)
            else None
        )
        return meaning if meaning and len(str(meaning)) <= _MAX_ALIAS_TEXT else ""


def _evaluated(text: str, lookup: Callable[[str], Known | None]) -> Known | None:
    try:
        return evaluate(ast.parse(text, mode="eval").body, lookup)
    except SyntaxError:
        return None
