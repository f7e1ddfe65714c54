"""Modules that still import what a dropped requirement brought."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from semverguard.model.api import Dropped, Kind, Lack, Location
from semverguard.model.requirements import Machine, by_name, machines, only_under
from semverguard.model.stdlib import is_stdlib
from semverguard.source.importable import Source
from semverguard.source.install.extras import ExtrasInUse
from semverguard.source.install.packages import is_imported, suppliers, supplies
from semverguard.source.install.standard_library import first_minor
from semverguard.source.summarise.summary import ImportStatement

_Import = tuple[str, str, Location]  # The importer, and the dotted name that it asks for.


def dropped_lacks(old: Source, new: Source) -> Iterator[tuple[str, Lack]]:
    """Each with a module that cannot do without the import."""
    was, now = old.listed.distribution, new.listed.distribution
    if was.requirements is None or now.requirements is None:
        return
    yield from _of_every_installation(old, new)
    yield from _of_extras(old, new)


def _of_every_installation(old: Source, new: Source) -> Iterator[tuple[str, Lack]]:
    was, now = old.listed.distribution, new.listed.distribution
    before, after = by_name(was.requirements or ()), by_name(now.requirements or ())
    earlier = machines(old.listed.requires_python)
    shared = [each for each in machines(new.listed.requires_python) if each in earlier]
    declared = {*before, *after, *by_name((*was.optional, *now.optional))}

    @cache
    def left_on(machine: Machine) -> tuple[tuple[str, ...], dict[str, list[_Import]]]:
        """The requirements there, and the imports that they do not serve, by their suppliers.

        Those that no declared distribution is known to supply stand under "".
        """
        left = {name for name, lines in after.items() if any(map(machine.installs, lines))}
        unserved = defaultdict(list)
        for each in _foreign_imports(new, machine):
            if left.isdisjoint(known := suppliers(each[1])):
                for name in known & declared or [""]:
                    unserved[name].append(each)
        lines = (line for each in after.values() for line in each)
        return tuple(map(str, filter(machine.installs, lines))), unserved

    for name, lines in before.items():
        if not (lost := only_under(lines, after.get(name, []), shared)):
            continue
        machine = lost[0]
        others, unserved = left_on(machine)
        is_known = name in unserved
        imports = unserved.get(name if is_known else "", [])
        if not is_known and (not imports or is_imported(name, old, old.paths)):
            continue  # We know what it brought, and nothing needs that any more.
        dropped = Dropped(name, is_known, others, *machine)
        is_optional = _is_optional(name, new, lost, shared)
        for importer, module, location in imports:
            needing = new.imports.needing(importer)
            if not is_optional or _is_core(needing, new):
                target = module if is_known else module.partition(".")[0]
                lack = Lack(importer, location, _package(name, target), unmet=dropped)
                yield from ((each, lack) for each in needing)


def _of_extras(old: Source, new: Source) -> Iterator[tuple[str, Lack]]:
    """An extra stays, but nothing asks any more for a distribution that it held."""
    was, now = old.listed.distribution, new.listed.distribution
    declared = by_name((*(now.requirements or ()), *now.optional))
    held = {
        name: extra
        for extra, texts in sorted(was.by_extra.items(), key=lambda item: -len(item[1]))
        for name in by_name(texts)
        if extra in now.by_extra and name not in declared
    }
    required = by_name(was.requirements or ())
    for machine in machines(new.listed.requires_python)[:1]:
        for name, extra in held.items():
            if name in required or not is_imported(name, new, new.paths):
                continue
            if not ExtrasInUse(old, new).is_for_users(extra):
                continue
            lines = by_name((*(now.requirements or ()), *now.by_extra[extra])).values()
            left = (line for each in lines for line in each if machine.installs(line, extra))
            others = tuple(str(line).partition(";")[0] for line in left)
            dropped = Dropped(name, True, others, *machine)
            for importer, module, location in _foreign_imports(new, machine):
                if supplies(name, module) and declared.keys().isdisjoint(suppliers(module)):
                    lack = Lack(importer, location, _package(name, module), unmet=dropped)
                    yield from ((each, lack) for each in new.imports.needing(importer))


def _foreign_imports(source: Source, machine: Machine) -> Iterator[_Import]:
    """Those that nothing guards there, and the first of each package in a module."""
    minor = int(machine.python.partition(".")[2])
    for module, statements in source.imports.statements.items():
        seen = set()
        for each in statements:
            top = each.module.partition(".")[0]
            is_own = not top or (top in source.listed.modules and top not in source.listed.shared)
            name = f"{each.module}.{each.name}" if each.name else each.module
            if top in source.listed.shared:
                is_own = each.module in source.listed.modules - source.listed.shared
                is_own = is_own or name in source.listed.modules
            is_passed_over = is_own or is_stdlib(f"{top}.") or each.module in seen
            if not is_passed_over and _runs_on(minor, each):
                seen.add(each.module)
                yield module.name, name, Location(module.path or "", each.line)


def _runs_on(minor: int, statement: ImportStatement) -> bool:
    """A fallback runs on the Pythons whose standard library lacks what was tried first."""
    is_needed = any(first_minor(*tried)[0] > minor for tried in statement.instead_of)
    return is_needed or statement.is_unguarded_on(minor)


def _package(distribution: str, module: str) -> str:
    """The outermost part of the dotted name that is the distribution's."""
    while supplies(distribution, parent := module.rpartition(".")[0]):
        module = parent
    return module


def _is_optional(name: str, source: Source, lost: list[Machine], shared: list[Machine]) -> bool:
    """Whether an extra, or a platform, still gets it. A module may serve only that."""
    now = source.listed.distribution
    holders = (extra for extra, texts in now.by_extra.items() if name in by_name(texts))
    kept = {each.platform for each in shared} - {each.platform for each in lost}
    is_for_a_platform = bool(kept) and name in by_name(now.requirements or ())
    return is_for_a_platform or any(map(ExtrasInUse(source, source).is_for_users, holders))


def _is_core(needing: set[str], source: Source) -> bool:
    """Whether a top-level package is among these modules, or all that offer anything are."""
    modules = {
        scope.origin or "": scope
        for scope in source.listed.as_imported().values()
        if scope.loading and scope.origin not in source.listed.shared
    }
    tops = [name for name in modules if name.rpartition(".")[0] not in modules]
    offering = {
        name
        for name, scope in modules.items()
        if any(
            each.kind is not Kind.MODULE and key[0] != "_" for key, each in scope.members.items()
        )
    }
    return not needing.isdisjoint(tops) or offering <= needing
