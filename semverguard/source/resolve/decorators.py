"""What decorators do to a function."""

import re

from msgspec.structs import replace

from semverguard.model.api import (
    Binding,
    CallStyle,
    Kind,
    Member,
    Parameter,
    ParameterKind,
    Role,
    Signature,
)
from semverguard.model.stdlib import is_stdlib
from semverguard.source.resolve.models import binds_to_class
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.targets import Entity, External, Site, Target, bare_name
from semverguard.source.summarise.deprecation import tidied
from semverguard.source.summarise.summary import Call, Class, Constant, Function, Wrapping

_PROPERTY = re.compile(r".*(propert(y|ies)|memoized_attr\w*|lazy_?attr\w*)|reify|[gs]etter", re.I)
_ALSO_PROPERTY = re.compile(r"(cached|lazy|class|static)_?prop|computed_field", re.I)
_ABOUT_PARAMETERS = re.compile(r"param|arg|kw|option|positional|keyword|signature|default", re.I)
_KEEPS_OLD_KEYWORDS = re.compile(r"deprecat|renam|alias|legacy|compat", re.I)
# In `@renamed(old_name="a", since="1.2")` the keywords are the decorator's, not the function's.
_OWN_OPTION = re.compile(
    r"^(old|new|since|remov|deprecat|alternative|pending|stacklevel|category|mapping|reason)"
    r"|(name|args?|params?|version|message|msg|warning)$"
)
_DEPRECATES = re.compile(r"(?<!un)(?<!not_)deprecat|obsolete", re.I)
_MAY_AWAIT = re.compile(r"(?:^|_)(?:un)?sync(?:ify)?(?:_|$)")
# The function becomes an object that a framework calls, so its parameters are not the callers'.
_MAKES_AN_OBJECT = ("command", "group", "fixture")
_STYLES = {
    "contextmanager": CallStyle.CONTEXT_MANAGER,
    "asynccontextmanager": CallStyle.ASYNC_CONTEXT_MANAGER,
}
_BINDINGS = {"staticmethod": Binding.STATIC, "classmethod": Binding.CLASS}
_QUOTED = re.compile(r"""(['"])((?:(?!\1)[^\\]|\\.)*)\1""")


class Decorators:
    def __init__(self, names: Names) -> None:
        self._names = names

    def real_name(self, site: Site, callee: str) -> str:
        """The last name of what is called, as it was defined: `import ... as` changes nothing."""
        return _last_name(self._names.find(site, callee), callee)

    def apply(self, site: Site, decorator: Call, member: Member) -> Member:
        """A decorator that says nothing of itself is taken to pass every call through."""
        target = self._names.find(site, decorator.callee)
        name = _last_name(target, decorator.callee)
        if _ALSO_PROPERTY.fullmatch(name) and member.kind is Kind.FUNCTION:
            return _as_value(member, Kind.ATTRIBUTE)
        result = _by_name(name, decorator, member)
        # `wraps` says that another function gets the calls.
        is_standard = isinstance(target, External) and is_stdlib(target.name) and name != "wraps"
        is_known = result is not member or is_standard
        if isinstance(target, External) and binds_to_class(target.name, member):
            result = replace(result, binding=Binding.CLASS)
        if isinstance(target, Entity) and isinstance(target.value, Function):
            wrapping = target.value.wrapping
            # `@when(test)` calls `test`, but not as a wrapper calls its subject.
            if wrapping and (wrapping.by_factory or not decorator.arguments):
                result = _wrapped(result, wrapping, name)
                is_known = is_known or not wrapping.meddles
            elif made := self._class_made_by(target, target.value.result_of):
                result = self._described(made, result)
        elif isinstance(target, Entity) and isinstance(target.value, Class):
            result = self._described(target, result)
        if result.style is CallStyle.ASYNC and _MAY_AWAIT.search(name):
            result = replace(result, style=None)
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
        """A class as a decorator: a descriptor that cannot be called stands for a value."""
        if member.kind is not Kind.FUNCTION:
            return member
        ancestors = [a.name.rpartition(".")[2] for a in self._names.hierarchy.order(descriptor)]
        for name in ancestors:
            if name in _BINDINGS or _PROPERTY.fullmatch(name):
                return _by_name(name, Call(name), member)
        has = {
            name: self._names.class_attribute(descriptor, name) for name in ("__get__", "__call__")
        }
        if has["__call__"] or any("method" in name.lower() for name in ancestors):
            return member
        return _as_value(member, Kind.UNKNOWN) if has["__get__"] else member


