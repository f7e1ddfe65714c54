"""What the walks over all of the client's files share."""

import ast
from collections import deque
from collections.abc import Callable, Iterable

from semverguard.impact.frames import Frame, Memory
from semverguard.impact.ledger import Guard, Ledger
from semverguard.impact.library import ReleaseNames
from semverguard.impact.report import Unread
from semverguard.impact.sources import Modules, Source, too_deep
from semverguard.impact.values import ClientClass, Value

Task = Callable[[], object]


class World:
    """Modules are walked as they are imported, and functions once all modules are done."""

    def __init__(
        self,
        old: ReleaseNames,
        new: ReleaseNames,
        modules: Modules,
        walk_module: Callable[["World", Source, Frame], object],
    ) -> None:
        self.old, self.new = old, new
        self.modules = modules
        self.memory = Memory()
        self.ledger = Ledger()
        self.classes: dict[ast.ClassDef, ClientClass] = {}
        self.imported: set[str] = set()  # By any file, other than the client's own modules.
        self.unread: dict[Source, Unread] = {}
        self._walk_module = walk_module
        self._frames: dict[Source, Frame] = {}
        self._earlier_frames: dict[Source, Frame] = {}
        self._deferred: deque[tuple[Source, Guard, Task]] = deque()

    def walk(self, sources: Iterable[Source]) -> None:
        """Walk everything afresh, knowing what the walk before found."""
        self.ledger = Ledger()
        self.memory.start_again()
        self._earlier_frames, self._frames = self._frames, {}
        for source in sources:
            self._frame(source)
        while self._deferred:
            self._run(*self._deferred.popleft())

    def defer(self, source: Source, guard: Guard, task: Task) -> None:
        # A `try` around a definition does not stand around the calls of it.
        self._deferred.append(
            (source, Guard((), guard.may_be_unreached, guard.is_for_typing), task)
        )

    def export(self, source: Source, name: str) -> Value | None:
        # In a cycle of imports the module is half done, and the walk before has the rest.
        frames = self._frame(source), self._earlier_frames.get(source)
        return next(filter(None, (frame.seen_from(name, None) for frame in frames if frame)), None)

    def exports(self, source: Source) -> list[str]:
        """What `import *` takes from a module of the client's."""
        names = [*self._frame(source).names]
        listed = source.listed_names
        return [name for name in names if (name in listed if listed else name[0] != "_")]

    def _frame(self, source: Source) -> Frame:
        if source not in self._frames:
            frame = self._frames[source] = Frame(source.tree, None, self.memory)
            self._run(source, Guard(), lambda: self._walk_module(self, source, frame))
        return self._frames[source]

    def _run(self, source: Source, guard: Guard, task: Task) -> None:
        try:
            with self.ledger.under(guard):
                task()
        except RecursionError:
            self.unread[source] = too_deep(source.path)
