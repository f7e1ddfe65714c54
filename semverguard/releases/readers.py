"""The readers of one run, and the comparison of what they yield."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from semverguard.model.api import Api, Scope
from semverguard.model.facts import Comparison
from semverguard.model.stdlib import is_stdlib
from semverguard.source import libraries, standard_classes

if TYPE_CHECKING:
    from semverguard.goldens.reader import GoldenReader
    from semverguard.live.process import Answer
    from semverguard.settle.answers import Settler
    from semverguard.source.importable import Source
    from semverguard.source.reader import SourceReader

Progress = Callable[[int, int], None]


class Readers:
    """The two readers, made on first use. They remember each blob that they have read."""

    def __init__(self, cache: bool = True, progress: Progress | None = None) -> None:
        self.has_cache = cache
        self.progress = progress
        self.imported: dict[Hashable, dict[str, Answer]] = {}  # For each side, under --confirm.

    @cached_property
    def goldens(self) -> "GoldenReader":
        from semverguard.goldens.reader import GoldenReader

        return GoldenReader()

    @cached_property
    def source(self) -> "SourceReader":
        from semverguard.source.reader import SourceReader
        from semverguard.trees.cache import Cache

        return SourceReader(Cache() if self.has_cache else None, self.progress)

    def compare(
        self, old: Api, new: Api, settlers: "Sequence[Settler] | None" = None
    ) -> Comparison:
        """Compare two APIs, settle the doubts, and group what is left by cause."""
        from semverguard.compare.apis import compare
        from semverguard.settle.answers import settle

        found = compare(old, new, self.look_up)
        settlers = settlers or self.settlers(old, new)
        changes, wholes = settle(found.changes, settlers), settle(found.of_distribution, settlers)
        return found._replace(changes=changes, of_distribution=wholes).grouped()

    def settlers(
        self, old: Api, new: Api, sources: "Sequence[Source]" = (), packages: Sequence[Path] = ()
    ) -> "list[Settler]":
        """Those that only read. `packages` are the folders of an environment."""
        from semverguard.settle.dependencies import Dependencies
        from semverguard.settle.extras import Extras
        from semverguard.settle.hook_calls import HookCalls
        from semverguard.settle.installed import Installed

        settlers: list[Settler] = [Dependencies(old, new, partial(self.look_up, packages=packages))]
        settlers += Extras(sources), Installed(packages)
        if len(sources) == 2:
            from semverguard.settle.defaults import Defaults
            from semverguard.settle.edits import Edits

            settlers += Edits(*sources), Defaults(*sources)
        return [*settlers, HookCalls(sources)]

    def look_up(self, name: str, packages: Sequence[Path] = ()) -> Scope | None:
        if standard_classes.is_listed(name):
            return standard_classes.listed(name)
        is_standard = is_stdlib(name) or is_stdlib(f"{name}.")
        if not (packages or is_standard or libraries.may_describe(name)):
            return None  # There is nowhere to read it.
        return self.source.foreign.look_up(name, tuple(packages))
