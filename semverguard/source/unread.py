"""The modules of a tree that cannot be read: compiled ones, and submodules that are not at hand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from semverguard.model.api import Code, UnreadModule
from semverguard.project.extensions import (
    Extension,
    can_compile,
    extensions_of,
    has_native_code,
    own_files,
    serves_the_project,
)
from semverguard.project.files import Project
from semverguard.project.layout import ModuleFiles, find_modules, find_packages
from semverguard.source.native import Includes, NativeFiles
from semverguard.trees.tree import BINARIES, C_FAMILY, CYTHON, NATIVE_SOURCES

_TEMPLATES = (".pyx.in", ".pyx.tp")


def has_uncompiled_module(project: Project) -> bool:
    roots = list(find_packages(project))
    compiled = UnreadModules(project, find_modules(project), roots, NativeFiles(None)).compiled
    is_source = any(not each.declared_in.endswith(BINARIES) for each in compiled.values())
    # A build script may declare its modules in a way that cannot be read.
    may_be_hidden = can_compile(project) and bool(own_files(project.tree, NATIVE_SOURCES))
    return (is_source or may_be_hidden) and not project.is_wheel


class UnreadModules:
    def __init__(
        self,
        project: Project,
        modules: Mapping[str, ModuleFiles],
        roots: Sequence[str],
        files: NativeFiles,
    ) -> None:
        self._project, self._tree = project, project.tree
        self._modules, self._roots, self._files = modules, roots, files

    @cached_property
    def compiled(self) -> dict[str, Extension]:
        """Each compiled module by its name, but for those that Python source describes."""
        found = {}
        for name, files in self._modules.items():
            if path := files.compiled_from:
                is_binary = path.endswith(BINARIES)
                if not (is_binary and files.source):
                    sources = (path,) if is_binary or path.endswith(CYTHON) else ()
                    found[name] = Extension(name, path, sources)
        last_names = {name.rpartition(".")[2] for name in found}
        for each in self._declared():
            is_known = not each.is_placed and each.name in last_names
            is_python = each.sources and all(path.endswith(".py") for path in each.sources)
            name = each.name if is_known and each.name in found else self._placed(each)
            if name in found and not found[name].sources:
                found[name] = each
            elif not (is_known or is_python):
                found.setdefault(name, each)
        return found

    @cached_property
    def without_stubs(self) -> list[str]:
        return [name for name in self.compiled if not self._has_stub(name)]

    def describe(self, name: str, shown_in: str) -> UnreadModule:
        """A compiled module."""
        extension = self.compiled[name]
        if not extension.declared_in.endswith(BINARIES):
            return UnreadModule(Code.SOURCE, self._digests(extension), shown_in)
        # Every rebuild changes a binary, so its Cython source says more, where that ships too.
        binary = extension.declared_in
        folder, slash, file = binary.rpartition("/")
        source = f"{folder}{slash}{file.partition('.')[0]}.pyx"
        if source in self._tree.paths:
            digests = self._includes.digests([source])
            if not self._includes.lacks_a_part(digests):
                return UnreadModule(Code.SOURCE, self._located(digests), shown_in)
        digests = {binary: self._tree.content_id(binary)}
        return UnreadModule(Code.BINARY, self._located(digests), shown_in)

    def describe_submodule(self, path: str, shown_in: str) -> UnreadModule:
        return UnreadModule(
            Code.SUBMODULE, self._located({path: self._tree.unread[path]}), shown_in
        )

    def _digests(self, extension: Extension) -> dict[str, str]:
        if extension.sources:
            return self._located(self._includes.digests(extension.sources))
        # Which sources are this module's cannot be told, so any may be.
        sources = own_files(self._tree, (".rs",)) if extension.is_rust else self._handwritten_c
        digests = {path: each.digest for path, each in self._files.of(self._tree, sources).items()}
        commits = {p: c for p, c in self._tree.unread.items() if not serves_the_project(f"{p}/")}
        return self._located(digests | {path: each for path, each in commits.items() if each})

    def _located(self, digests: Mapping[str, str]) -> dict[str, str]:
        return {self._tree.prefix + path: digest for path, digest in digests.items()}

    def _declared(self) -> Iterator[Extension]:
        if self._project.is_wheel or not has_native_code(self._tree):
            return
        declared = extensions_of(self._tree)
        yield from (each for each in declared if each.name)
        for path in own_files(self._tree, _TEMPLATES):
            name = path.rpartition("/")[2].partition(".")[0]
            yield Extension(name, path, (path,), is_placed=False)
        if can_compile(self._project) and not (declared and all(each.name for each in declared)):
            # The build works out the names, but each module's entry point spells its own.
            named = {each.name.rpartition(".")[2] for each in declared}
            for path, file in self._files.of(self._tree, self._handwritten_c).items():
                fresh = (name for name in file.modules if name not in named)
                yield from (Extension(name, path, is_placed=False) for name in fresh)

    def _placed(self, extension: Extension) -> str:
        """Where the build does not say, it is beside its stub or its source, or in the root."""
        name = extension.name
        if extension.is_placed or not self._roots:
            return name
        stubbed = (each for each, files in self._modules.items() if files.stub and not files.source)
        if twin := next((each for each in stubbed if each.rpartition(".")[2] == name), None):
            return twin
        init = f"{extension.declared_in.rpartition('/')[0]}/__init__.py"
        beside = (each for each, files in self._modules.items() if files.source == init)
        return f"{next(beside, name if name in self._roots else self._roots[0])}.{name}"

    def _has_stub(self, name: str) -> bool:
        parent, _, last = name.rpartition(".")
        # Maturin puts `pkg.pkg` behind an `__init__.py`, and the stub is that package's.
        names = (name, parent) if parent == last else (name,)
        return any(each in self._modules and self._modules[each].stub for each in names)

    @cached_property
    def _handwritten_c(self) -> list[str]:
        """An sdist also has the C that Cython made, beside the file that it made it from."""
        paths = self._tree.paths

        def is_generated(path: str) -> bool:
            stem = path.rpartition(".")[0].removesuffix("_api")
            if f"{stem}.pyx" in paths:
                return True
            return f"{stem}.py" in paths and self._tree.read(path).startswith(b"/* Generated by")

        return [path for path in own_files(self._tree, C_FAMILY) if not is_generated(path)]

    @cached_property
    def _includes(self) -> Includes:
        return Includes(self._tree, self._files)
