"""Signatures: TensorFlow's `argspec`, and our `parameter` lines for what that cannot say."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from msgspec.structs import replace

from semverguard.goldens.defaults import read_default, write_default
from semverguard.goldens.schema import MalformedError
from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.spelling import stored_type
from semverguard.model.types import ANY, Named, Type

_ARGSPEC = re.compile(
    r"\s*+args=\[([^\]]*+)\],\s*+varargs=(?:None\b|'?(\w++)'?),\s*+"
    r"(?:keywords|varkw)=(?:None\b|'?(\w++)'?),\s*+defaults=(?:None|[\[(](.*)[\])]),?\s*+",
    re.DOTALL,
)
_USUAL_ARGSPEC = re.compile(
    r"args=\['(\w++(?>', '\w++)*+)'\], varargs=(?:None|(\w++)), keywords=(?:None|(\w++)), "
    r"defaults=(?:None|\[(.*)\], )"
)
_NAME = re.compile(r"""['"]([^'"\s,]++)['"]""")
_NAMES = re.compile(r"""(?>\s*+u?['"][^'"\s,]++['"]\s*+(?:,|\Z))*+\s*+""")
# A quote ends a default only before a comma: some goldens were edited to hold 'float('-inf')'.
_DEFAULT = re.compile(
    r"""\s*+(?:u?(['"])((?>[^'"\\]++|\\.|(?!\1\s*+(?:,|\Z))['"])*+)\1|([-+.\w]++))\s*+(?:,\s*+|\Z)""",
    re.DOTALL,
)
_ESCAPE = re.compile(
    r"""\\(?:[\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})"""
)
_REQUIRED_KEYWORD = "<required keyword instance>"
_PARAMETER = re.compile(r"(\*{0,2})([^*:=]++)(?:=(.*)|: (.*?)(?: = (.*))?)?", re.DOTALL)
_ALL_ORDINARY = repeat(ParameterKind.ORDINARY)


def read_argspec(text: str) -> tuple[Parameter, ...]:
    if match := _USUAL_ARGSPEC.fullmatch(text):
        names = match[1].split("', '")
    elif (match := _ARGSPEC.fullmatch(text)) and _NAMES.fullmatch(match[1]):
        names = _NAME.findall(match[1])
    else:
        raise MalformedError("the argspec is not `args=[…], varargs=…, keywords=…, defaults=…`")
    _, varargs, keywords, listed = match.groups()
    defaults = _read_defaults(listed) if listed else ()
    if len(defaults) > len(names):
        raise MalformedError("the argspec has more defaults than arguments")
    padded = (None,) * (len(names) - len(defaults)) + defaults
    parameters = tuple(map(Parameter, names, _ALL_ORDINARY, padded))
    if varargs:
        parameters += (Parameter(varargs, ParameterKind.VAR_POSITIONAL),)
    if keywords:
        parameters += (Parameter(keywords, ParameterKind.VAR_KEYWORD),)
    return parameters


@lru_cache(maxsize=4096)
def _read_defaults(text: str) -> tuple[str, ...]:
    defaults = []
    position = 0
    while position < len(text):
        match = _DEFAULT.match(text, position)
        if not match:
            raise MalformedError("the argspec's defaults are not a list of strings")
        value = match[3] or match[2]
        if "\\" in value:
            value = _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), value)
        defaults.append(read_default(value))
        position = match.end()
    return tuple(defaults)


def write_argspec(signature: Signature, receiver: str | None) -> str:
    """As TensorFlow writes it since 2.13: keyword-only parameters follow the others, unmarked."""
    names = [receiver] if receiver else []
    defaults: list[str] = []
    for parameter in signature.parameters:
        if parameter.is_variadic:
            continue
        names.append(parameter.name)
        if parameter.default is not None:
            defaults.append(write_default(parameter.default))
        elif defaults:  # Defaults align to the right, so they can have no gap.
            defaults.append(_REQUIRED_KEYWORD)
    varargs = signature.variadic(ParameterKind.VAR_POSITIONAL)
    keywords = signature.variadic(ParameterKind.VAR_KEYWORD)
    return (
        f"args={names}, varargs={varargs and varargs.name}, keywords={keywords and keywords.name}, "
        + (f"defaults={defaults}, " if defaults else "defaults=None")
    )


def read_parameters(lines: Iterable[str]) -> tuple[Parameter, ...]:
    """Parameters spelled as in a `def`, one to a line, with `/` and `*` on lines of their own."""
    parameters: list[Parameter] = []
    kind = ParameterKind.ORDINARY
    for line in lines:
        if line == "/" and kind is ParameterKind.ORDINARY and _all_ordinary(parameters):
            only = ParameterKind.POSITIONAL_ONLY
            parameters = [Parameter(p.name, only, p.default, p.annotation) for p in parameters]
        elif line == "*":
            kind = ParameterKind.KEYWORD_ONLY
        elif line != "/" and (match := _PARAMETER.fullmatch(line)):
            stars, name, bare_default, annotation, default = match.groups()
            if annotation and "\\=" in annotation:
                annotation = re.sub(r"( \\*)\\=", r"\1=", annotation)
            own_kind = ParameterKind(stars) if stars else kind
            default = bare_default if annotation is None else default
            parameters.append(
                Parameter(
                    name, own_kind, default, read_annotation(annotation) if annotation else None
                )
            )
            kind = ParameterKind.KEYWORD_ONLY if stars else kind
        else:
            raise MalformedError("a parameter is not spelled `name: annotation = default`")
    return tuple(parameters)


def _all_ordinary(parameters: list[Parameter]) -> bool:
    return all(parameter.kind is ParameterKind.ORDINARY for parameter in parameters)


def write_parameters(parameters: Iterable[Parameter]) -> Iterator[str]:
    previous = ParameterKind.ORDINARY
    starred = (ParameterKind.VAR_POSITIONAL, ParameterKind.KEYWORD_ONLY)
    for parameter in parameters:
        if previous is ParameterKind.POSITIONAL_ONLY and parameter.kind is not previous:
            yield "/"
        if parameter.kind is ParameterKind.KEYWORD_ONLY and previous not in starred:
            yield "*"
        previous = parameter.kind
        # The first " = " must be the one before the default.
        text = parameter.annotation and re.sub(r"( \\*)=", r"\1\\=", str(parameter.annotation))
        yield str(replace(parameter, annotation=Named(text) if text else None))
    if previous is ParameterKind.POSITIONAL_ONLY:
        yield "/"


def read_annotation(text: str) -> Type:
    """The type that a golden spells, with the two mistakes of format 1 mended."""
    if "][" in text:  # A generic alias's arguments stood after it, as in `list[T][int]`.
        return ANY
    return stored_type(text.replace("tuple[]", "tuple[()]"))
