"""What decorators do to a function."""

import re

from msgspec.structs import replace

from semverguard.model.api import (
    Binding,
    Kind,
    Member,
    Parameter,
    ParameterKind,
    Role,
    Signature,
)
from semverguard.model.stdlib import is_stdlib
from semverguard.source import conventions
from semverguard.source.libraries import libraries_of
from semverguard.source.libraries.protocol import as_value
from semverguard.source.resolve.targets import Entity, External, Site, Target, bare_name
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.deprecation import tidied
from semverguard.source.summarise.summary import Call, Class, Constant, Function, Wrapping

_BINDINGS = {"staticmethod": Binding.STATIC, "classmethod": Binding.CLASS}
_QUOTED = re.compile(r"""(['"])((?:(?!\1)[^\\]|\\.)*)\1""")


class Decorators:
    def __init__(self, views: Views) -> None:
        self._views, self._names = views, views.names

    def real_name(self, site: Site, callee: str) -> str:
        """The last name of what is called, as it was defined: `import ... as` changes nothing."""
        return _last_name(self._names.find(site, callee), callee)

    def apply(self, site: Site, decorator: Call, member: Member) -> Member:
        """By its library, or else its body, or else its name. If none tells, calls get through."""
        target = self._names.find(site, decorator.callee)
        if isinstance(target, External) and member.kind is Kind.FUNCTION:
            for library in libraries_of(target.name):
                if made := library.decorated(self._views.expression(site, decorator), member):
                    return made
        name = _last_name(target, decorator.callee)
        wrapping = _wrapping_by(target, decorator)
        result = _marked(name, decorator, member, wrapping)
        if wrapping is None or not wrapping.is_plain:
            result = _converted(name, result)
            if name in conventions.MAKES_AN_OBJECT and not (wrapping and wrapping.becomes):
                result = as_value(result, Kind.UNKNOWN)
        is_known = result != member or (isinstance(target, External) and is_stdlib(target.name))
        if wrapping:
            result = _wrapped(result, wrapping)
            is_known = is_known or not wrapping.meddles
        elif isinstance(target, Entity) and isinstance(target.value, Function):
            if cls := self._class_made_by(target, target.value.result_of):
                result = self._described(cls, result)
        elif isinstance(target, Entity) and isinstance(target.value, Class):
            result = self._described(target, result)
        if is_known or result.kind is not Kind.FUNCTION:
            return result
        return replace(result, wrappers=(*result.wrappers, name))

    def deprecation(self, site: Site, decorator: Call) -> str | None:
        return _deprecation(self.real_name(site, decorator.callee), decorator)

    def stand_in(self, site: Site, decorator: Call) -> Target | None:
        """The `__call__` of the project's object that the decorator puts in a function's place."""
        if decorator.arguments or decorator.keywords:
            return None
        made = self._names.find(site, decorator.callee)
        if isinstance(made, Entity) and isinstance(made.value, Function):
            made = self._class_made_by(made, made.value.result_of)
        if isinstance(made, Entity) and isinstance(made.value, Class):
            return self._names.class_attribute(made, "__call__")
        return None

    def _class_made_by(self, maker: Entity, callee: str | None) -> Entity | None:
        made = maker.owner if callee == "cls" else self._names.callee_in(maker, callee or "")
        return made if isinstance(made, Entity) and isinstance(made.value, Class) else None

    def _described(self, descriptor: Entity, member: Member) -> Member:
        """A class as a decorator: a descriptor may stand for a value, unless it shows a method."""
        if member.kind is not Kind.FUNCTION:
            return member
        ancestors = [a.name.rpartition(".")[2] for a in self._names.hierarchy.order(descriptor)]
        for name in ancestors:
            if name in _BINDINGS or conventions.PROPERTIES.fullmatch(name):
                return _converted(name, _marked(name, Call(name), member))
        getter = self._names.class_attribute(descriptor, "__get__")
        if not getter or self._names.class_attribute(descriptor, "__call__"):
            return member
        gives = getattr(getattr(getter, "value", None), "result_of", None) or ""
        binds = gives.rpartition(".")[2] in ("__get__", *conventions.CALLABLE_MAKERS)
        takes_arguments = member.signature and member.signature.parameters[1:]
        if binds or takes_arguments:
            return member
        # It may be a method after all. If it is a property, it hands out the function's result.
        return replace(as_value(member, Kind.ATTRIBUTE), kind=Kind.UNKNOWN)


def _last_name(target: Target | None, written: str) -> str:
    return bare_name(target.name if isinstance(target, (Entity, External)) else written)


