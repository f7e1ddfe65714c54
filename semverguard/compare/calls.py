"""Calls, and how they bind to a signature."""

from msgspec.structs import replace

from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.uses import Call


def bind(signature: Signature, call: Call) -> dict[int | str, Parameter] | None:
    """The parameter that each argument, by position or keyword, reaches. None for a TypeError."""
    positions = positional_parameters(signature)
    by_keyword = {p.name: p for p in signature.parameters if p.takes_keyword}
    rest = signature.variadic(ParameterKind.VAR_POSITIONAL)
    options = signature.variadic(ParameterKind.VAR_KEYWORD)
    targets: dict[int | str, Parameter | None] = {
        index: positions[index] if index < len(positions) else rest
        for index in range(len(call.positional))
    }
    targets.update((name, by_keyword.get(name, options)) for name in call.keywords)
    bound = {argument: target for argument, target in targets.items() if target}
    filled = [target.name for target in bound.values() if not target.is_variadic]
    required = {p.name for p in signature.parameters if p.is_required and not call.may_hold(p)}
    fits = len(bound) == len(targets) and len(set(filled)) == len(filled) and required <= {*filled}
    return bound if fits else None


def positional_parameters(signature: Signature) -> list[Parameter]:
    return [parameter for parameter in signature.parameters if parameter.takes_position]


def shortest_call(signature: Signature, positions: int = 0) -> Call:
    """The required arguments and no others, except that the first `positions` are all passed."""
    positional = positional_parameters(signature)
    count = max(positions, sum(parameter.is_required for parameter in positional))
    return _completed(signature, positional[:count])


def call_by_keyword(signature: Signature, name: str) -> Call:
    """The shortest call that passes `name` by keyword."""
    leading = []
    for parameter in positional_parameters(signature):
        if (parameter.name == name and parameter.takes_keyword) or not parameter.is_required:
            break
        leading.append(parameter)
    call = _completed(signature, leading)
    return call if name in call.keywords else replace(call, keywords=(*call.keywords, name))


def call_with_surplus(signature: Signature) -> Call:
    """The shortest call that hands something to `*args`."""
    call = shortest_call(signature, len(signature.parameters))
    return replace(call, positional=(*call.positional, "extra"))


def _completed(signature: Signature, leading: list[Parameter]) -> Call:
    others = signature.parameters[len(leading) :]
    return Call(
        tuple(parameter.name for parameter in leading),
        tuple(parameter.name for parameter in others if parameter.is_required),
    )
