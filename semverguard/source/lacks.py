"""Whether a module that is imported and is not there will be in the wheel.

Resolving only sees that it is missing. The build settings and git's ignore rules may know why.
"""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache

from msgspec.structs import replace

from semverguard.model.api import Lack, Scope, Surface
from semverguard.project.files import Project
from semverguard.project.layout import ModuleFiles, shipped_from
from semverguard.project.selection import ignoring, placed, table
from semverguard.trees.tree import MemoryTree, Overlay


def lacks_in(surface: Surface) -> Iterator[Lack]:
    return (lack for scope in surface.values() if scope.loading for lack in scope.loading.lacks)


def with_lacks(surface: Surface, changed: Mapping[Lack, Lack | None]) -> Surface:
    """With those lacks replaced, or dropped."""
    scopes: dict[Scope, Scope] = {}
    for scope in surface.values() if changed else ():
        if scope.loading and not changed.keys().isdisjoint(scope.loading.lacks):
            lacks = filter(None, (changed.get(lack, lack) for lack in scope.loading.lacks))
            scopes[scope] = replace(scope, loading=replace(scope.loading, lacks=tuple(lacks)))
    return {path: scopes.get(scope, scope) for path, scope in surface.items()}


def explained(
    surface: Surface, project: Project, modules: Mapping[str, ModuleFiles]
) -> dict[Lack, Lack | None]:
    """A module that is in the tree, but left out, is certain to lack. An ignored one is made."""
    if project.is_wheel:
        return {}
    found: dict[Lack, Lack | None] = {}
    generated: dict[Lack, list[str]] = {}
    for lack in dict.fromkeys(lacks_in(surface)):
        init, stem = _place_of(lack, modules)
        if not stem:
            continue
        if any(path.endswith(".py") for path in placed(project, stem, stem)):
            found[lack] = replace(lack, is_certain=True)
        elif _is_forced(project, lack.target):
            found[lack] = replace(lack, is_certain=False)
        elif lack.is_certain and not _is_ignored(project, init):
            forms = (f"{stem}.py", f"{stem}/__init__.py")
            generated[lack] = [path for path in forms if _is_ignored(project, path)]
    made = {path: b"" for paths in generated.values() for path in paths}
    # Hatch leaves an ignored file out unless it is told otherwise.
    built = Overlay(project.tree, MemoryTree(made, ""), made) if made else None
    shipped = set(shipped_from(built).values()) if built else set()
    for lack, paths in generated.items():
        if not shipped.isdisjoint(paths):
            found[lack] = replace(lack, is_certain=False)
    return found


def in_sibling(
    surface: Surface,
    sibling: Project,
    modules: Mapping[str, ModuleFiles],
    compiled: Collection[str],
) -> dict[Lack, Lack | None]:
    """What another project of the repository lacks, its own build may make."""
    found: dict[Lack, Lack | None] = {}
    made = {name.rpartition(".")[2] for name in compiled}
    for lack in dict.fromkeys(lacks_in(surface)):
        init, stem = _place_of(lack, modules)
        if lack.target and lack.importer in modules and modules[lack.importer].source:
            found[lack] = None  # Its own check tells of that.
        elif stem:
            forms = (f"{stem}.py", f"{stem}/__init__.py")
            is_generated = any(_is_ignored(sibling, path) for path in forms)
            is_generated = is_generated and not _is_ignored(sibling, init)
            is_made = is_generated or lack.target.rpartition(".")[2] in made
            found[lack] = replace(lack, is_certain=not is_made)
    return found


def _place_of(lack: Lack, modules: Mapping[str, ModuleFiles]) -> tuple[str, str]:
    """The `__init__.py` of the nearest package, and the missing module's path with no suffix."""
    package = "" if lack.is_foreign else lack.target
    while package and package not in modules:
        package = package.rpartition(".")[0]
    init = modules[package].source if package and modules[package].is_package else None
    if not init:
        return "", ""
    return init, posixpath.dirname(init) + lack.target.removeprefix(package).replace(".", "/")


def _is_ignored(project: Project, path: str) -> bool:
    parts = path.split("/")
    for depth in range(len(parts)):
        rules = project.text("/".join([*parts[:depth], ".gitignore"]))
        if _matcher(rules)("/".join(parts[depth:])):
            return True
    return project.tree.is_ignored_above(path)


@lru_cache(maxsize=16)
def _matcher(rules: str) -> Callable[[str], bool]:
    return ignoring(rules.splitlines())


def _is_forced(project: Project, module: str) -> bool:
    """Whether Hatch maps it in from a file that is made elsewhere."""
    tables = ("hatch.build.force-include", "hatch.build.targets.wheel.force-include")
    homes = (str(home) for name in tables for home in table(project.tool(name)).values())
    path = f"{module.replace('.', '/')}/"
    return any(
        path.startswith(f"{home.removesuffix('.py').strip('/')}/") for home in homes if "/" in home
    )
