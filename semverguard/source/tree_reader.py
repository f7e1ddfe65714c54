"""One tree's modules: which there are, which are public, and the API that they make."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from semverguard.errors import BrokenFileError, SemverguardError
from semverguard.model.api import (
    Api,
    Distribution,
    Form,
    Lack,
    Open,
    Opening,
    Scope,
    Surface,
    UnreadModule,
)
from semverguard.model.scripts import Command
from semverguard.project.distribution import distribution_of, has_build_step
from semverguard.project.extensions import cythonized, is_cythonized
from semverguard.project.files import Project
from semverguard.project.layout import (
    ModuleFiles,
    find_modules,
    find_packages,
    left_out,
    with_submodules,
)
from semverguard.source.cache import (
    ECLIPSED,
    HIDDEN,
    SCRIPT,
    UNPARSED,
)
from semverguard.source.depth import long_chains
from semverguard.source.importable import Source
from semverguard.source.lacks import explained, in_sibling, lacks_in, with_lacks
from semverguard.source.native import NativeFiles
from semverguard.source.parsing.errors import newer_python, problem_message
from semverguard.source.parsing.limits import TOO_DEEP
from semverguard.source.pythons import USUAL, Python, leading_python
from semverguard.source.resolve.build_facts import BuildFacts
from semverguard.source.resolve.exports import is_named_like_a_test, test_packages
from semverguard.source.resolve.targets import Module
from semverguard.source.scripts.stored import scripts_of
from semverguard.source.summaries import Summaries
from semverguard.source.summarise.summary import Problem, Summary
from semverguard.source.unread import UnreadModules
from semverguard.trees.cache import Cache
from semverguard.trees.tree import BINARIES, Tree

if TYPE_CHECKING:
    from semverguard.source.resolve.surface import SurfaceBuilder

_COMPILED = Open(Opening.OTHER, "its compiled code")
_SUBMODULE = Open(Opening.OTHER, "a git submodule that is not at hand")
_SHOWN = "<compiled, and shown in its origin> "  # Marks an entry of a surface, as `UNPARSED` does.
_BUILT_FROM = (".c", ".cc", ".cpp", ".rs", ".f90", ".proto", ".py.in", ".pyx.in", ".ui", ".qrc")


def _marked(surface: Surface, mark: str) -> dict[str, Scope]:
    return {
        path.removeprefix(mark): scope for path, scope in surface.items() if path.startswith(mark)
    }


class TreeReader:
    def __init__(
        self,
        tree: Tree,
        packages: Sequence[str],
        private: Sequence[str],
        summaries: Summaries,
        native: NativeFiles,
    ) -> None:
        self.tree = tree
        self._private = with_submodules(private)
        self._summaries = summaries
        self._project = Project(tree)
        found = find_packages(self._project)
        named = find_packages(self._project, packages) if packages else None
        offered = {name: path for name, path in found.items() if not name.startswith("_")}
        self.roots = list((offered or found) if named is None else named)
        # The other packages are not checked, but the public ones may take their names from them.
        self._files = find_modules(self._project, packages)
        self._is_all = not packages
        self._unread = UnreadModules(self._project, self._files, self.roots, native)
        self._warnings = tuple(left_out(self._project, packages))
        self._tests = test_packages(set(self._files)) - set(self.roots)
        self.siblings: Sequence[TreeReader] = ()  # Their modules are read as private ones are.
        self.files_read: set[str] = set()
        self._unparsed_stubs: set[str] = set()
        self._python: Python | None = None  # In place of the one that leads for this project.

    def for_python(self, python: Python) -> "TreeReader":
        side = copy(self)
        side._python = python
        return side

    @cached_property
    def _likely_modules(self) -> list[str]:
        """All but tests and other public packages, which are read only if something needs them."""
        return [
            name
            for name in self._files
            if (self._root_of(name) or name.startswith("_")) and not self._is_in_tests(name)
        ]

    @cached_property
    def likely_files(self) -> list[str]:
        modules = map(self._files.__getitem__, self._likely_modules)
        return [path for files in modules for path in (files.source, files.stub) if path]

    @property
    def key(self) -> str:
        """Stands for all that the surface is made from, so long as only likely files are read."""
        contents = list(map(self.tree.content_id, self.likely_files))
        inputs = ascii(
            (
                self.tree.prefix,
                self.roots,
                self._private,
                self._files,
                contents,
                self._python or self._project.requires_python,
                self._build_facts,
                self._private_compiled,
                cythonized(self.tree),
                [sibling.key for sibling in self.siblings],
            )
        )
        return hashlib.sha256(inputs.encode()).hexdigest()

    @cached_property
    def _distribution(self) -> Distribution:
        return distribution_of(self._project)

    @cached_property
    def _build_facts(self) -> BuildFacts:
        project, distribution = self._project, self._distribution
        made_from = [
            path.rpartition("/")[2] for path in self.tree.paths if path.endswith(_BUILT_FROM)
        ]
        return BuildFacts(
            project.is_wheel,
            bool(made_from) or has_build_step(project),
            tuple(sorted({name.partition(".")[0].strip("_") for name in made_from})),
            tuple(sorted((distribution.entry_points or {}).values())),
            distribution.requirements or (),
            tuple(sorted({each.partition(":")[0] for each in distribution.scripts.values()})),
        )

    def surface(self, scopes: Collection[str] | None = None) -> Surface:
        with long_chains(self.tree.label):
            modules = self._modules(is_whole=scopes is None)
            built = self._builder(modules, is_partial=scopes is not None).build(scopes)
        if scopes is None and self._private_compiled:
            from semverguard.source.resolve.compiled_names import shown_in

            listed = {path.removeprefix(ECLIPSED): scope for path, scope in built.items()}
            for name, path in shown_in(self._private_compiled, listed, modules).items():
                built[_SHOWN + name] = Scope(Form.MODULE, {}, origin=path)
        unparsed = (UNPARSED + path for path in sorted(self._unparsed_stubs))
        return built | dict.fromkeys(unparsed, Scope(Form.MODULE, {}))

    def scripts(self, cache: Cache | None) -> Mapping[str, Command]:
        files = {name: each for name, each in self._files.items() if not self._is_in_tests(name)}
        return scripts_of(self.tree, files, self._distribution.scripts, cache)

    def source(
        self,
        surface: Surface | None,
        scripts: Mapping[str, Command],
        read_for: Callable[[Python], Source | None],
        is_whole: bool,
    ) -> Source | None:
        if surface is None:
            return None
        # Such a module holds no API, so the rest is still compared.
        broken = {lack: None for lack in lacks_in(surface) if not (lack.target or lack.is_certain)}
        changed = explained(surface, self._project, self._files)
        for each in self.siblings:
            changed |= in_sibling(surface, each._project, each._files, each._unread.compiled)
        surface = with_lacks(surface, changed | broken)
        classes = (scope for scope in surface.values() if scope.form is not Form.MODULE)
        definitions = {scope.origin or "": scope for scope in classes}
        marks = (HIDDEN, ECLIPSED, SCRIPT, UNPARSED, _SHOWN)
        public = {path: scope for path, scope in surface.items() if not path.startswith(marks)}
        api = Api(
            "python",
            {"": public},
            self._project.requires_python,
            self._warnings,
            definitions,
            self._distribution,
            frozenset(self._files),
            shared=frozenset(name for name, files in self._files.items() if files.is_shared),
            eclipsed=_marked(surface, ECLIPSED),
            scripts=scripts,
            script_modules=_marked(surface, SCRIPT),
            unread=self._unread_modules(surface) if is_whole else {},
        )
        unparsed = self._unparsed(api.as_imported())
        own = (lack for lack in broken if lack.importer in self._files)
        unparsed |= {lack.importer: self._unimportable(lack) for lack in own}
        for stub in _marked(surface, UNPARSED):
            if problem := self._summaries.get(self.tree, stub).problem:
                unparsed[stub] = self._error(problem, stub)
        return Source(
            api,
            self._later_builder,
            self.tree,
            self.likely_files,
            self._summaries,
            unparsed,
            read_for,
            self._unread,
        )

    @cached_property
    def _private_compiled(self) -> list[str]:
        return [name for name in self._unread.without_stubs if not self._is_offered(name)]

    def _is_offered(self, compiled: str) -> bool:
        """One that stands beside the packages is in no root, as it has no file in the tree."""
        is_beside = self._is_all and "." not in compiled and not compiled.startswith("_")
        if is_beside and compiled not in self.roots:
            return not any(fnmatchcase(compiled, glob) for glob in self._private)
        return self._may_be_public(compiled)

    def _unread_modules(self, surface: Surface) -> dict[str, UnreadModule]:
        shown = {name: name for name in self._unread.without_stubs if self._is_offered(name)}
        shown |= {name: scope.origin or "" for name, scope in _marked(surface, _SHOWN).items()}
        found = {name: self._unread.describe(name, path) for name, path in shown.items()}
        for name in self._likely_modules:
            if path := self._files[name].submodule:
                # A private one may still keep its package from being imported.
                holder = name if self._may_be_public(name) else self._root_of(name) or self.roots[0]
                found[name] = self._unread.describe_submodule(path, holder)
        return found

    def _unimportable(self, lack: Lack) -> SemverguardError:
        path = lack.location.path.removeprefix(self.tree.prefix)
        problem = self._summaries.get(self.tree, path).problem
        assert problem
        message = f"cannot be parsed: {problem.message}. Mend it, as public modules import it."
        return self.tree.error(message, path, problem.line)

    def _unparsed(self, surface: Surface) -> dict[str, SemverguardError]:
        """The public modules that were read as raising, since no Python 3 can import them."""
        found = {}
        for name, scope in surface.items():
            for lack in scope.loading.lacks if scope.loading else ():
                path = lack.location.path.removeprefix(self.tree.prefix)
                is_own = not lack.target and lack.importer in self._files
                if is_own and (problem := self._summaries.get(self.tree, path).problem):
                    found[lack.importer] = self._error(problem, path)
                    if name in self.roots:  # Nothing would be left to check.
                        raise found[lack.importer]
        return found

    def version_in(self, path: str, names: Sequence[str]) -> tuple[str, str] | None:
        from semverguard.source.resolve.version import assigned_version

        modules = {name: self._module(name, files) for name, files in self._files.items()}
        own = (modules[name] for name, files in self._files.items() if files.source == path)
        module = next(own, None) or self._module("", ModuleFiles(path))
        # Where a broken file holds API, reading that says what is wrong.
        with suppress(SemverguardError), long_chains(self.tree.label):
            for text, where in filter(None, (assigned_version(modules, module, n) for n in names)):
                return text, where.removeprefix(self.tree.prefix)
        return None

    @cached_property
    def _public(self) -> dict[str, None]:
        return dict.fromkeys(filter(self._may_be_public, self._files))

    def _modules(self, is_whole: bool) -> dict[str, Module]:
        own = {
            name: self._module(name, files, is_whole, is_public=name in self._public)
            for name, files in self._files.items()
        }
        found: dict[str, Module] = {}
        for modules in (own, *(sibling._modules(is_whole=False) for sibling in self.siblings)):
            # A folder with no `__init__.py` yields to the project that has one.
            found |= {n: each for n, each in modules.items() if not (n in found and found[n].path)}
        return found

    def _builder(self, modules: dict[str, Module], is_partial: bool = False) -> "SurfaceBuilder":
        from semverguard.source.resolve.surface import SurfaceBuilder

        facts = self._build_facts
        return SurfaceBuilder(modules, self._public, facts, self._likely_modules, is_partial)

    def _later_builder(self) -> "SurfaceBuilder":
        """After a cached surface, no summary is at hand, and one lookup can need hundreds."""
        self._summaries.recall(map(self.tree.content_id, self.likely_files))
        return self._builder(self._modules(is_whole=True))

    def _module(
        self, name: str, files: ModuleFiles, is_whole: bool = False, is_public: bool = False
    ) -> Module:
        def module(path: str | None, stub: Module | None = None) -> Module:
            is_excused = path == files.stub or (is_public and not is_named_like_a_test(name))
            load = partial(self._summary, path, files, is_whole and is_excused)
            return Module(name, path and self.tree.prefix + path, load, files.is_package, stub)

        if files.is_shared:
            return module(None)
        if files.source and files.stub:
            return module(files.source, module(files.stub))
        return module(files.source or files.stub)

    def _summary(self, path: str | None, files: ModuleFiles, may_be_unparsed: bool) -> Summary:
        if files.submodule:
            return Summary(open_because=_SUBMODULE)
        if path is None:
            return Summary(open_because=_COMPILED if files.is_compiled else None)
        self.files_read.add(path)
        summary = self._summaries.get(self.tree, path)
        if summary.tests_version:
            python = self._python or leading_python(self._project.requires_python)
            if python != USUAL:
                summary = self._summaries.get_for(python, self.tree, path)
        if not (problem := summary.problem):
            return self._as_compiled(summary, files) if path == files.source else summary
        error = self._error(problem, path)
        if newer_python(problem, self._project.requires_python):
            raise error
        if not may_be_unparsed:
            raise error if problem == TOO_DEEP else BrokenFileError(*error.args)
        if path == files.source:
            return Summary(raises_at=problem.line)
        self._unparsed_stubs.add(path)  # Its module imports all the same.
        return summary if summary.names or files.source else Summary(open_because=_COMPILED)

    def _as_compiled(self, summary: Summary, files: ModuleFiles) -> Summary:
        """Where a build compiles a `.py` file, Python loads the binary in its place."""
        has_binary = (files.compiled_from or "").endswith(BINARIES)
        if has_binary and summary.raises_at:  # The file only holds the binary's place.
            return Summary(open_because=_COMPILED)
        # Cython answers these imports as it compiles.
        kept = [each for each in summary.imports if each.module.partition(".")[0] != "cython"]
        if len(kept) == len(summary.imports):
            return summary
        is_compiled = has_binary or is_cythonized(self._project, files.source or "")
        return replace(summary, imports=kept) if is_compiled else summary

    def _error(self, problem: Problem, path: str) -> SemverguardError:
        message = problem_message(problem, self._project.requires_python)
        return self.tree.error(message, path, problem.line)

    def _root_of(self, name: str) -> str | None:
        return next((root for root in self.roots if f"{name}.".startswith(f"{root}.")), None)

    def _is_in_tests(self, name: str) -> bool:
        while name and name not in self._tests:
            name = name.rpartition(".")[0]
        return bool(name)

    def _may_be_public(self, name: str) -> bool:
        root = self._root_of(name)
        if root is None or "._" in name[len(root) :] or self._is_in_tests(name):
            return False
        return name == root or not any(fnmatchcase(name, glob) for glob in self._private)
