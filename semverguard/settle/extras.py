"""Settling whether an extra that came or went is one that users install."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from semverguard.model.doubts import Doubt, MayBeForDevelopers
from semverguard.model.rules import Rule
from semverguard.settle.answers import Answer, Question

if TYPE_CHECKING:
    from semverguard.source.importable import Source
    from semverguard.source.install.extras import ExtrasInUse


class Extras:
    def __init__(self, sources: "Sequence[Source]") -> None:
        self._sources = sources

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt:
        if not isinstance(doubt, MayBeForDevelopers):
            return doubt
        is_gone = question.fact.rule is Rule.EXTRA_REMOVED
        if len(self._sources) < 2:  # Goldens hold no evidence. To list a new extra does no harm.
            return doubt if is_gone else Answer.BREAKS
        side = self._in_use[0 if is_gone else 1]
        return Answer.BREAKS if side.is_for_users(doubt.extra) else Answer.HOLDS

    @cached_property
    def _in_use(self) -> "list[ExtrasInUse]":
        from semverguard.source.install.extras import ExtrasInUse

        return [ExtrasInUse(source, self._sources[-1]) for source in self._sources]
