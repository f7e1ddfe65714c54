"""`__all__`, and what `import *` brings."""

import ast
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from semverguard.model.stdlib import BUILT_IN
from semverguard.source import conventions
from semverguard.source.depth import MAX_LINKS
from semverguard.source.resolve.targets import Entity, Module, Site, Target
from semverguard.source.summarise.summary import Constant, Definition, Import, Standing, Value


class DunderAll(NamedTuple):
    names: dict[str, None]
    complete: bool


class Starred(NamedTuple):
    """The names that a module's star imports bring."""

    sources: dict[str, tuple[Definition, Module]]  # The import, and the module that binds the name.
    unseen: tuple[str, ...] = ()  # The modules whose names cannot be listed.
    links: int = 0  # The length of the plain chain that it starts.


class StarImports:
    def __init__(
        self,
        modules: Mapping[str, Module],
        find: Callable[[Site, str], Target | None],
        plainly: Callable[[Module, str], Value | None],
    ) -> None:
        self._modules = modules
        self._find, self._plainly = find, plainly
        self._listed: dict[Module, DunderAll | None] = {}
        self._starred: dict[Module, Starred] = {}

    def listed(self, module: Module) -> DunderAll | None:
        """The module's `__all__`, if it has one."""
        if module in self._listed:
            return self._listed[module]
        listing = module.summary.listing
        if listing is None:
            return None
        names, complete = dict.fromkeys(listing.names), listing.complete
        self._listed[module] = DunderAll(names, complete)  # For lists that borrow from each other.
        for name, at in listing.borrowed:
            borrowed = self._borrowed(Site(module, at), name)
            names.update(borrowed.names if borrowed else {})
            complete &= bool(borrowed and borrowed.complete)
        for name in listing.removed:
            names.pop(name, None)
        decorated = tuple(self._decorated(module, names))
        self._listed[module] = DunderAll(names | dict.fromkeys(decorated), complete)
        return self._listed[module]

    def _decorated(self, module: Module, listed: Container[str]) -> Iterator[str]:
        """The names under a decorator such as `@export`, which puts them into `__all__`."""
        for name, definitions in module.summary.names.items():
            if name in listed:
                continue
            for decorator in getattr(definitions[-1].value, "decorators", ()):
                found = self._plainly(module, decorator.callee)
                outside = f"{found.module}.{found.name}" if isinstance(found, Import) else ""
                if getattr(found, "writes_all", False) or outside in conventions.ADDS_TO_ALL:
                    yield name

    def starred(self, module: Module) -> Starred:
        if module not in self._starred:
            self._starred[module] = Starred({})  # A borrowed `__all__` may ask meanwhile.
            self._starred[module] = self._along_chain(module) or self._gather(module)
        return self._starred[module]

    def presumed_in(self, module: Module, name: str) -> str | None:
        """The module that `*` takes the name from, where only a computed `__all__` can list it."""
        star, _ = self.starred(module).sources.get(name, (None, None))
        if not (star and isinstance(star.value, Import)):
            return None
        source = self._modules.get(module.absolute(star.value.module))
        listed = source and self.listed(source)
        return source.name if source and listed and name not in listed.names else None

    def brings_submodule(self, module: Module, name: str) -> bool:
        """`*` takes the loaded submodules of a package too, unless that has an `__all__`."""
        pending, visited = [module], {module}
        while pending:
            importer = pending.pop()
            for star in importer.summary.stars:
                assert isinstance(star.value, Import)
                source = self._modules.get(importer.absolute(star.value.module))
                if source and source not in visited and not source.summary.listing:
                    if f"{source.name}.{name}" in self._modules:
                        return True
                    visited.add(source)
                    pending.append(source)
        return False

    def outside_source(self, module: Module, name: str) -> str | None:
        """The one other project's module that `*` can have taken a name from."""
        starred = self.starred(module)
        if not name or name in module.summary.names or name in starred.sources:
            return None
        [source, *others] = starred.unseen or [""]
        top = source.partition(".")[0]
        is_only = top and top not in self._modules
        # After `from wire.v1 import *`, a star import of `wire` is only a way out.
        is_only = is_only and all(source.startswith(f"{other}.") for other in others)
        return source if is_only and name not in BUILT_IN else None

    def _along_chain(self, module: Module) -> Starred | None:
        """Where each module has one star import, each builds on the next one's answer."""
        stars = module.summary.stars
        if not stars:
            return Starred({}, (), 1)
        [star, *others] = stars
        assert isinstance(star.value, Import)
        source = self._modules.get(module.absolute(star.value.module))
        if others or source is None or star.standing is not Standing.LIVE:
            return None
        if source.summary.listing or source.stub or source.summary.open_because:
            return None
        beyond = self.starred(source)
        if beyond.links > MAX_LINKS:
            raise RecursionError
        if not beyond.links:  # It forks, or leads back here.
            return None
        sources = {name: (star, source) for name in source.summary.names if name[0] != "_"}
        for name, (_, binder) in beyond.sources.items():
            sources.setdefault(name, (star, binder))
        return Starred(sources, beyond.unseen, beyond.links + 1)

    def _gather(self, module: Module) -> Starred:
        """Later imports win, so the search goes from the last star to the first."""
        sources: dict[str, tuple[Definition, Module]] = {}
        unseen: list[str] = []
        visited = {module}
        pending = [(star, module, star) for star in _by_precedence(module.summary.stars)]
        # A package above the module is still being imported, so it has little to give back.
        last: list[tuple[Definition, Module, Definition]] = []
        while pending or last:
            first, importer, star = pending.pop() if (is_early := bool(pending)) else last.pop()
            assert isinstance(star.value, Import)
            name = importer.absolute(star.value.module)
            source = self._modules.get(name)
            if source is None:
                if star.standing is not Standing.TYPING:
                    unseen.append(name)
            elif is_early and importer is not module and module.name.startswith(f"{name}."):
                last.append((first, importer, star))
            elif source not in visited:
                visited.add(source)
                listed = self.listed(source)
                names: Iterable[str] = listed.names if listed else ()
                if not listed or not listed.complete:
                    own = [
                        *_not_taken_from(module, source),
                        *(source.stub.summary.names if source.stub else ()),
                    ]
                    names = [*names, *(name for name in own if not name.startswith("_"))]
                    if source.summary.open_because:
                        unseen.append(source.name)
                    live = [s for s in source.summary.stars if s.standing is not Standing.TYPING]
                    pending += [(first, source, inner) for inner in _by_precedence(live)]
                for exported in names:
                    if exported not in sources or _gives_way(
                        sources[exported][1], exported, source
                    ):
                        sources[exported] = (first, source)
        return Starred(sources, tuple(dict.fromkeys(unseen)))

    def _borrowed(self, site: Site, name: str) -> DunderAll | None:
        holder, _, last = name.rpartition(".")
        if holder and last == "__all__":
            source = self._find(site, holder)
            return self.listed(source) if isinstance(source, Module) else None
        for definition in reversed(site.module.summary.names.get(name, ())):
            match definition.value:
                case Import(module=imported, name="__all__") if definition.at < site.at:
                    lender = self._modules.get(site.module.absolute(imported))
                    return self.listed(lender) if lender else None
        table = table_of(self._find(site, name))
        return None if table is None else DunderAll(dict.fromkeys(table), True)


