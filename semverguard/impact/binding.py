"""One call of the client's, bound to the old signature and to the new."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from semverguard.compare.calls import Call, bind, positional_parameters
from semverguard.compare.matching import Matching
from semverguard.compare.signatures import is_bare
from semverguard.compare.successors import are_similar
from semverguard.compare.values import Verdict, compare_values
from semverguard.impact.ledger import Issue, Status, unresolved
from semverguard.model.api import Parameter, ParameterKind, Signature

NOT_FOR_OLD = "the call does not suit the old signature"
_REST, _OPTIONS = ParameterKind.VAR_POSITIONAL, ParameterKind.VAR_KEYWORD


class Arguments(NamedTuple):
    positional: int = 0  # Those before any `*`.
    keywords: tuple[str, ...] = ()
    unpacks_positions: bool = False
    unpacks_keywords: bool = False

    def may_hold(self, parameter: Parameter) -> bool:
        """Whether `*` or `**` may supply it."""
        by_position = self.unpacks_positions and parameter.takes_position
        return by_position or (self.unpacks_keywords and parameter.takes_keyword)


def landings(signature: Signature, arguments: Arguments) -> dict[int | str, Parameter] | None:
    """Where each visible argument lands, or None if the call is certain to raise TypeError."""
    lenient = tuple(
        replace(p, default="...") if p.is_required and arguments.may_hold(p) else p
        for p in signature.parameters
    )
    return bind(Signature(lenient), Call(("_",) * arguments.positional, arguments.keywords))


def takes_keyword(signature: Signature, name: str) -> bool:
    return landings(signature, Arguments(0, (name,), True, True)) is not None


class Rebinding:
    """A call that suited the old signature. `shims` are the new function's."""

    def __init__(
        self,
        symbol: str,
        old: Signature,
        new: Signature,
        shims: tuple[str, ...],
        arguments: Arguments,
    ) -> None:
        self._symbol, self._old, self._new = symbol, old, new
        self._shims, self._arguments = shims, arguments
        self._pairs = Matching(old, new).pairs
        self._places = positional_parameters(new)
        self._by_keyword = {p.name: p for p in new.parameters if p.takes_keyword}
        self._raises = TypeError if landings(new, arguments) is None else None

    def issues(self) -> list[Issue]:
        before = landings(self._old, self._arguments)
        if before is None:
            return [unresolved(self._symbol, NOT_FOR_OLD)]
        by_position = [self._position(i, p) for i, p in before.items() if isinstance(i, int)]
        by_keyword = [self._keyword(k, p) for k, p in before.items() if isinstance(k, str)]
        # Once one argument has shifted, those after it have too.
        shifts = sorted(filter(None, by_position), key=lambda i: i.status is not Status.BREAK)
        issues = [*shifts[:1], *filter(None, by_keyword)]
        if not any(issue.status is Status.BREAK for issue in issues):
            issues += self._unfilled()
        breaks = [issue for issue in issues if issue.status is Status.BREAK]
        return breaks or [*issues, *self._defaults(before), *self._unpacked(before)]

    def _position(self, index: int, old: Parameter) -> Issue | None:
        new = self._places[index] if index < len(self._places) else self._new.variadic(_REST)
        argument, heir = f"argument {index + 1}", self._pairs.get(old.name)
        cure = f"{heir.name}=" if heir and heir.takes_keyword else None
        if old.is_variadic:
            return self._surplus(argument, old, new)
        if new and heir is new:
            message = f"{argument} was {old.name}, and is now {new.name}"
            is_same = _is_same(old, new)
            return None if is_same else self._doubt("parameter-renamed", old.name, message)
        if new and new.is_variadic and heir and heir not in self._new.parameters:
            return None  # It had no name for callers, and `*args` takes it just as well.
        if new is None and "*" in self._shims:
            return None
        if new and new.is_variadic and heir is None:
            message = f"{argument}, {old.name}, now goes into *{new.name}"
            return self._doubt("parameter-absorbed", old.name, message)
        if heir is None:
            lands = f", and {argument} now lands in {new.name}" if new else ""
            if not new and self._new.variadic(_OPTIONS) and old.takes_keyword:
                message = f"{old.name} went into **kwargs, so it cannot be passed by position"
                return self._break("parameter-absorbed", old.name, message, f"{old.name}=")
            return self._break(
                "parameter-removed", old.name, f"parameter {old.name} removed{lands}"
            )
        if not heir.takes_position:
            message = f"{old.name} is now keyword-only"
            return self._break("parameter-kind-narrowed", old.name, message, cure)
        if new is None:
            message = f"{old.name} is no longer {argument}"
        else:
            message = f"{argument} was {old.name}, and now lands in {new.name}"
        return self._break("parameter-moved", old.name, message, cure)

    def _surplus(self, argument: str, old: Parameter, new: Parameter | None) -> Issue | None:
        name = f"*{old.name}"
        if new is None:
            return self._break("variadic-removed", name, f"no longer takes an {argument}")
        is_nameless = not new.takes_keyword or new.name.startswith("_")
        if is_nameless or not self._new.variadic(_REST) or is_bare(self._old):
            return None  # It only spells out what `*args` took, or was passed on to.
        # So may a required parameter, as in `(*items)` to `(first, *items)`.
        verdict = self._doubt if new.is_required else self._break
        return verdict("parameter-moved", name, f"{argument} now lands in {new.name}")

    def _keyword(self, name: str, old: Parameter) -> Issue | None:
        if name in self._by_keyword or name in self._shims:
            return None
        heir = None if old.is_variadic else self._pairs.get(name)
        if heir and heir.takes_keyword and not _is_same(old, heir):
            issue = self._break("parameter-renamed", name, f"{name} replaced by {heir.name}")
        elif heir and heir.takes_keyword:
            message = f"{name} renamed to {heir.name}"
            issue = self._break("parameter-renamed", name, message, f"{heir.name}=")
        elif heir:
            issue = self._break("parameter-kind-narrowed", name, f"{name} is now positional-only")
        elif old.is_variadic:
            issue = self._break("variadic-removed", name, f"no longer takes the keyword {name}")
        else:
            issue = self._break("parameter-removed", name, f"parameter {name} removed")
        if not self._new.variadic(_OPTIONS) or (heir and heir.is_required):
            return issue
        if old.is_variadic:
            return None
        message = f"{name} now goes into **kwargs, which may refuse or ignore it"
        return self._doubt("parameter-absorbed", name, message)._replace(
            replacement=issue.replacement
        )

    def _unfilled(self) -> Iterator[Issue]:
        arguments = self._arguments
        if any(name in self._shims for name in arguments.keywords):
            return  # The decorator passes it on under another name.
        if "*" in self._shims and arguments.positional > len(self._places):
            return
        placed = {parameter.name for parameter in self._places[: arguments.positional]}
        heirs = {parameter.name for parameter in self._pairs.values()}
        for parameter in self._new.parameters:
            name = parameter.name
            is_named = parameter.takes_keyword and name in arguments.keywords
            if is_named and name in placed:
                yield self._break("parameter-moved", name, f"{name} is now given twice")
            elif is_named or name in placed or arguments.may_hold(parameter):
                continue
            elif parameter.is_required and name in heirs:
                yield self._break("parameter-made-required", name, f"{name} is now required")
            elif parameter.is_required:
                message = f"required parameter {name} added"
                yield self._break("parameter-added-required", name, message)

    def _defaults(self, before: dict[int | str, Parameter]) -> Iterator[Issue]:
        passed = {parameter.name for parameter in before.values()}
        for old in self._old.parameters:
            new = self._pairs.get(old.name)
            if old.name in passed or not (old.default and new and new.default):
                continue
            if compare_values(old.default, new.default) is Verdict.DIFFERENT:
                message = f"default of {old.name} changed from {old.default} to {new.default}"
                cure = f"{new.name}={old.default}" if new.takes_keyword else None
                yield self._doubt("default-changed", old.name, message)._replace(replacement=cure)

    def _unpacked(self, before: dict[int | str, Parameter]) -> Iterator[Issue]:
        """A change among the parameters that `*` or `**` may hold cannot be judged."""
        arguments, passed = self._arguments, {parameter.name for parameter in before.values()}
        names = [[p.name for p in positional_parameters(s)] for s in (self._old, self._new)]
        shifted = arguments.unpacks_positions and names[1][: len(names[0])] != names[0]
        lost = arguments.unpacks_keywords and any(
            p.takes_keyword and p.name not in passed and p.name not in self._by_keyword
            for p in self._old.parameters
        )
        required = {self._pairs.get(p.name) for p in self._old.parameters if p.is_required}
        needed = any(
            p.is_required and p not in required and arguments.may_hold(p)
            for p in self._new.parameters
        )
        if shifted or lost or needed:
            yield unresolved(self._symbol, "the signature changed, and the call unpacks arguments")

    def _break(self, rule: str, parameter: str, message: str, cure: str | None = None) -> Issue:
        return Issue(Status.BREAK, rule, self._symbol, message, self._raises, parameter, cure)

    def _doubt(self, rule: str, parameter: str, message: str) -> Issue:
        return Issue(Status.DOUBT, rule, self._symbol, message, None, parameter)


def _is_same(old: Parameter, new: Parameter) -> bool:
    """Two options in one place may have nothing else in common."""
    return old.is_required or not old.takes_keyword or are_similar(old.name, new.name)
