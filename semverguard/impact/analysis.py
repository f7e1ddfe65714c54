"""From two APIs and a client's files to what becomes of each use."""

from collections.abc import Sequence

from semverguard.compare.outcomes import Status
from semverguard.impact.access import Access
from semverguard.impact.expressions import Expressions
from semverguard.impact.frames import Frame
from semverguard.impact.library import ReleaseNames
from semverguard.impact.report import Outcome, Unread
from semverguard.impact.sources import Modules, Source
from semverguard.impact.statements import walk_body
from semverguard.impact.world import World
from semverguard.source.depth import recursion_limit

# Enough for the deepest expression that Python parses, and for chains of a thousand imports.
_RECURSION_LIMIT = 20_000


def analyse(
    old: ReleaseNames, new: ReleaseNames, files: Sequence[Source | Unread], top: str
) -> Outcome:
    """`top` is the absolute path of the folder that the files were found in."""
    sources = [file for file in files if isinstance(file, Source)]
    world = World(old, new, Modules(sources, top), _walk_module)
    with recursion_limit(_RECURSION_LIMIT):
        world.walk(sources)  # The first walk learns what is set in one place and read in another.
        world.walk(sources)
    unread = [*(file for file in files if isinstance(file, Unread)), *world.unread.values()]
    ledger = world.ledger
    return Outcome(
        files_checked=len(files) - len(unread),
        uses_checked=ledger.checked,
        breaks=ledger.uses(Status.BREAK),
        doubts=ledger.uses(Status.DOUBT),
        guarded=ledger.uses(Status.GUARDED),
        unresolved=ledger.uses(Status.UNRESOLVED),
        unread=tuple(sorted(unread, key=lambda file: file.path)),
    )


def _walk_module(world: World, source: Source, frame: Frame) -> None:
    walk_body(Expressions(Access(world, source), frame), source.tree.body)
