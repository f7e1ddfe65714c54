"""Whether a change is to a name that the docs promise. They are read only once that is asked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from semverguard.model.api import Api
from semverguard.model.facts import Cause
from semverguard.model.rules import OF_SCRIPTS
from semverguard.model.uses import Run
from semverguard.releases.side import Side
from semverguard.trees.working import working_tree

if TYPE_CHECKING:
    from semverguard.project.docs.promises import Promises


class Documentation:
    def __init__(self, sides: Sequence[Side], apis: Sequence[Api]) -> None:
        self._sides, self._apis = sides, apis

    def covers(self, cause: Cause) -> bool | None:
        """None where there are no docs. The old side promises, but the new one offers additions."""
        fact = cause[0].fact.suspected or cause[0].fact
        if fact.rule in OF_SCRIPTS:  # A script's help is its documentation.
            return not (isinstance(fact.breaks, Run) and fact.breaks.is_hidden)
        promises = self.at(-1 if cause[0].fact.rule.section == "Added" else 0)
        return any(map(promises.covers, cause)) if promises else None

    def at(self, index: int) -> "Promises | None":
        return promises_of(self._sides[index], self._apis[index])


def promises_of(side: Side, api: Api) -> "Promises | None":
    if api.source not in side.promises:
        from semverguard.project.docs.pages import has_docs_folder, read_mentions
        from semverguard.project.docs.promises import Promises
        from semverguard.project.docs.sources import Sources
        from semverguard.trees.committed import GitTree

        tree = side.tree
        if tree.prefix and side.is_in_repository and not has_docs_folder(tree):
            repository = side.request.repository  # Projects in folders often share the root's docs.
            top = (
                GitTree(repository, side.commit, side.label)
                if side.commit
                else working_tree(repository)
            )
            tree = top if has_docs_folder(top) else tree
        mentions = read_mentions(tree)
        has_any = mentions.rendered or mentions.dotted or mentions.words
        found = Promises(mentions, api, Sources(side.tree)) if has_any else None
        side.promises[api.source] = found if found and found.pages else None
    return side.promises[api.source]
