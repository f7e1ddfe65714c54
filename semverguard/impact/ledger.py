"""Keeping what each use came to, in the light of the guards around it."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from semverguard.compare.outcomes import Status
from semverguard.impact.report import Use
from semverguard.impact.sources import Source
from semverguard.impact.values import OTHER, VAGUE, Probe, Value
from semverguard.model.rules import Rule


class Issue(NamedTuple):
    """What is the matter with a use, wherever it stands."""

    status: Status
    rule: Rule | None
    symbol: str
    message: str
    raises: type[Exception] | None = None  # None: it goes wrong in silence.
    parameter: str | None = None
    replacement: str | None = None
    deprecation: str | None = None

    def suffixed(self, suffix: str, status: Status = Status.BREAK) -> "Issue":
        return self._replace(status=status, message=self.message + suffix)


def unresolved(symbol: str, why: str) -> Issue:
    return Issue(Status.UNRESOLVED, None, symbol, why)


@dataclass
class Catch:
    """A `try` or `with` that swallows some exceptions, and what happened inside it."""

    caught: tuple[type[BaseException], ...]
    has_failed: bool = False


class Guard(NamedTuple):
    catches: tuple[Catch, ...] = ()
    is_avoided: bool = False  # The new release may never come here.
    is_for_typing: bool = False
    handled: tuple[str, ...] = ()  # The exceptions that handlers name, whatever they then do.

    @property
    def may_be_unreached(self) -> bool:
        return self.is_avoided or any(catch.has_failed for catch in self.catches)


class Ledger:
    def __init__(self) -> None:
        self.guard = Guard()
        self.checked = 0
        self.uncertain = 0  # Names that only the new release, or neither, is known to have.
        self._uses: dict[Status, dict[Use, None]] = {status: {} for status in Status}

    def uses(self, status: Status) -> tuple[Use, ...]:
        return tuple(sorted(self._uses[status], key=lambda use: (use.path, use.line, use.column)))

    @contextmanager
    def under(self, guard: Guard) -> Iterator[None]:
        outer, self.guard = self.guard, guard
        try:
            yield
        finally:
            self.guard = outer

    @contextmanager
    def muted(self) -> Iterator[None]:
        """For a second look at an expression that was judged already."""
        kept = self.checked, self.uncertain, self._uses
        self._uses = {status: {} for status in Status}
        try:
            yield
        finally:
            self.checked, self.uncertain, self._uses = kept

    def record(self, issue: Issue, source: Source, node: ast.AST) -> Value:
        """Returns what stands for the result of a use that failed."""
        status, message = self._status(issue), issue.message
        if status is Status.DOUBT and issue.status is Status.BREAK:
            message += ", which only a type checker meets here"
        line, column, code = source.locate(node)
        details = issue.parameter, message, issue.replacement, issue.deprecation or None
        use = Use(
            source.path, line, column, code, issue.rule and issue.rule.value, issue.symbol, *details
        )
        self._uses[status][use] = None
        if status is Status.GUARDED:
            return Probe()
        return VAGUE if issue.rule == Rule.UNVERIFIABLE else OTHER

    def _status(self, issue: Issue) -> Status:
        guard = self.guard
        if issue.status is Status.UNRESOLVED:
            return issue.status
        if guard.may_be_unreached:
            return Status.GUARDED
        for catch in reversed(guard.catches):
            if issue.raises and issubclass(issue.raises, catch.caught):
                catch.has_failed = issue.status is Status.BREAK
                return Status.GUARDED
        return Status.DOUBT if guard.is_for_typing else issue.status
