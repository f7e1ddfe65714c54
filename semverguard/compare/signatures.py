"""Two signatures, judged by how the old one's calls bind to the new one."""

from collections.abc import Iterator

from semverguard.compare.annotations import annotation_facts
from semverguard.compare.calls import (
    MAX_SPELLED_PARAMETERS,
    Calls,
    call_with_surplus,
    positional_parameters,
    shortest_call,
)
from semverguard.compare.matching import Matching, as_callers_see
from semverguard.compare.pair import ApiPair
from semverguard.compare.successors import are_similar
from semverguard.compare.values import Verdict, compare_values
from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import Call

HIDDEN = Fact(Rule.SIGNATURE_HIDDEN, Phrase.HIDDEN())
REVEALED = Fact(Rule.SIGNATURE_REVEALED, Phrase.REVEALED())
_STARS = (ParameterKind.VAR_POSITIONAL, ParameterKind.VAR_KEYWORD)


def signature_facts(
    old: Signature | None,
    new: Signature | None,
    pair: ApiPair,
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
        seen = as_callers_see(old, by_position), as_callers_see(new, by_position)
        facts = list(_Pair(*seen, old_shims, new_shims, pair).facts())
    return facts


def spelled(signature: Signature | None) -> str | None:
    return None if signature is None else str(signature)


def excerpts(signature: Signature | None, facts: list[Fact]) -> list[str | None]:
    """How each fact shows the signature: whole or, if it is long, by the parameter concerned."""
    if not facts:
        return []
    if signature is None or len(signature.parameters) <= MAX_SPELLED_PARAMETERS:
        return [spelled(signature)] * len(facts)
    shown = {parameter.name: f"(..., {parameter}, ...)" for parameter in signature.parameters}
    result = f" -> {signature.returns}" if signature.returns else ""
    return [shown.get((fact.parameter or "").lstrip("*"), "(...)") + result for fact in facts]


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
    def __init__(
        self,
        old: Signature,
        new: Signature,
        old_shims: tuple[str, ...],
        shims: tuple[str, ...],
        pair: ApiPair,
    ) -> None:
        self.old, self.new, self.pair = old, new, pair
        self.old_shims, self.shims = set(old_shims), set(shims)
        self.matching = Matching(old, new)
        self.calls = Calls(old)
        self.new_stars = {parameter.kind for parameter in new.parameters if parameter.is_variadic}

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
        yield from annotation_facts(
            self.old.returns, self.new.returns, Phrase.THE_RESULT(), self.pair
        )
        yield from self._lapsed_shims()

    def _lapsed_shims(self) -> Iterator[Fact]:
        names = {parameter.name for parameter in (*self.old.parameters, *self.new.parameters)}
        # A field that goes takes its other spelling with it, which is no second change.
        gone = {_letters(name) for name in names - {each.name for each in self.new.parameters}}
        lapsed = self.old_shims - self.shims - names - {"*"}
        if ParameterKind.VAR_KEYWORD not in self.new_stars:
            for name in sorted(name for name in lapsed if _letters(name) not in gone):
                said = Phrase.SHIM_REMOVED(name=name)
                yield Fact(Rule.PARAMETER_REMOVED, said, name, breaks=self.calls.by_keyword(name))

    def _lost(self, old: Parameter) -> Fact:
        name = old.name
        if name in self.shims:
            return Fact(Rule.DEPRECATED, Phrase.PARAMETER_DEPRECATED(name=name), name)
        witness = self.calls.by_keyword(name) if old.takes_keyword else self.calls.by_position(old)
        if old.takes_keyword and ParameterKind.VAR_KEYWORD in self.new_stars:
            if old.takes_position and ParameterKind.VAR_POSITIONAL not in self.new_stars:
                witness = self.calls.by_position(old)
            return Fact(Rule.PARAMETER_ABSORBED, Phrase.ABSORBED(name=name), name, breaks=witness)
        return Fact(
            Rule.PARAMETER_REMOVED, Phrase.PARAMETER_REMOVED(name=name), name, breaks=witness
        )

    def _name_and_kind(self, old: Parameter, new: Parameter) -> Iterator[Fact]:
        name = old.name
        if name.startswith("__") and old.takes_position and new.takes_position:
            return  # The old spelling of positional-only.
        if old.takes_keyword and name != new.name and (new.takes_keyword or new.name[0] == "_"):
            if name in self.shims:
                yield Fact(Rule.DEPRECATED, Phrase.DEPRECATED_FOR(name=name, new=new.name), name)
            else:
                # Two options in one place may have nothing else in common.
                is_plain = old.is_required or are_similar(name, new.name)
                said = (Phrase.RENAMED if is_plain else Phrase.REPLACED)(name=name, new=new.name)
                yield Fact(Rule.PARAMETER_RENAMED, said, name, breaks=self.calls.by_keyword(name))
        elif old.takes_keyword and not new.takes_keyword and name[0] != "_":
            said = Phrase.POSITIONAL_ONLY(name=name)
            yield Fact(Rule.PARAMETER_KIND_NARROWED, said, name, breaks=self.calls.by_keyword(name))
        elif old.takes_position and not new.takes_position:
            if "*" in self.shims:
                yield Fact(Rule.DEPRECATED, Phrase.POSITION_DEPRECATED(name=name), name)
            else:
                said = Phrase.KEYWORD_ONLY(name=name)
                yield Fact(
                    Rule.PARAMETER_KIND_NARROWED, said, name, breaks=self.calls.by_position(old)
                )
        elif old.kind is not new.kind and (new.name[0] != "_" or not old.takes_position):
            way = "keyword" if old.takes_position else "position"
            yield Fact(
                Rule.PARAMETER_KIND_WIDENED, Phrase.WIDENED(name=new.name, way=way), new.name
            )

    def _default(self, old: Parameter, new: Parameter) -> Iterator[Fact]:
        name = old.name
        if old.default == new.default:
            return
        witness = self.calls.shortest()
        if old.default is None:
            yield Fact(Rule.PARAMETER_MADE_OPTIONAL, Phrase.OPTIONAL(name=name), name)
        elif new.default is None:
            yield Fact(
                Rule.PARAMETER_MADE_REQUIRED, Phrase.REQUIRED(name=name), name, breaks=witness
            )
        else:
            said = Phrase.DEFAULT_CHANGED(name=name, old=old.default, new=new.default)
            verdict = compare_values(old.default, new.default)
            if verdict is Verdict.DIFFERENT:
                yield Fact(Rule.DEFAULT_CHANGED, said, name, breaks=witness)
            elif verdict is Verdict.UNKNOWN:
                yield Fact(Rule.DEFAULT_DEFERRED, said, name)

    def _annotation(self, old: Parameter, new: Parameter) -> list[Fact]:
        what = Phrase.THE_PARAMETER(name=old.name)
        return annotation_facts(old.annotation, new.annotation, what, self.pair, old.name)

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
            if name[0] == occupant[0] == "_":
                continue  # Nobody was promised the places of private fields.
            if other := stayers.get(occupant):
                swapped = new_positions[expected] == old_positions[other.name]
                said = (
                    Phrase.SWAPPED(name=name, other=other.name)
                    if swapped
                    else Phrase.MOVED(
                        name=name, old=old_positions[name] + 1, new=new_positions[expected] + 1
                    )
                )
            else:
                said = Phrase.INSERTED(inserted=occupant, name=name)
            witness = shortest_call(self.old, old_positions[name] + 1)
            yield Fact(Rule.PARAMETER_MOVED, said, name, breaks=witness)
            return
        rest = self.old.variadic(ParameterKind.VAR_POSITIONAL)
        # A required one that takes the first of `*args` is reported as such.
        inserted = positional_parameters(self.new)[len(old_positions) :]
        if (
            rest
            and inserted
            and not (inserted[0].is_required and inserted[0] in self.matching.added)
        ):
            said = Phrase.INSERTED(inserted=after[len(old_positions)], name=f"*{rest.name}")
            witness = call_with_surplus(self.old)
            yield Fact(Rule.PARAMETER_MOVED, said, f"*{rest.name}", breaks=witness)

    def _additions(self) -> Iterator[Fact]:
        for parameter in self.matching.added:
            name = parameter.name
            if parameter.is_required:
                witness = self.calls.shortest()
                said = Phrase.REQUIRED_ADDED(name=name)
                yield Fact(Rule.PARAMETER_ADDED_REQUIRED, said, name, breaks=witness)
            elif not name.startswith("_") and name not in self.old_shims:
                yield Fact(Rule.PARAMETER_ADDED_OPTIONAL, Phrase.OPTIONAL_ADDED(name=name), name)

    def _variadics(self) -> Iterator[Fact]:
        for kind in _STARS:
            old, new = self.old.variadic(kind), self.new.variadic(kind)
            if new and not old:
                name = f"{kind}{new.name}"
                yield Fact(Rule.VARIADIC_ADDED, Phrase.VARIADIC_ADDED(name=name), name)
            elif old and not new:
                surplus = kind is ParameterKind.VAR_POSITIONAL
                witness = call_with_surplus(self.old) if surplus else self._unheard_of()
                name = f"{kind}{old.name}"
                yield Fact(
                    Rule.VARIADIC_REMOVED, Phrase.VARIADIC_REMOVED(name=name), name, breaks=witness
                )

    def _unheard_of(self) -> Call:
        taken = {parameter.name for parameter in (*self.old.parameters, *self.new.parameters)}
        name = "extra"
        while name in taken:
            name += "_"
        return self.calls.by_keyword(name)


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
