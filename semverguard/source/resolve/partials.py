"""What is left of a function once some of its arguments are fixed."""

from collections.abc import Mapping

from msgspec.structs import replace

from semverguard.model.api import Binding, Member, Parameter, ParameterKind, Signature


def partially_applied(
    function: Member, positions: int, keywords: Mapping[str, str], binding: Binding
) -> Member | None:
    """`keywords` become defaults, and no parameter from the first of them on takes a position."""
    if function.signature is None or function.binding is Binding.CLASS or "**" in keywords:
        return None
    is_method = binding is Binding.INSTANCE
    filled = range(is_method, is_method + positions)
    parameters: list[Parameter] = []
    by_keyword = False
    for index, parameter in enumerate(function.signature.parameters):
        if index in filled and parameter.takes_position:
            continue
        if parameter.name in keywords and parameter.takes_keyword:
            by_keyword |= parameter.takes_position
            parameter = replace(parameter, default=keywords[parameter.name])
        if by_keyword and parameter.takes_position:
            parameter = replace(parameter, kind=ParameterKind.KEYWORD_ONLY)
        if not (by_keyword and parameter.kind is ParameterKind.VAR_POSITIONAL):
            parameters.append(parameter)
    return replace(
        function,
        signature=Signature(tuple(parameters), function.signature.returns),
        overloads=(),
        binding=binding,
    )
