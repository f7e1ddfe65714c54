"""Looking names up: in a module, on a class, along a dotted path."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Open, Opening
from semverguard.model.stdlib import BUILT_IN
from semverguard.source.resolve.class_factories import PRODUCT, as_product
from semverguard.source.resolve.mro import Hierarchy
from semverguard.source.resolve.star_imports import StarImports, table_of
from semverguard.source.resolve.targets import (
    END,
    UNKNOWN,
    Bound,
    Entity,
    External,
    Module,
    Site,
    Target,
)
from semverguard.source.summarise.summary import (
    SUPER,
    Call,
    Class,
    Constant,
    Declared,
    Definition,
    Deleted,
    DunderGetattr,
    Function,
    Import,
    Opaque,
    Reference,
    Served,
    Standing,
    Value,
)

_SAME_MODULES = {"typing_extensions": "typing", "_collections_abc": "collections.abc"}


class Names:
    """The names of one tree. A result of None means that the name does not exist."""

    def __init__(self, modules: Mapping[str, Module], is_foreign: bool = False) -> None:
        self.modules = modules
        self.stars = StarImports(modules, self.find, self._plainly)
        self.hierarchy = Hierarchy(self._find_base, is_foreign)
        self._attributes: dict[tuple[Module, str], Target | None] = {}
        self._fallbacks: dict[Module | Entity, DunderGetattr | None] = {}
        self._followed: dict[tuple[Module, int], Target | None] = {}

    def find(self, site: Site, dotted: str) -> Target | None:
        """What a dotted name means at a place in the source."""
        if "." not in dotted:
            return self._visible(site, dotted) if dotted else None
        first, *rest = dotted.split(".")
        return self._along(self._visible(site, first) if first else None, rest)

    def _along(self, target: Target | None, names: list[str]) -> Target | None:
        for name in names:
            target = target and self.attribute(target, name)
        return target

    def _find_base(self, site: Site, dotted: str) -> Target | None:
        target = self.find(site, dotted)
        return (target is UNKNOWN and self._base_by_elimination(site, dotted)) or target

    def _base_by_elimination(self, site: Site, dotted: str) -> Target | None:
        """What a base must be, if it is not where its name leads."""
        return self.starred_from_outside(site.module, dotted) or self._in_eclipsed(site, dotted)

    def _in_eclipsed(self, site: Site, dotted: str) -> Target | None:
        """`File.File`, where `File` was still the module, and not yet the class that hides it."""
        holder, _, name = dotted.rpartition(".")
        cls = self.find(site, holder)
        if not (isinstance(cls, Entity) and isinstance(cls.value, Class)):
            return None
        is_eclipsing = cls.module.name.endswith(f".{cls.name}") and name not in cls.value.names
        return self.attribute(cls.module, name) if is_eclipsing else None

    def starred_from_outside(self, module: Module, dotted: str) -> External | None:
        """What a name must be that only another project's `*` can bind, here or where it leads."""
        first, dot, rest = dotted.partition(".")
        module, name = list(self._imported_along(module, first))[-1]
        source = self.stars.outside_source(module, name)
        return (
            External(f"{_SAME_MODULES.get(source, source)}.{name}{dot}{rest}") if source else None
        )

    def find_quietly(self, site: Site, dotted: str) -> Target | None:
        """For names in bodies and annotations: a broken file that only they reach holds no API."""
        try:
            return self.find(site, dotted)
        except SemverguardError:
            return None

    def callee_in(self, function: Entity, dotted: str) -> Target | None:
        """What a call in a function's body reaches: by `self.name`, `super().name` or a path."""
        head, _, rest = dotted.partition(".")
        imports = function.value.imports if isinstance(function.value, Function) else None
        if imports and head in imports:
            target = self.meant_by(function.module, imports[head])
            with suppress(SemverguardError):
                return self._along(target, dotted.split(".")[1:])
            return None
        if head not in ("self", "cls", SUPER):
            target = self.find_quietly(Site(function.module), dotted)
            return None if isinstance(target, Entity) and _has_parameter(function, head) else target
        if function.owner is None or not rest.isidentifier():
            return None
        if head != SUPER:
            return self.class_attribute(function.owner, rest)
        for ancestor in self.hierarchy.order(function.owner)[1:]:
            if isinstance(ancestor, External) or ancestor.body.decorators:
                return None  # It may have a method that no statement of ours shows.
            if rest in ancestor.body.names:
                return self.class_attribute(ancestor, rest)
        return None

    def packages_above(self, module: Module) -> Iterator[Module]:
        name = module.name
        while (name := name.rpartition(".")[0]) in self.modules:
            yield self.modules[name]

    def attached(self, module: Module, name: str) -> Target | None:
        """What it, or a package above, assigns to it, as in `utils.config = config`."""
        for package in (module, *self.packages_above(module)):
            for owner, definition in package.summary.attachments.get(name, ()):
                if self.find(Site(package, definition.at), owner) is module:
                    return self.follow(package, name, definition)
        return None

    def attribute(self, owner: Target, name: str) -> Target | None:
        if isinstance(owner, Module):
            key = (owner, name)
            if key not in self._attributes:
                # Met again on a cycle of imports, the name can only be the submodule.
                self._attributes[key] = self.modules.get(f"{owner.name}.{name}")
                try:
                    found = self._module_attribute(owner, name)
                finally:
                    del self._attributes[key]
                self._attributes[key] = found
            return self._attributes[key]
        if isinstance(owner, External):
            return External(name if owner.name == "builtins" else f"{owner.name}.{name}")
        if isinstance(owner, Entity) and isinstance(owner.value, Class):
            return self.class_attribute(owner, name) or UNKNOWN
        if isinstance(owner, Entity) and isinstance(owner.value, Function) and name == PRODUCT:
            return self.bound(owner.module, owner.value.makes or "")
        if isinstance(owner, Entity) and (module := self._imported_by_call(owner)):
            return self.attribute(module, name)
        if isinstance(owner, Entity) and (cls := self.class_of_instance(owner)):
            found = self.class_attribute(cls, name)
            if isinstance(found, Entity) and isinstance(found.value, Function):
                return Bound(found)
        return UNKNOWN

    def _imported_by_call(self, entity: Entity) -> Module | None:
        """`import_module("pkg.or")`, for a name that no `import` statement can spell."""
        match entity.value:
            case Call(callee, [Constant("str", str(text)), *_]) if callee.endswith("import_module"):
                return self.modules.get(entity.module.absolute(text.strip("'")))
        return None

    def class_attribute(self, cls: Entity, name: str) -> Target | None:
        for ancestor in self.hierarchy.own_classes(cls):
            if definition := leading(ancestor.body.names.get(name, ())):
                return self.follow(ancestor.module, name, definition, ancestor)
        return None

    def class_of_instance(self, entity: Entity) -> Entity | None:
        """The project's class, where the entity is defined by calling one."""
        made_by = (
            self.find(entity.site, entity.value.callee) if isinstance(entity.value, Call) else None
        )
        return made_by if isinstance(made_by, Entity) and isinstance(made_by.value, Class) else None

    def follow(
        self, module: Module, name: str, definition: Definition, owner: Entity | None = None
    ) -> Target | None:
        """What a definition binds, through any imports and aliases."""
        value = definition.value
        if isinstance(value, Call) and owner is None and not module.has_entity(definition):
            factory = self.find_quietly(Site(module, definition.at), value.callee)
            definition = as_product(definition, value, factory)
        if not isinstance(value, (Import, Reference)):
            return None if isinstance(value, Deleted) else module.entity(name, definition, owner)
        key = (module, definition.at)
        if key in self._followed:
            return self._followed[key]
        self._followed[key] = None  # Met again on a cycle, it binds nothing.
        try:
            if isinstance(value, Import):
                target = self._imported(Site(module, definition.at), value)
            else:
                target = self.find(Site(module, definition.at, owner), value.name) or UNKNOWN
        finally:
            del self._followed[key]
        if target is not None and target is not UNKNOWN:  # A cycle may have cut the search short.
            self._followed[key] = target
        return target

    def _plainly(self, module: Module, name: str) -> Value | None:
        """What imports by name lead to. Unlike `find`, it may be asked while `*` is worked out."""
        try:
            module, name = list(self._imported_along(module, name))[-1]
            return getattr(leading(module.summary.names.get(name, ())), "value", None)
        except SemverguardError:
            return None

    def _imported_along(self, module: Module, name: str) -> Iterator[tuple[Module, str]]:
        """The name, and each that the project's own imports lead on to."""
        seen = set()
        while (module, name) not in seen:
            seen.add((module, name))
            yield module, name
            match getattr(leading(module.summary.names.get(name, ())), "value", None):
                case Import(source, str(inner)) if module.absolute(source) in self.modules:
                    module, name = self.modules[module.absolute(source)], inner

    def fallback(self, owner: Module | Entity) -> DunderGetattr | None:
        """The `__getattr__` of a module or class, with the names in other modules' tables."""
        module = owner if isinstance(owner, Module) else owner.module
        own = owner.summary.fallback if isinstance(owner, Module) else owner.body.fallback
        if owner not in self._fallbacks:
            self._fallbacks[owner] = own  # Finding a table or a helper may ask meanwhile.
            if own and own.far_tables:
                self._fallbacks[owner] = self._with_far_tables(module, own)
            elif own is None and owner is module:
                self._fallbacks[owner] = self._installed(module)
        return self._fallbacks[owner]

    def _installed(self, module: Module) -> DunderGetattr | None:
        """The `__getattr__` that the module gets from a helper which it calls."""
        for callee, given in reversed(module.summary.calls.items()):
            is_local = callee.partition(".")[0] in module.summary.names
            helper = self.find_quietly(Site(module), callee) if is_local else None
            if isinstance(helper, Entity) and getattr(helper.value, "installs_getattr", False):
                return DunderGetattr(dict.fromkeys(given, Served(1)), int(not given))
        return None

    def _with_far_tables(self, module: Module, own: DunderGetattr) -> DunderGetattr:
        served, is_closed = dict(own.served), own.needs_only_tables
        for far in own.far_tables:
            table = table_of(self.meant_by(module, far.source))
            is_closed &= bool(table)  # An empty one is filled as the program runs.
            for name in table or ():
                if name.isidentifier() and name not in far.excluded:
                    note = far.served.deprecation
                    note = note and note.replace("{name}", name)
                    served.setdefault(name, replace(far.served, deprecation=note))
        return replace(own, served=served, opaque=0 if is_closed else own.opaque)

    def meant_by(self, module: Module, reference: Import | Reference) -> Target | None:
        """What a function of the module refers to, perhaps by an import of its own."""
        if isinstance(reference, Reference):
            return self.find_quietly(Site(module), reference.name)
        try:
            return self._imported(Site(module), reference)
        except SemverguardError:
            return None

    def asked_by(self, module: Module, fallback: DunderGetattr) -> tuple[str, ...]:
        """The other projects' objects that a `__getattr__` asks, if it asks nothing else."""
        found = [self.find_quietly(Site(module), name) for name in fallback.forwards]
        outside = tuple(each.name for each in found if isinstance(each, External))
        return outside if len(outside) == len(found) else ()

    def served(self, module: Module, name: str) -> Served | None:
        fallback = self.fallback(module)
        if fallback is None or name in fallback.served:
            return fallback.served[name] if fallback else None
        if fallback.for_stub:
            return Served(1) if module.stub and name in module.stub.summary.names else None
        listed = self.stars.listed(module)
        return fallback.for_all if listed and name in listed.names else None

    def open_because(self, module: Module) -> Open | None:
        found = []
        if (fallback := self.fallback(module)) and fallback.opaque:
            asked = self.asked_by(module, fallback)
            found.append(Open(Opening.MODULE_GETATTR, "", asked, fallback.opaque))
        found += filter(None, [module.summary.open_because])
        for name in self.stars.starred(module).unseen:
            source = self.modules.get(name)
            written = source and source.summary.open_because
            through = () if source else (name,)
            found.append(Open(Opening.STAR_IMPORT, name, through, written.ways if written else 1))
        return Open.joined(found)

    def bound(self, module: Module, name: str, at: int = END) -> Target | None:
        """What the module's own statements, star imports included, have bound by then."""
        found: Target | None = None
        for definition in self._candidates(module, name, at):
            if isinstance(definition.value, Deleted):
                return None
            if isinstance(definition.value, Import) and definition.value.name == "*":
                target = self.attribute(self.stars.starred(module).sources[name][1], name)
            else:
                target = self.follow(module, name, definition)
            if target is not None and target is not UNKNOWN:
                return target
            found = found or target
        return found

    def _candidates(self, module: Module, name: str, at: int) -> Sequence[Definition]:
        """The definitions that run, the one that decides first."""
        definitions = module.summary.names.get(name, [])
        stars = module.summary.stars
        # Working out what `*` brings reads other modules, so only those that have run count.
        has_run = stars and any(s.at < at and s.standing is not Standing.TYPING for s in stars)
        if has_run and (star := self.stars.starred(module).sources.get(name)):
            definitions = [*definitions, star[0]]
        if not definitions:
            return ()
        running = [
            definition
            for definition in definitions
            if definition.at < at
            and definition.standing is not Standing.TYPING
            and (module.is_stub or not isinstance(definition.value, Declared))
        ]
        return running if len(running) < 2 else sorted(running, key=_precedence, reverse=True)

    def _visible(self, site: Site, name: str) -> Target | None:
        module, at, owner = site.module, site.at, site.owner
        if owner and name in owner.body.names:
            earlier = [d for d in owner.body.names[name] if d.at < at]
            definition = leading(earlier)
            if definition and not isinstance(definition.value, Declared):
                return self.follow(module, name, definition, owner)
        target = self.bound(module, name, END if module.is_stub else at)
        if target is None and name in BUILT_IN:
            return External(name)
        return target or self._declared(module, name) or self.attribute(module, name)

    def _module_attribute(self, module: Module, name: str) -> Target | None:
        target = self.bound(module, name) or self.modules.get(f"{module.name}.{name}")
        if target is None and (served := self.served(module, name)):
            guesses = self._guessed(module, name, served)
            return self._declared(module, name) or next(guesses, UNKNOWN)
        if target is None:
            return (self._declared(module, name) or UNKNOWN) if self.open_because(module) else None
        is_vague = isinstance(target, Entity) and isinstance(target.value, Opaque | Call)
        if target is UNKNOWN or (is_vague and not is_type_variable(target)):
            return self._declared(module, name) or target
        return target

    def _declared(self, module: Module, name: str) -> Target | None:
        """What a type checker is told: under `TYPE_CHECKING`, or in the stub."""
        for definition in reversed(module.summary.names.get(name, ())):
            if definition.standing is Standing.TYPING:
                return self.follow(module, name, definition)
        star = self.stars.starred(module).sources.get(name) if module.summary.stars else None
        if star and star[0].standing is Standing.TYPING:
            return self.attribute(star[1], name)
        return self.bound(module.stub, name) if module.stub else None

    def _guessed(self, module: Module, name: str, served: Served) -> Iterator[Target]:
        for guess in served.guesses:
            if isinstance(guess, Reference):
                path = guess.name + name if guess.name.endswith(".") else guess.name
                target = self.find(Site(module), path)
            else:
                source = self.modules.get(module.absolute(guess.module))
                wanted = guess.name or name
                target = source if guess.name is None else source and self.attribute(source, wanted)
            if target is not None and target is not UNKNOWN:
                yield target

    def _imported(self, site: Site, imported: Import) -> Target | None:
        name = site.module.absolute(imported.module)
        source = self.modules.get(name)
        if source is None:
            top = name.partition(".")[0]
            if top in self.modules and self.is_within_project(name):
                return UNKNOWN  # Compiled, or generated when the project is built.
            outside = External(_SAME_MODULES.get(name, name))
            return self.attribute(outside, imported.name) if imported.name else outside
        if imported.name is None:
            return source
        submodule = self.modules.get(f"{name}.{imported.name}")
        if name == site.module.name:
            return self.bound(site.module, imported.name, site.at) or submodule or UNKNOWN
        found = self._so_far(source, imported.name, site.module)
        found = found or self.attribute(source, imported.name) or submodule
        if found or (source.is_package and imported.name.startswith("_")):  # A build may make it.
            return found or UNKNOWN
        if site.module.is_stub:
            return self._declared(source, imported.name)
        return UNKNOWN if source.is_stub else None  # Compiled code may have more than its stub.

    def _so_far(self, package: Module, name: str, importer: Module) -> Target | None:
        """What a name that a package binds twice means while the package loads the importer."""
        if not package.is_package or len(package.summary.names.get(name, ())) < 2:
            return None
        loading = (
            definition.at
            for definitions in package.summary.names.values()
            for definition in definitions
            if isinstance(definition.value, Import) and definition.standing is Standing.LIVE
            if package.absolute(definition.value.module) == importer.name
        )
        at = min(loading, default=None)
        return None if at is None else self.bound(package, name, at)

    def is_within_project(self, name: str) -> bool:
        """A namespace package is shared, so a module that is missing from one is another's."""
        while name not in self.modules:
            name = name.rpartition(".")[0]
        return self.modules[name].path is not None


def leading(definitions: Sequence[Definition]) -> Definition | None:
    """The definition that decides what a name is."""
    if len(definitions) < 2:
        return definitions[0] if definitions else None
    return max(definitions, key=_precedence)


def is_type_variable(target: Target | None) -> bool:
    return (
        isinstance(target, Entity)
        and isinstance(target.value, Call)
        and target.value.callee.endswith(("TypeVar", "ParamSpec", "TypeVarTuple"))
    )


def _has_parameter(function: Entity, name: str) -> bool:
    signature = function.value.signature if isinstance(function.value, Function) else None
    return signature is not None and name in [each.name for each in signature.parameters]


def _precedence(definition: Definition) -> tuple[bool, int, int]:
    return not isinstance(definition.value, Declared), -definition.standing, definition.at
