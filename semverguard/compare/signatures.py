"""Two signatures, judged by how the old one's calls bind to the new one."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.compare.annotations import annotation_facts, is_narrower
from semverguard.compare.calls import (
    call_by_keyword,
    call_with_surplus,
    positional_parameters,
    shortest_call,
)
from semverguard.compare.matching import Matching, as_callers_see
from semverguard.compare.successors import are_similar
from semverguard.compare.values import Verdict, compare_values
from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.facts import Fact
from semverguard.model.uses import Witness

HIDDEN = Fact("signature-hidden", "signature can no longer be seen, so it was not compared")
REVEALED = Fact("signature-revealed", "signature could not be seen before, so it was not compared")
_STARS = (ParameterKind.VAR_POSITIONAL, ParameterKind.VAR_KEYWORD)


def signature_facts(
    old: Signature | None,
    new: Signature | None,
    *,
    by_position: bool = False,
    old_shims: tuple[str, ...] = (),
    new_shims: tuple[str, ...] = (),
) -> list[Fact]:
    """`by_position` is for operator methods, whose parameters nobody names."""
    if old == new and old_shims == new_shims:
        return []
    facts = _visibility_facts(old, new)
    if not facts and old and new:
        pair = _Pair(as_callers_see(old, by_position), as_callers_see(new, by_position), new_shims)
        facts = [*pair.facts(), *pair.lapsed_shims(old_shims)]
    before, after = spelled(old), spelled(new)
    return [replace(fact, before=before, after=after) for fact in facts]


def spelled(signature: Signature | None) -> str | None:
    return None if signature is None else str(signature)


def is_bare(signature: Signature) -> bool:
    """Whether it is just `*args, **kwargs`: a wrapper's, which tells nothing."""
    return tuple(parameter.kind for parameter in signature.parameters) == _STARS


def is_telling(signature: Signature | None) -> bool:
    return signature is not None and not is_bare(signature)


def _visibility_facts(old: Signature | None, new: Signature | None) -> list[Fact]:
    old_known, new_known = is_telling(old), is_telling(new)
    if new_known and not old_known:
        return [REVEALED]
    if old and old_known and not new_known:
        gained_other_star = new and [p.is_variadic for p in old.parameters] == [True]
        if not gained_other_star:
            return [HIDDEN]
    return []