def _last_name(target: Target | None, written: str) -> str:
    return bare_name(target.name if isinstance(target, (Entity, External)) else written)


def _by_name(name: str, decorator: Call, member: Member) -> Member:
    if name.startswith("abstract"):
        member = replace(member, role=Role.ABSTRACT)
        name = name.removeprefix("abstract")
    if (message := _deprecation(name, decorator)) is not None:
        member = replace(member, deprecation=message)
    elif _KEEPS_OLD_KEYWORDS.search(name) or "positional" in name:
        member = replace(member, shims=tuple(sorted({*member.shims, *_shims(name, decorator)})))
    if name in _BINDINGS:
        return replace(member, binding=_BINDINGS[name])
    if name in _STYLES:
        return replace(member, style=_STYLES[name])
    if (
        _PROPERTY.fullmatch(name)
        and member.kind is Kind.FUNCTION
        and not _is_misnamed(name, member)
    ):
        # Only the built-in is known to refuse assignment; a cached one is rarely assigned.
        return _as_value(member, Kind.ATTRIBUTE, writable=False if name == "property" else None)
    return _as_value(member, Kind.UNKNOWN) if name in _MAKES_AN_OBJECT else member


def _is_misnamed(name: str, member: Member) -> bool:
    """Whether the name says property, though the function needs more than its receiver."""
    if not (member.signature and _PROPERTY.fullmatch(name) and "propert" in name.lower()):
        return False
    return any(parameter.is_required for parameter in member.signature.parameters[1:])


def _as_value(member: Member, kind: Kind, writable: bool | None = None) -> Member:
    returns = member.signature.returns if member.signature and kind is Kind.ATTRIBUTE else None
    return Member(
        kind,
        member.role,
        member.deprecation,
        writable=writable,
        annotation=returns,
        origin=member.origin,
        location=member.location,
    )


def _deprecation(name: str, decorator: Call) -> str | None:
    if not _DEPRECATES.search(name) or "alias" in name or "renam" in name:
        return None
    if any(map(_ABOUT_PARAMETERS.search, (name, *decorator.keywords))):
        return None
    texts = [text for text in _texts(decorator) if " " in text]
    return tidied(max(texts, key=len, default=""))


def _shims(name: str, decorator: Call) -> set[str]:
    keywords = (word for word in decorator.keywords if not _OWN_OPTION.search(word))
    words = {word for word in (*keywords, *_texts(decorator)) if word.isidentifier()}
    keeps_positions = "positional" in name or "nonkeyword" in name or "keyword_only" in name
    return {"*"} if keeps_positions else words


def _texts(decorator: Call) -> list[str]:
    given = (*decorator.arguments, *decorator.keywords.values())
    literals = (value.text or "" for value in given if isinstance(value, Constant))
    found = (match[2] for text in literals for match in _QUOTED.finditer(text))
    return [text.replace("\\n", " ").replace("\\'", "'") for text in found]


def _wrapped(member: Member, wrapping: Wrapping, name: str) -> Member:
    if member.kind is not Kind.FUNCTION:
        return member
    if wrapping.has_alternative:
        return replace(member, style=None)
    if wrapping.deprecation is not None and member.deprecation is None:
        member = replace(member, deprecation=wrapping.deprecation)
    signature = wrapping.signature or (member.signature and _reshaped(member.signature, wrapping))
    member = replace(member, signature=signature, style=wrapping.style or member.style)
    return _by_name(wrapping.becomes, Call(name), member) if wrapping.becomes else member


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