def _wrapping_by(target: Target | None, decorator: Call) -> Wrapping | None:
    """What the body of one of the project's own decorators shows."""
    function = target.value if isinstance(target, Entity) else None
    wrapping = function.wrapping if isinstance(function, Function) else None
    # `@when(test)` calls `test`, but not as a wrapper calls its subject.
    return wrapping if wrapping and (wrapping.by_factory or not decorator.arguments) else None


def _marked(name: str, decorator: Call, member: Member, wrapping: Wrapping | None = None) -> Member:
    """With what the decorator's name says, and a body seldom shows."""
    if name.startswith(conventions.MARKS_ABSTRACT):
        member = replace(member, role=Role.ABSTRACT)
    # One that hands every call on as it came keeps no former keyword alive.
    only_hands_on = wrapping and wrapping.is_plain and not (wrapping.meddles or wrapping.signature)
    if (message := _deprecation(name, decorator)) is not None:
        member = replace(member, deprecation=message)
    elif conventions.KEEPS_OLD_CALLS.search(name) and not only_hands_on:
        member = replace(member, shims=tuple(sorted({*member.shims, *_shims(name, decorator)})))
        if conventions.DEPRECATES.search(name) and member.signature:
            # It warns of the keywords that the function itself no longer takes.
            former = _shims(name, decorator) - {"*", *(p.name for p in member.signature.parameters)}
            marks = dict.fromkeys(former, "") | dict(member.deprecated_parameters)
            member = replace(member, deprecated_parameters=tuple(sorted(marks.items())))
    style = conventions.CALL_STYLES.get(name)
    return replace(member, style=style) if style else member


def _converted(name: str, member: Member) -> Member:
    """The static method, class method or property that the name says it becomes."""
    name = name.removeprefix(conventions.MARKS_ABSTRACT)
    if name in _BINDINGS:
        return replace(member, binding=_BINDINGS[name])
    is_property = conventions.PROPERTIES.fullmatch(name) and not _is_misnamed(name, member)
    if is_property and member.kind is Kind.FUNCTION:
        # Only the built-in is known to refuse assignment; a cached one is rarely assigned.
        return as_value(member, Kind.ATTRIBUTE, writable=False if name == "property" else None)
    return member


def _is_misnamed(name: str, member: Member) -> bool:
    """Whether the name says property, though the function needs more than its receiver."""
    if member.signature is None or name == "setter":
        return False
    return any(parameter.is_required for parameter in member.signature.parameters[1:])


def _deprecation(name: str, decorator: Call) -> str | None:
    if not conventions.DEPRECATES.search(name) or conventions.RENAMES.search(name):
        return None
    if any(map(conventions.ABOUT_PARAMETERS.search, (name, *decorator.keywords))):
        return None
    texts = [text for text in _texts(decorator) if " " in text]
    return tidied(max(texts, key=len, default=""))


def _shims(name: str, decorator: Call) -> set[str]:
    keywords = (word for word in decorator.keywords if not conventions.SHIM_OPTIONS.search(word))
    words = {word for word in (*keywords, *_texts(decorator)) if word.isidentifier()}
    return {"*"} if conventions.KEEPS_OLD_POSITIONS.search(name) else words


def _texts(decorator: Call) -> list[str]:
    given = (*decorator.arguments, *decorator.keywords.values())
    literals = (value.text or "" for value in given if isinstance(value, Constant))
    found = (match[2] for text in literals for match in _QUOTED.finditer(text))
    return [text.replace("\\n", " ").replace("\\'", "'") for text in found]


def _wrapped(member: Member, wrapping: Wrapping) -> Member:
    if member.kind is not Kind.FUNCTION:
        return member
    if wrapping.has_alternative:
        return replace(member, style=None)
    if wrapping.deprecation is not None and member.deprecation is None:
        member = replace(member, deprecation=wrapping.deprecation)
    signature = wrapping.signature or (member.signature and _reshaped(member.signature, wrapping))
    member = replace(member, signature=signature, style=wrapping.style or member.style)
    if becomes := wrapping.becomes:
        return _converted(becomes, _marked(becomes, Call(becomes), member))
    return member


def _reshaped(signature: Signature, wrapping: Wrapping) -> Signature:
    filled = range(wrapping.kept, wrapping.kept + wrapping.injected)
    parameters: list[Parameter] = [
        parameter
        for index, parameter in enumerate(signature.parameters)
        if not (index in filled and parameter.takes_position)
        and parameter.name not in wrapping.supplied
    ]
    taken = {parameter.name for parameter in parameters}
    end = len(parameters) - (signature.variadic(ParameterKind.VAR_KEYWORD) is not None)
    parameters[end:end] = [option for option in wrapping.options if option.name not in taken]
    return Signature(tuple(parameters), signature.returns)
