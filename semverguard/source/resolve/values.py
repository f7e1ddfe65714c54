"""Defaults, constants and annotations, with the names in them resolved."""

import ast
from collections.abc import Callable

from msgspec.structs import replace

from semverguard.model.api import Signature
from semverguard.model.types import TYPE_VARIABLE, substituted
from semverguard.source.resolve.names import Names, is_type_variable
from semverguard.source.resolve.targets import Entity, External, Module, Site, Target
from semverguard.source.summarise.literals import Known, as_constant, evaluate, is_version_name
from semverguard.source.summarise.summary import (
    Call,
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
        self._meanings: dict[tuple[Module, str], str | None] = {}
        self._annotations: dict[tuple[Module, str], str] = {}

    def signature(
        self, site: Site, signature: Signature, open_defaults: tuple[int, ...] = ()
    ) -> Signature:
        module = site.module
        if not open_defaults and not module.summary.type_names:
            return signature
        parameters = list(signature.parameters)
        for index in open_defaults:
            text = self._expression_text(site, parameters[index].default or "")
            parameters[index] = replace(parameters[index], default=text)
        for index, parameter in enumerate(parameters):
            annotation = parameter.annotation and self.annotation(module, parameter.annotation)
            if annotation != parameter.annotation:
                parameters[index] = replace(parameter, annotation=annotation)
        return Signature(tuple(parameters), self.annotation(module, signature.returns))

    def annotation(self, module: Module, text: str | None) -> str | None:
        if text is None:
            return None
        key = (module, text)
        if key not in self._annotations:
            self._annotations[key] = substituted(text, lambda name: self._meaning(module, name))
        return self._annotations[key]

    def constant(self, site: Site, value: Value) -> Constant | None:
        if isinstance(value, Reference):
            target = None if is_version_name(value.name) else self._names.find(site, value.name)
            return self.constant_of(target)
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
        return (
            f"{value.callee.rpartition('.')[2]}(...)" if isinstance(value, Call) else _UNKNOWN_TEXT
        )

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
        return name.rpartition(".")[2].lstrip("_") or name

    def _computed(self, site: Site, text: str) -> Constant | None:
        def lookup(name: str) -> Known | None:
            constant = self.constant(site, Reference(name))
            return _evaluated(constant.text, lambda _: None) if constant and constant.text else None

        known = _evaluated(text, lookup)
        return as_constant(known.value) if known else None

    def _meaning(self, module: Module, name: str) -> str | None:
        """What a name in an annotation stands for, if it is an alias or a type variable."""
        key = (module, name)
        if key not in self._meanings:
            self._meanings[key] = None
            written = module.summary.type_names.get(name)
            target = self._names.find_quietly(Site(module), written) if written else None
            if isinstance(target, Entity):
                self._meanings[key] = self._alias(target)
            elif isinstance(target, External) and "." not in target.name:
                self._meanings[key] = target.name
        return self._meanings[key]

    def _alias(self, target: Entity) -> str | None:
        if is_type_variable(target):
            return TYPE_VARIABLE
        if not isinstance(target.value, TypeExpression):
            return None
        text = self.annotation(target.module, target.value.text)
        return text if text and len(text) <= _MAX_ALIAS_TEXT else None


def _evaluated(text: str, lookup: Callable[[str], Known | None]) -> Known | None:
    try:
        return evaluate(ast.parse(text, mode="eval").body, lookup)
    except SyntaxError:
        return None
