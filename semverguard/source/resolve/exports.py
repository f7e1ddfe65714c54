"""Which modules, and which of their names, are public."""

from collections.abc import Iterator

from semverguard.source import conventions
from semverguard.source.resolve.names import Names, is_type_variable, leading
from semverguard.source.resolve.targets import Entity, External, Module
from semverguard.source.summarise.summary import (
    Class,
    Declared,
    Definition,
    Deleted,
    Function,
    Import,
    Standing,
)

VERSION = "__version__"


def is_named_like_a_test(name: str) -> bool:
    return conventions.TEST_FILES.search(name.rpartition(".")[2]) is not None


def test_packages(modules: set[str]) -> set[str]:
    """`tests`, and `test` where it holds test files: `pkg.test` may well be tools for users."""
    holders = {name.rpartition(".")[0] for name in modules if is_named_like_a_test(name)}
    suites = {
        ".".join(h.split(".")[: h.split(".").index("test") + 1])
        for h in holders
        if "test" in h.split(".")
    }
    return suites | {
        name for name in modules if name.rpartition(".")[2] in conventions.TEST_MODULES
    }


def holds_tests(module: Module) -> bool:
    for name, definitions in module.summary.names.items():
        value = definitions[-1].value
        methods = value.names if isinstance(value, Class) else ()
        if isinstance(value, Function) and name.startswith("test"):
            return True
        if any(method.startswith("test") for method in methods):
            return True
    return False


def registered_in(module: Module, names: Names) -> list[str]:
    """The names that it, or a package above it, makes its submodules through `sys.modules`."""
    keys = (
        (each.name + key if key.startswith(".") else key).rpartition(".")
        for each in (module, *names.packages_above(module))
        for key in each.summary.registered
    )
    return [name for parent, _, name in keys if parent == module.name and name]


class Exports:
    def __init__(self, names: Names) -> None:
        self._names = names

    def public_names(self, module: Module) -> Iterator[str]:
        """Candidates only: a name that turns out not to exist is no member."""
        listed = self._names.stars.listed(module)
        if listed:
            yield from listed.names
        if fallback := self._names.fallback(module):
            yield from (name for name in fallback.served if name[:1] != "_")
        if listed and listed.complete:
            return
        is_open = self._names.open_because(module) is not None
        yield from self._by_convention(module, is_open)
        if module.stub and (is_open or (fallback and fallback.for_stub)):
            yield from self.public_names(module.stub)

    def also_public(self, module: Module) -> Iterator[str]:
        """Public besides the listed names: the version, a stub's names, and module aliases."""
        if "." not in module.name:
            is_bound = self._names.bound(module, VERSION) or self._names.served(module, VERSION)
            if is_bound:
                yield VERSION
        listed = self._names.stars.listed(module)
        if module.stub and not (listed and listed.complete):
            yield from self.public_names(module.stub)
        yield from (name for name in registered_in(module, self._names) if name[0] != "_")

    def bound_names(self, module: Module) -> Iterator[str]:
        yield from module.summary.names
        if fallback := self._names.fallback(module):
            yield from fallback.served
        yield from self._names.stars.starred(module).sources
        for package in self._names.packages_above(module):
            yield from package.summary.attachments

    def _by_convention(self, module: Module, is_open: bool) -> Iterator[str]:
        for name in module.summary.names:
            if self._is_offered(module, name, is_open):
                yield name
        if not module.summary.stars:
            return
        values = (each[-1].value for each in module.summary.names.values())
        has_own = not module.is_package and any(isinstance(v, Class | Function) for v in values)
        for name, (star, source) in self._names.stars.starred(module).sources.items():
            if name[:1] == "_" or (star.standing is Standing.TYPING and not is_open):
                continue
            if has_own and _is_from_above(module, star):
                continue  # It is for the module's own use, and the package may be half imported.
            listed = self._names.stars.listed(source)
            is_listed = listed is not None and name in listed.names
            if is_listed or self._is_offered(source, name, is_open=False, into=module):
                yield name

    def _is_offered(
        self, module: Module, name: str, is_open: bool, into: Module | None = None
    ) -> bool:
        """Whether a name that a module binds is public, there or where `*` takes it."""
        if name.startswith("_"):
            return False
        definition = leading(module.summary.names.get(name, ()))
        if definition is None:
            return module.stub is not None and self._is_offered(module.stub, name, is_open)
        value = definition.value
        is_declared = isinstance(value, Declared) and not module.is_stub
        is_hint = is_declared or definition.standing is Standing.TYPING
        if definition.standing is Standing.INCIDENTAL or isinstance(value, Deleted):
            return False
        if is_hint and not (is_open or self._names.served(module, name)):
            return False
        if not isinstance(value, Import) or value.explicit:
            return True
        # A stub's plain import tells nothing of the compiled module's names.
        if not (module.is_package or (into and into.is_package and not module.is_stub)):
            return False
        if module.absolute(value.module) not in self._names.modules:
            return value.module.startswith(".") or self._is_own(module.absolute(value.module))
        target = self._names.attribute(module, name)
        if isinstance(target, Module):
            is_ancestor = f"{module.name}.".startswith(f"{target.name}.")
            return module.is_package and not is_ancestor
        return not isinstance(target, External) or self._is_passed_on(module, value)

    def _is_own(self, name: str) -> bool:
        top = self._names.modules.get(name.partition(".")[0])
        return top is not None and top.path is not None

    def _is_passed_on(self, module: Module, imported: Import) -> bool:
        """Whether another project's object is public in the module that it is taken from."""
        source = self._names.modules[module.absolute(imported.module)]
        listed = self._names.stars.listed(source)
        if listed and imported.name in listed.names:
            return True
        definition = leading(source.summary.names.get(imported.name or "", ()))
        value = definition.value if definition else None
        return value is not None and (not isinstance(value, Import) or value.explicit)


def _is_from_above(module: Module, star: Definition) -> bool:
    assert isinstance(star.value, Import)
    return module.name.startswith(f"{module.absolute(star.value.module)}.")


def is_api(target: object) -> bool:
    return target is not None and not (isinstance(target, Entity) and is_type_variable(target))
