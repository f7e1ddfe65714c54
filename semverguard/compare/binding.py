"""One call, bound to the old signature and to the new."""

from collections.abc import Iterator

from semverguard.compare.calls import bind, positional_parameters
from semverguard.compare.matching import Matching
from semverguard.compare.outcomes import Outcome, Status, unresolved
from semverguard.compare.signatures import is_bare
from semverguard.compare.successors import are_similar
from semverguard.compare.values import Verdict, compare_values
from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.phrases import Phrase, Said
from semverguard.model.rules import Rule
from semverguard.model.uses import Call

_REST, _OPTIONS = ParameterKind.VAR_POSITIONAL, ParameterKind.VAR_KEYWORD


def takes_keyword(signature: Signature, name: str) -> bool:
    return bind(signature, Call((), (name,), True, True)) is not None


class Rebinding:
    """A call that suited the old signature. `shims` are the new function's."""

    def __init__(
        self,
        old: Signature,
        new: Signature,
        shims: tuple[str, ...],
        call: Call,
    ) -> None:
        self._old, self._new = old, new
        self._shims, self._call = set(shims), call
        self._pairs = Matching(old, new).pairs
        self._places = positional_parameters(new)
        self._by_keyword = {p.name: p for p in new.parameters if p.takes_keyword}
        self._rest, self._options = new.variadic(_REST), new.variadic(_OPTIONS)
        self._kept = set(new.parameters)
        self._was_bare = is_bare(old)
        self._raises = TypeError if bind(new, call) is None else None

    def outcomes(self) -> list[Outcome]:
        before = bind(self._old, self._call)
        if before is None:
            return [unresolved(Phrase.NOT_FOR_OLD())]
        by_position = [self._position(i, p) for i, p in before.items() if isinstance(i, int)]
        by_keyword = [self._keyword(k, p) for k, p in before.items() if isinstance(k, str)]
        # Once one argument has shifted, those after it have too.
        shifts = sorted(filter(None, by_position), key=lambda i: i.status is not Status.BREAK)
        outcomes = [*shifts[:1], *filter(None, by_keyword)]
        if not any(outcome.status is Status.BREAK for outcome in outcomes):
            outcomes += self._unfilled()
        breaks = [outcome for outcome in outcomes if outcome.status is Status.BREAK]
        return breaks or [*outcomes, *self._defaults(before), *self._unpacked(before)]

    def _position(self, index: int, old: Parameter) -> Outcome | None:
        new = self._places[index] if index < len(self._places) else self._rest
        place, heir = index + 1, self._pairs.get(old.name)
        cure = f"{heir.name}=" if heir and heir.takes_keyword else None
        if old.is_variadic:
            return self._surplus(place, old, new)
        if new and heir is new:
            said = Phrase.ARGUMENT_RENAMED(place=place, name=old.name, new=new.name)
            is_same = _is_same(old, new)
            return None if is_same else self._doubt(Rule.PARAMETER_RENAMED, old.name, said)
        if new and new.is_variadic and heir and heir not in self._kept:
            return None  # It had no name for callers, and `*args` takes it just as well.
        if new is None and "*" in self._shims:
            return None
        if new and new.is_variadic and heir is None:
            said = Phrase.ARGUMENT_ABSORBED(place=place, name=old.name, new=f"*{new.name}")
            return self._doubt(Rule.PARAMETER_ABSORBED, old.name, said)
        if heir is None:
            if not new and self._options and old.takes_keyword:
                said = Phrase.POSITION_ABSORBED(name=old.name)
                return self._break(Rule.PARAMETER_ABSORBED, old.name, said, f"{old.name}=")
            said = Phrase.PARAMETER_REMOVED(name=old.name)
            if new:
                said = Phrase.REMOVED_AND_LANDS(name=old.name, place=place, new=new.name)
            return self._break(Rule.PARAMETER_REMOVED, old.name, said)
        if not heir.takes_position:
            said = Phrase.KEYWORD_ONLY(name=old.name)
            return self._break(Rule.PARAMETER_KIND_NARROWED, old.name, said, cure)
        if new is None:
            said = Phrase.ARGUMENT_LOST(name=old.name, place=place)
        else:
            said = Phrase.ARGUMENT_SHIFTED(place=place, name=old.name, new=new.name)
        return self._break(Rule.PARAMETER_MOVED, old.name, said, cure)

    def _surplus(self, place: int, old: Parameter, new: Parameter | None) -> Outcome | None:
        name = f"*{old.name}"
        if new is None:
            return self._break(Rule.VARIADIC_REMOVED, name, Phrase.ARGUMENT_REFUSED(place=place))
        is_nameless = not new.takes_keyword or new.name.startswith("_")
        if is_nameless or not self._rest or self._was_bare:
            return None  # It only spells out what `*args` took, or was passed on to.
        # So may a required parameter, as in `(*items)` to `(first, *items)`.
        verdict = self._doubt if new.is_required else self._break
        return verdict(Rule.PARAMETER_MOVED, name, Phrase.ARGUMENT_LANDS(place=place, new=new.name))

    def _keyword(self, name: str, old: Parameter) -> Outcome | None:
        if name in self._by_keyword or name in self._shims:
            return None
        heir = None if old.is_variadic else self._pairs.get(name)
        if heir and heir.takes_keyword and not _is_same(old, heir):
            outcome = self._break(
                Rule.PARAMETER_RENAMED, name, Phrase.REPLACED(name=name, new=heir.name)
            )
        elif heir and heir.takes_keyword:
            said = Phrase.RENAMED(name=name, new=heir.name)
            outcome = self._break(Rule.PARAMETER_RENAMED, name, said, f"{heir.name}=")
        elif heir:
            outcome = self._break(
                Rule.PARAMETER_KIND_NARROWED, name, Phrase.POSITIONAL_ONLY(name=name)
            )
        elif old.is_variadic:
            outcome = self._break(Rule.VARIADIC_REMOVED, name, Phrase.KEYWORD_REFUSED(name=name))
        else:
            outcome = self._break(Rule.PARAMETER_REMOVED, name, Phrase.PARAMETER_REMOVED(name=name))
        if not self._options or (heir and heir.is_required):
            return outcome
        if old.is_variadic:
            return None
        said = Phrase.KEYWORD_ABSORBED(name=name)
        return self._doubt(Rule.PARAMETER_ABSORBED, name, said)._replace(
            replacement=outcome.replacement
        )

    def _unfilled(self) -> Iterator[Outcome]:
        call = self._call
        if any(name in self._shims for name in call.keywords):
            return  # The decorator passes it on under another name.
        if "*" in self._shims and len(call.positional) > len(self._places):
            return
        placed = {parameter.name for parameter in self._places[: len(call.positional)]}
        named = set(call.keywords)
        heirs = {parameter.name for parameter in self._pairs.values()}
        for parameter in self._new.parameters:
            name = parameter.name
            is_named = parameter.takes_keyword and name in named
            if is_named and name in placed:
                yield self._break(Rule.PARAMETER_MOVED, name, Phrase.GIVEN_TWICE(name=name))
            elif is_named or name in placed or call.may_hold(parameter):
                continue
            elif parameter.is_required and name in heirs:
                yield self._break(Rule.PARAMETER_MADE_REQUIRED, name, Phrase.REQUIRED(name=name))
            elif parameter.is_required:
                said = Phrase.REQUIRED_ADDED(name=name)
                yield self._break(Rule.PARAMETER_ADDED_REQUIRED, name, said)

    def _defaults(self, before: dict[int | str, Parameter]) -> Iterator[Outcome]:
        passed = {parameter.name for parameter in before.values()}
        for old in self._old.parameters:
            new = self._pairs.get(old.name)
            if old.name in passed or not (old.default and new and new.default):
                continue
            if compare_values(old.default, new.default) is Verdict.DIFFERENT:
                said = Phrase.DEFAULT_CHANGED(name=old.name, old=old.default, new=new.default)
                cure = f"{new.name}={old.default}" if new.takes_keyword else None
                yield self._doubt(Rule.DEFAULT_CHANGED, old.name, said)._replace(replacement=cure)

    def _unpacked(self, before: dict[int | str, Parameter]) -> Iterator[Outcome]:
        """A change among the parameters that `*` or `**` may hold cannot be judged."""
        call, passed = self._call, {parameter.name for parameter in before.values()}
        names = [[p.name for p in positional_parameters(s)] for s in (self._old, self._new)]
        shifted = call.unpacks_positions and names[1][: len(names[0])] != names[0]
        lost = call.unpacks_keywords and any(
            p.takes_keyword and p.name not in passed and p.name not in self._by_keyword
            for p in self._old.parameters
        )
        required = {self._pairs.get(p.name) for p in self._old.parameters if p.is_required}
        needed = any(
            p.is_required and p not in required and call.may_hold(p) for p in self._new.parameters
        )
        if shifted or lost or needed:
            yield unresolved(Phrase.UNPACKS())

    def _break(self, rule: Rule, parameter: str, said: Said, cure: str | None = None) -> Outcome:
        return Outcome(Status.BREAK, rule, said, self._raises, parameter, cure)

    def _doubt(self, rule: Rule, parameter: str, said: Said) -> Outcome:
        return Outcome(Status.DOUBT, rule, said, None, parameter)


def _is_same(old: Parameter, new: Parameter) -> bool:
    """Two options in one place may have nothing else in common."""
    return old.is_required or not old.takes_keyword or are_similar(old.name, new.name)
