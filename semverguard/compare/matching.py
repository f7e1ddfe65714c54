"""Which new parameter is which old one."""

from msgspec.structs import replace

from semverguard.compare.calls import positional_parameters
from semverguard.model.api import Parameter, ParameterKind, Signature

_COMMON_DEFAULTS = ("None", "False", "True", "0", "''", "...")


def as_callers_see(signature: Signature, by_position: bool) -> Signature:
    """Without trailing private parameters, and with those that nobody names positional-only."""
    positional = positional_parameters(signature)
    others = signature.parameters[len(positional) :]
    if not signature.variadic(ParameterKind.VAR_POSITIONAL):
        while positional and _is_private_option(positional[-1]):
            positional.pop()
    for index, parameter in enumerate(positional):
        if not (by_position or parameter.name.startswith("_") or not parameter.takes_keyword):
            break
        positional[index] = replace(parameter, kind=ParameterKind.POSITIONAL_ONLY)
    kept = (parameter for parameter in others if not _is_private_option(parameter))
    return Signature((*positional, *kept), signature.returns)


def _is_private_option(parameter: Parameter) -> bool:
    # `__x` is the old spelling of positional-only, and no more private than any other.
    name = parameter.name
    return name.startswith("_") and not name.startswith("__") and parameter.default is not None


class Matching:
    """Parameters are matched by name where callers use it, and otherwise by position."""

    def __init__(self, old: Signature, new: Signature) -> None:
        self._old = {p.name: p for p in old.parameters if not p.is_variadic}
        self._free = {p.name: p for p in new.parameters if not p.is_variadic}
        self.pairs: dict[str, Parameter] = {}  # By the old name.
        nameless = [p for p in self._old.values() if not p.takes_keyword]
        # The names of positional-only parameters are evidence only where all of them survive.
        names_survive = all(p.name in self._free for p in nameless)
        for parameter in self._old.values():
            if parameter.name in self._free and (parameter.takes_keyword or names_survive):
                self._match(parameter, parameter.name)
        self._match_by_position(old, new)
        self._match_lone_keyword()
        self.added = list(self._free.values())

    def _match(self, old: Parameter, new_name: str) -> None:
        self.pairs[old.name] = self._free.pop(new_name)

    def _match_by_position(self, old: Signature, new: Signature) -> None:
        places = positional_parameters(new)
        rest = new.variadic(ParameterKind.VAR_POSITIONAL)
        for index, parameter in enumerate(positional_parameters(old)):
            if parameter.name in self.pairs:
                continue
            if index < len(places) and places[index].name in self._free:
                if not parameter.takes_keyword or _looks_renamed(parameter, places[index]):
                    self._match(parameter, places[index].name)
            elif index >= len(places) and rest and not parameter.takes_keyword:
                self.pairs[parameter.name] = parameter  # `*args` takes it just as well.

    def _match_lone_keyword(self) -> None:
        lost = [p for p in self._old.values() if p.name not in self.pairs]
        if len(lost) == len(self._free) == 1:
            [old], [new] = lost, self._free.values()
            alike = (old.kind, old.default) == (new.kind, new.default)
            if alike and not old.takes_position and old.default not in _COMMON_DEFAULTS:
                self._match(old, new.name)


def _looks_renamed(old: Parameter, new: Parameter) -> bool:
    """A parameter in the same place but with another default is more likely a replacement."""
    return old.is_required or old.default == new.default
