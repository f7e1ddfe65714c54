"""Calls, and how they bind to a signature."""

from collections import defaultdict

from msgspec.structs import replace

from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.uses import Call

# To repeat a longer signature for each parameter that changed would take quadratic time and room.
MAX_SPELLED_PARAMETERS = 200

Bound = dict[int | str, Parameter]


class Calls:
    """The calls that one signature takes. Past the set-up, none costs more as the signature grows.

    For a long signature, `*` and `**` therefore stand for the arguments that are beside the point.
    """

    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._is_long = len(signature.parameters) > MAX_SPELLED_PARAMETERS
        self._positions = positional_parameters(signature)
        self._by_keyword = {p.name: p for p in signature.parameters if p.takes_keyword}
        self._rest = signature.variadic(ParameterKind.VAR_POSITIONAL)
        self._options = signature.variadic(ParameterKind.VAR_KEYWORD)
        self._required: dict[ParameterKind, list[Parameter]] = defaultdict(list)
        for parameter in signature.parameters:
            if parameter.is_required:
                self._required[parameter.kind].append(parameter)

    def bind(self, call: Call) -> Bound | None:
        """The parameter that each argument reaches, by position or keyword. None: a TypeError."""
        targets: dict[int | str, Parameter | None] = {
            index: self._positions[index] if index < len(self._positions) else self._rest
            for index in range(len(call.positional))
        }
        targets.update((name, self._by_keyword.get(name, self._options)) for name in call.keywords)
        bound = {argument: target for argument, target in targets.items() if target}
        names = [target.name for target in bound.values() if not target.is_variadic]
        filled = set(names)
        if len(bound) < len(targets) or len(filled) < len(names):
            return None
        for alike in self._required.values():
            if not call.may_hold(alike[0]) and any(each.name not in filled for each in alike):
                return None
        return bound

    def shortest(self) -> Call:
        if not self._is_long:
            return shortest_call(self._signature)
        kinds = self._required.keys()
        return Call(
            unpacks_positions=ParameterKind.POSITIONAL_ONLY in kinds,
            unpacks_keywords=bool(kinds - {ParameterKind.POSITIONAL_ONLY}),
        )

    def by_position(self, parameter: Parameter) -> Call:
        """The shortest call that passes it by position."""
        if self._is_long:
            return replace(self.shortest(), unpacks_positions=True)
        return shortest_call(self._signature, self._positions.index(parameter) + 1)

    def by_keyword(self, name: str) -> Call:
        """The shortest call that passes `name` by keyword."""
        if self._is_long:
            return replace(self.shortest(), keywords=(name,))
        leading = []
        for parameter in self._positions:
            if (parameter.name == name and parameter.takes_keyword) or not parameter.is_required:
                break
            leading.append(parameter)
        call = _completed(self._signature, leading)
        return call if name in call.keywords else replace(call, keywords=(*call.keywords, name))


def bind(signature: Signature, call: Call) -> Bound | None:
    return Calls(signature).bind(call)


def positional_parameters(signature: Signature) -> list[Parameter]:
    return [parameter for parameter in signature.parameters if parameter.takes_position]


def shortest_call(signature: Signature, positions: int = 0) -> Call:
    """The required arguments and no others, except that the first `positions` are all passed."""
    positional = positional_parameters(signature)
    count = max(positions, sum(parameter.is_required for parameter in positional))
    return _completed(signature, positional[:count])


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
