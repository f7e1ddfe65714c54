"""Settling whether a package is still installed, from the metadata in an environment."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from semverguard.model.doubts import Doubt, MayBeInstalled
from semverguard.settle.answers import Answer, Question

if TYPE_CHECKING:
    from semverguard.model.requirements import Machine


class Installed:
    """What the environment happens to hold proves nothing. What its distributions require does."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = list(map(str, folders))
        self._answers: dict[MayBeInstalled, Answer | Doubt] = {}
        self._paths = cache(self._paths_of)

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt:
        if not isinstance(doubt, MayBeInstalled):
            return doubt
        if doubt not in self._answers:
            self._answers[doubt] = self._answer(doubt)
        return self._answers[doubt]

    def _answer(self, doubt: MayBeInstalled) -> Answer | Doubt:
        from semverguard.model.requirements import Machine

        dropped = doubt.dropped
        machine = Machine(dropped.python, dropped.platform)
        has_it = self._bring(dropped.others, doubt.module, machine)
        had_it = dropped.is_its_package or self._bring(
            (dropped.requirement,), doubt.module, machine
        )
        if has_it or had_it is False:
            return Answer.HOLDS
        return Answer.BREAKS if had_it and has_it is False else doubt

    def _bring(self, texts: tuple[str, ...], module: str, machine: "Machine") -> bool | None:
        """Whether these requirements, or theirs, have the module. None: one is not installed."""
        paths, is_complete = self._paths(texts, machine)
        stem = module.replace(".", "/")
        if any(path.startswith((f"{stem}/", f"{stem}.")) for path in paths):
            return True
        return False if is_complete else None

    def _paths_of(self, texts: tuple[str, ...], machine: "Machine") -> tuple[list[str], bool]:
        """The files that these requirements and theirs bring, and whether all are installed."""
        from importlib.metadata import distributions

        from semverguard.model.requirements import by_name

        pending = [(text, "") for text in texts]
        seen: set[tuple[str, str]] = set()
        paths: list[str] = []
        is_complete = True
        for text, extra in pending:
            for name, [line] in by_name([text]).items():
                wanted = {(name, each) for each in ("", *line.extras)} - seen
                if not (wanted and machine.installs(line, extra)):
                    continue
                seen |= wanted
                found = next(iter(distributions(name=name, path=self._folders)), None)
                if found and (record := found.read_text("RECORD")):
                    paths += record.splitlines()
                    pending += (
                        (inner, each) for _, each in wanted for inner in found.requires or ()
                    )
                else:
                    is_complete = False
        return paths, is_complete
