"""What happens when a module is imported: what it loads, and what it needs but cannot find."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache

from semverguard.errors import BrokenFileError, SemverguardError
from semverguard.model.api import Lack, Loading, Location
from semverguard.model.stdlib import is_stdlib
from semverguard.source import conventions
from semverguard.source.resolve.build_facts import BuildFacts
from semverguard.source.resolve.exports import registered_in
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.targets import Entity, Module
from semverguard.source.summarise.literals import is_version_name
from semverguard.source.summarise.summary import Import, ImportStatement


class ImportGraph:
    """The imports among the modules that the public ones lead to."""

    def __init__(
        self,
        names: Names,
        public: Collection[str],
        build_facts: BuildFacts,
    ) -> None:
        self._names, self._build_facts = names, build_facts
        self.statements: dict[Module, list[ImportStatement]] = {}  # Of those that have source.
        self._loads: dict[str, set[str]] = {}
        self._importers: dict[str, set[str]] = defaultdict(set)
        self._dependants: dict[str, set[str]] = defaultdict(set)  # Those that cannot do without it.
        self._named: dict[str, set[str]] = defaultdict(set)
        self._outside: dict[str, Location] = {}
        self._unchecked: list[str] = []
        self._causes: list[Lack] = []
        self._loaded_by = cache(lambda top: _reached([top], lambda each: self._loads.get(each, ())))
        pending = sorted(public, reverse=True)
        while pending:
            if (name := pending.pop()) not in self._loads:
                self._loads[name] = set()
                with suppress(SemverguardError):  # It may only be too new for our own Python.
                    self._read(names.modules[name])
                pending += sorted(self._loads[name])
        self._lacks: dict[str, list[Lack]] = defaultdict(list)
        for lack in dict.fromkeys(self._causes):
            for name in self.needing(lack.importer):
                self._lacks[name].append(lack)

    def needing(self, name: str) -> set[str]:
        """The modules that cannot be imported where this one cannot, itself among them."""
        return _reached([name], self._dependants.__getitem__)

    def importers(self, name: str) -> set[str]:
        return self._importers[name]

    def of(self, module: Module) -> Loading:
        name, named = module.name, tuple(sorted(self._named.get(module.name, ())))
        lacks, unloaded = tuple(self._lacks.get(name, ())), self._unloaded(module)
        if "." in name and self._names.modules[name.rpartition(".")[0]].path:
            return Loading(lacks, named, unloaded)
        dead = tuple(filter(self._is_dead, self._build_facts.targets))
        unchecked = tuple(sorted(self._unchecked))
        return Loading(lacks, named, unloaded, self._outside, unchecked, dead)

    def _read(self, module: Module) -> None:
        if parent := module.name.rpartition(".")[0]:
            self._link(module.name, parent, is_guarded=False)
        if module.is_stub or not module.path:
            return
        try:
            summary = module.summary
        except BrokenFileError as error:
            where = Location(module.path, error.line or 1)
            self._causes.append(Lack(module.name, where, is_certain=False))
            return
        self.statements[module] = summary.imports
        if summary.is_unchecked:
            self._unchecked.append(module.path)
        if summary.raises_at:
            self._causes.append(Lack(module.name, Location(module.path, summary.raises_at)))
        for statement in summary.imports:
            with suppress(SemverguardError):  # The module at fault is met in its own turn.
                self._follow(module, statement)

    def _follow(self, module: Module, statement: ImportStatement) -> None:
        modules, source = self._names.modules, module.absolute(statement.module)
        whole = f"{source}.{statement.name}" if statement.name else source
        top, lack = source.partition(".")[0], None
        if source in modules:
            loaded = whole if whole in modules else source
            self._link(module.name, loaded, statement.is_guarded)
            is_child = whole in modules and whole.rpartition(".")[0] == module.name
            if (
                is_child
                and not statement.is_guarded
                and (statement.name or statement.module[0] != ".")
            ):
                self._named[module.name].add(whole.rpartition(".")[2])
            if (
                statement.is_guarded
                or whole in modules
                or self._has(modules[source], statement.name or "")
            ):
                return
            lack = self._missing(whole) if modules[source].is_package else (whole, True)
        elif statement.is_guarded:
            return
        elif top in modules:
            lack = self._missing(source) if self._names.is_within_project(source) else None
        elif top and not is_stdlib(f"{top}."):
            where = Location(module.path or "", statement.line)
            self._outside.setdefault(top, where)
            if statement.is_demanded:
                self._causes.append(Lack(module.name, where, top, False, True))
        if lack:
            self._causes.append(
                Lack(module.name, Location(module.path or "", statement.line), *lack)
            )

    def _link(self, importer: str, name: str, is_guarded: bool) -> None:
        self._loads[importer].add(name)
        self._importers[name].add(importer)
        if not is_guarded:
            self._dependants[name].add(importer)

    def _has(self, module: Module, name: str) -> bool:
        """Whether the module may have the name. In doubt, it does."""
        if module.path is None or module.is_stub or name.startswith("__"):
            return True
        # `from . import name` in a package is no evidence of the name that it asks for.
        values = (definition.value for definition in module.summary.names.get(name, ()))
        asks = [
            isinstance(v, Import) and v.name == name and module.absolute(v.module) == module.name
            for v in values
        ]
        if asks and all(asks) and not module.summary.stars:
            return bool(self._names.open_because(module) or self._names.fallback(module))
        stars = self._names.stars
        if asks or name in stars.starred(module).sources or stars.brings_submodule(module, name):
            return True
        return bool(self._names.attribute(module, name) or self._names.attached(module, name))

    def _missing(self, name: str) -> tuple[str, bool] | None:
        """A module that is not there, and whether it is certain that no build makes it."""
        parent, _, last = name.rpartition(".")
        if last == "__init__":
            return None  # The package's own file, imported once more.
        for package in (above for above in _prefixes(parent) if above in self._names.modules):
            module = self._names.modules[package]
            summary = module.summary
            # With only a stub for its `__init__`, it may be a namespace that others share.
            is_dynamic = summary.open_because or "__path__" in summary.names or module.is_stub
            if (
                registered_in(module, self._names)
                or is_dynamic
                or not (module.is_package or package == parent)
            ):
                return None
        if parent in self._names.modules and not self._names.modules[parent].is_package:
            return None  # Only a trick gives a module submodules.
        build_facts = self._build_facts
        if build_facts.is_built:
            return name, True
        stem = conventions.GENERATED_SUFFIX.sub("", last.strip("_"))
        if is_version_name(last) or stem in build_facts.other_stems:
            return None
        return name, not (build_facts.has_build_step or last.startswith("_"))

    def _unloaded(self, package: Module) -> tuple[str, ...]:
        name = package.name
        if not (package.is_package and package.path) or package.is_stub:
            return ()
        is_open = self._names.open_because(package) or self._names.fallback(package)
        if is_open or package.summary.imports_by_name:
            return ()
        parent, _, last = name.rpartition(".")
        if parent and isinstance(self._names.bound(self._names.modules[parent], last), Entity):
            return ()  # A function of the same name hides the package.
        inside = f"{name}."
        loaded = _reached(
            [name], lambda each: (m for m in self._loads.get(each, ()) if m.startswith(inside))
        )
        children = (each for each in self._importers[name] if each.rpartition(".")[0] == name)
        # What another package imports may be loaded by a way that leaves this one and comes back.
        return tuple(
            sorted(
                child.removeprefix(inside)
                for child in children
                if child not in loaded
                and child not in self._loaded_by(name.partition(".")[0])
                and all(importer.startswith(inside) for importer in self._importers[child])
                and self._names.bound(package, child.removeprefix(inside)) is None
            )
        )

    def _is_dead(self, target: str) -> bool:
        module, _, path = target.partition(":")
        if module.partition(".")[0] not in self._names.modules:
            return False
        if module not in self._names.modules:
            return self._missing(module) is not None
        with suppress(SemverguardError):
            found = self._names.modules[module]
            return bool(path) and not self._has(found, path.partition(".")[0])
        return False


def _prefixes(name: str) -> list[str]:
    words = name.split(".")
    return [".".join(words[:size]) for size in range(1, len(words) + 1)]


def _reached(starts: list[str], onward: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    while starts:
        fresh = set(onward(starts.pop())) - found
        found |= fresh
        starts += fresh
    return found