def _gives_way(later: Module, name: str, earlier: Module) -> bool:
    """Whether the later star's module has the name only as a hint, or for its own use."""
    definitions = later.summary.names.get(name)
    if not definitions or later.summary.listing or later.summary.fallback:
        return False
    if all(each.standing is Standing.TYPING for each in definitions):
        return any(d.standing is Standing.LIVE for d in earlier.summary.names.get(name, ()))
    match definitions[-1].value:
        case Import(module, taken, explicit=False):
            return (later.absolute(module), taken) == (earlier.name, name)
    return False


def _not_taken_from(importer: Module, source: Module) -> Iterable[str]:
    """A name that the source took from the importer itself is only handed back."""
    for name, definitions in source.summary.names.items():
        match definitions[-1].value:
            case Import(module, taken) if (
                taken == name and source.absolute(module) == importer.name
            ):
                continue
        yield name


def table_of(target: Target | None) -> tuple[str, ...] | None:
    """The items of a list, tuple or set of names, or the keys of such a dict."""
    if not (isinstance(target, Entity) and isinstance(target.value, Constant)):
        return None
    summary = target.module.summary
    # `tables` has what the module ends with, and so does not speak for an earlier definition.
    if target.name in summary.tables and target.definition is summary.names[target.name][-1]:
        return summary.tables[target.name]
    if target.value.type not in ("list", "tuple", "set", "dict"):
        return None
    try:
        return tuple(sorted(map(str, ast.literal_eval(target.value.text or ""))))
    except (ValueError, TypeError, SyntaxError):
        return None


def _by_precedence(stars: list[Definition]) -> list[Definition]:
    """The one that wins comes last."""
    return sorted(stars, key=lambda star: (-star.standing, star.at))
