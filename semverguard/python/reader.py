"""Reading the API of trees from their Python source."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from semverguard.errors import SemverguardError
from semverguard.model import Api
from semverguard.python.layout import ModuleFiles, find_modules, find_packages
from semverguard.python.problems import problem_message
from semverguard.python.project import Project
from semverguard.python.resolve.exports import test_packages
from semverguard.python.resolve.surface import SurfaceBuilder
from semverguard.python.resolve.targets import Module
from semverguard.python.summaries import Summaries
from semverguard.python.summarise.summary import Summary
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree

# Enough for chains of a thousand imports or base classes.
_RECURSION_LIMIT = 8000


class SourceReader:
    """Summarises each distinct file once, however many trees it is asked to read."""

    def __init__(
        self, cache: Cache | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self._summaries = Summaries(cache, progress)

    def read(self, trees: Sequence[Tree], packages: Sequence[str] = ()) -> list[Api | None]:
        """The API of each tree, or None where it holds no package."""
        sides = [_Side(tree, packages, self._summaries) for tree in trees]
        with _deep_recursion():
            self._summaries.prepare([(side.tree, list(side.likely_files())) for side in sides])
            return [side.api() for side in sides]

    def read_part(
        self, tree: Tree, scopes: Collection[str], packages: Sequence[str] = ()
    ) -> Api | None:
        """Only the modules that hold these dotted names. No file is read until it is needed."""
        with _deep_recursion():
            return _Side(tree, packages, self._summaries).api(scopes)


class _Side:
    def __init__(self, tree: Tree, packages: Sequence[str], summaries: Summaries) -> None:
        self.tree = tree
        self._summaries = summaries
        self._project = Project(tree)
        found = find_packages(self._project)
        named = find_packages(self._project, packages) if packages else None
        offered = {name: path for name, path in found.items() if not name.startswith("_")}
        self._roots = list((offered or found) if named is None else named)
        # The other packages are not checked, but the public ones may take their names from them.
        self._files = find_modules(self._project, found | (named or {}))
        self._tests = test_packages(set(self._files)) - set(self._roots)

    def likely_files(self) -> Iterator[str]:
        """All but tests and other public packages, which are read only if something needs them."""
        for name, files in self._files.items():
            if (self._root_of(name) or name.startswith("_")) and not self._is_in_tests(name):
                yield from filter(None, (files.source, files.stub))

    def api(self, scopes: Collection[str] | None = None) -> Api | None:
        if not self._roots:
            return None
        modules = {name: self._module(name, files) for name, files in self._files.items()}
        builder = SurfaceBuilder(modules, list(filter(self._may_be_public, modules)))
        try:
            surface = builder.build(scopes)
        except RecursionError:
            raise SemverguardError(
                f"{self.tree.label} has a chain of imports or base classes that is over the limit "
                "of 1,000 links. Shorten it, or leave its package out with --package."
            ) from None
        requires_python = self._project.requires_python
        return Api("python", {"": surface}, requires_python, (), builder.classes_by_origin)

    def _module(self, name: str, files: ModuleFiles) -> Module:
        def module(path: str | None, stub: Module | None = None) -> Module:
            load = partial(self._summary, path, files.is_compiled)
            return Module(name, path and self.tree.prefix + path, load, files.is_package, stub)

        if files.source and files.stub:
            return module(files.source, module(files.stub))
        return module(files.source or files.stub)

    def _summary(self, path: str | None, is_compiled: bool) -> Summary:
        if path is None:
            return Summary(open_because="its compiled code" if is_compiled else None)
        summary = self._summaries.get(self.tree, path)
        if problem := summary.problem:
            message = problem_message(problem, self._project.requires_python)
            raise self.tree.error(message, path, problem.line)
        return summary

    def _root_of(self, name: str) -> str | None:
        return next((root for root in self._roots if f"{name}.".startswith(f"{root}.")), None)

    def _is_in_tests(self, name: str) -> bool:
        while name and name not in self._tests:
            name = name.rpartition(".")[0]
        return bool(name)

    def _may_be_public(self, name: str) -> bool:
        root = self._root_of(name)
        return root is not None and "._" not in name[len(root) :] and not self._is_in_tests(name)


@contextmanager
def _deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