class _Pair:
    def __init__(self, old: Signature, new: Signature, shims: tuple[str, ...]) -> None:
        self.old, self.new, self.shims = old, new, shims
        self.matching = Matching(old, new)

    def facts(self) -> Iterator[Fact]:
        for parameter in self.old.parameters:
            if counterpart := self.matching.pairs.get(parameter.name):
                yield from self._name_and_kind(parameter, counterpart)
                yield from self._default(parameter, counterpart)
                yield from self._annotation(parameter, counterpart)
            elif not parameter.is_variadic:
                yield self._lost(parameter)
        yield from self._moves()
        yield from self._additions()
        yield from self._variadics()
        old, new = self.old.returns, self.new.returns
        # Nobody uses the result of a function that returned None.
        wider = old != "None" and is_narrower(new, old)
        yield from annotation_facts(old, new, "return type", wider)

    def lapsed_shims(self, old_shims: tuple[str, ...]) -> Iterator[Fact]:
        names = {parameter.name for parameter in (*self.old.parameters, *self.new.parameters)}
        if not self.new.variadic(ParameterKind.VAR_KEYWORD):
            for name in sorted(set(old_shims) - set(self.shims) - names - {"*"}):
                message = f"deprecated keyword {name} removed"
                yield Fact("parameter-removed", message, name, witness=self._by_keyword(name))

    def _lost(self, old: Parameter) -> Fact:
        name = old.name
        if name in self.shims:
            return Fact("deprecated", f"parameter {name} deprecated", name)
        witness = self._by_keyword(name) if old.takes_keyword else self._by_position(old)
        if old.takes_keyword and self.new.variadic(ParameterKind.VAR_KEYWORD):
            if old.takes_position and not self.new.variadic(ParameterKind.VAR_POSITIONAL):
                witness = self._by_position(old)
            return Fact("parameter-absorbed", f"{name} went into **kwargs", name, witness=witness)
        return Fact("parameter-removed", f"parameter {name} removed", name, witness=witness)

    def _name_and_kind(self, old: Parameter, new: Parameter) -> Iterator[Fact]:
        name = old.name
        if old.takes_keyword and name != new.name and (new.takes_keyword or new.name[0] == "_"):
            if name in self.shims:
                yield Fact("deprecated", f"parameter {name} deprecated for {new.name}", name)
            else:
                # Two options in one place may have nothing else in common.
                is_plain = old.is_required or are_similar(name, new.name)
                message = f"{name} {'renamed to' if is_plain else 'replaced by'} {new.name}"
                yield Fact("parameter-renamed", message, name, witness=self._by_keyword(name))
        elif old.takes_keyword and not new.takes_keyword:
            message = f"{name} is now positional-only"
            yield Fact("parameter-kind-narrowed", message, name, witness=self._by_keyword(name))
        elif old.takes_position and not new.takes_position:
            if "*" in self.shims:
                yield Fact("deprecated", f"passing {name} by position is deprecated", name)
            else:
                message = f"{name} is now keyword-only"
                yield Fact("parameter-kind-narrowed", message, name, witness=self._by_position(old))
        elif old.kind is not new.kind:
            way = "keyword" if old.takes_position else "position"
            yield Fact("parameter-kind-widened", f"{new.name} can now be passed by {way}", new.name)

    def _default(self, old: Parameter, new: Parameter) -> Iterator[Fact]:
        name = old.name
        if old.default == new.default:
            return
        witness = shortest_call(self.old).witness()
        if old.default is None:
            yield Fact("parameter-made-optional", f"{name} is now optional", name)
        elif new.default is None:
            yield Fact("parameter-made-required", f"{name} is now required", name, witness=witness)
        else:
            message = f"default of {name} changed from {old.default} to {new.default}"
            verdict = compare_values(old.default, new.default)
            if verdict is Verdict.DIFFERENT:
                yield Fact("default-changed", message, name, witness=witness)
            elif verdict is Verdict.UNKNOWN:
                yield Fact("default-deferred", message, name)

    def _annotation(self, old: Parameter, new: Parameter) -> list[Fact]:
        narrower = is_narrower(old.annotation, new.annotation)
        what = f"type of {old.name}"
        return annotation_facts(old.annotation, new.annotation, what, narrower, old.name)

    def _moves(self) -> Iterator[Fact]:
        """One fact for the whole reordering. A shift that a removal brings is that removal's."""
        pairs = self.matching.pairs
        after = [parameter.name for parameter in positional_parameters(self.new)]
        places = set(after)
        staying = [
            parameter
            for parameter in positional_parameters(self.old)
            if parameter.name in pairs and pairs[parameter.name].name in places
        ]
        stayers = {pairs[parameter.name].name: parameter for parameter in staying}
        old_positions = {p.name: index for index, p in enumerate(positional_parameters(self.old))}
        new_positions = {name: index for index, name in enumerate(after)}
        for parameter, occupant in zip(staying, after, strict=False):
            name = parameter.name
            expected = pairs[name].name
            if occupant == expected or old_positions[name] == new_positions[expected]:
                continue
            if other := stayers.get(occupant):
                swapped = new_positions[expected] == old_positions[other.name]
                move = f"position {old_positions[name] + 1} to {new_positions[expected] + 1}"
                message = (
                    f"{name} and {other.name} changed places"
                    if swapped
                    else f"{name} moved from {move}"
                )
            else:
                message = f"{occupant} was inserted before {name}"
            yield Fact("parameter-moved", message, name, witness=self._by_position(parameter))
            return
        rest = self.old.variadic(ParameterKind.VAR_POSITIONAL)
        if rest and len(after) > len(old_positions):
            message = f"{after[len(old_positions)]} was inserted before *{rest.name}"
            witness = call_with_surplus(self.old).witness()
            yield Fact("parameter-moved", message, f"*{rest.name}", witness=witness)

    def _additions(self) -> Iterator[Fact]:
        for parameter in self.matching.added:
            name = parameter.name
            if parameter.is_required:
                witness = shortest_call(self.old).witness()
                message = f"required parameter {name} added"
                yield Fact("parameter-added-required", message, name, witness=witness)
            elif not name.startswith("_"):
                yield Fact("parameter-added-optional", f"optional parameter {name} added", name)

    def _variadics(self) -> Iterator[Fact]:
        for kind in _STARS:
            old, new = self.old.variadic(kind), self.new.variadic(kind)
            if new and not old:
                yield Fact("variadic-added", f"{kind}{new.name} added", f"{kind}{new.name}")
            elif old and not new:
                surplus = kind is ParameterKind.VAR_POSITIONAL
                witness = call_with_surplus(self.old).witness() if surplus else self._unheard_of()
                name = f"{kind}{old.name}"
                yield Fact("variadic-removed", f"{name} removed", name, witness=witness)

    def _unheard_of(self) -> Witness:
        taken = {parameter.name for parameter in (*self.old.parameters, *self.new.parameters)}
        name = "extra"
        while name in taken:
            name += "_"
        return self._by_keyword(name)

    def _by_keyword(self, name: str) -> Witness:
        return call_by_keyword(self.old, name).witness()

    def _by_position(self, parameter: Parameter) -> Witness:
        return shortest_call(self.old, self.old.parameters.index(parameter) + 1).witness()
