"""Import statements: of the library, of the client's own modules, and of all else."""

import ast
import builtins

from semverguard.compare.outcomes import Status
from semverguard.impact import names
from semverguard.impact.access import Access, is_version_name
from semverguard.impact.frames import Frame
from semverguard.impact.ledger import Issue, unresolved
from semverguard.impact.uses import issues_of
from semverguard.impact.values import (
    OTHER,
    VAGUE,
    ClientModule,
    Foreign,
    Probe,
    Starred,
    Symbol,
    Value,
)
from semverguard.model.api import Kind
from semverguard.model.uses import Import


def plain_import(access: Access, frame: Frame, statement: ast.Import) -> None:
    for alias in statement.names:
        value = import_module(access, alias.name, alias)
        top = alias.name.partition(".")[0]
        if not alias.asname and top != alias.name:
            package = _top_level(access, top)
            value = value if isinstance(package, Issue) else package
        frame.bind(alias.asname or top, value, statement.lineno)


def from_import(access: Access, frame: Frame, statement: ast.ImportFrom) -> None:
    if statement.level:
        module: Value = ClientModule(access.world.modules.above(access.source, statement.level))
        for part in statement.module.split(".") if statement.module else ():
            module = _submodule(access, module, part, statement)
    else:
        module = import_module(access, statement.module or "", statement)
    for alias in statement.names:
        if alias.name == "*":
            _import_all(access, frame, module, statement)
        else:
            value = _imported(access, module, alias)
            frame.bind(alias.asname or alias.name, value, statement.lineno)


def import_module(access: Access, dotted: str, node: ast.AST) -> Value:
    top, *rest = dotted.split(".")
    module = access.settle(_top_level(access, top), node)
    if not isinstance(module, ClientModule):
        access.world.imported.add(dotted)
    for part in rest:
        module = _submodule(access, module, part, node)
        access.imported.add(getattr(module, "name", ""))
    for issue in issues_of(Import("dotted"), module):
        return access.report(issue, node)
    return module


def _top_level(access: Access, name: str) -> Value | Issue:
    world = access.world
    old, new = world.old.module(name), world.new.module(name)
    if new:
        return Symbol(name, old, new)
    if old:
        return names.removal(name, old, world.new, ModuleNotFoundError)
    stem = world.modules.top_level(name, access.source)
    return ClientModule(stem) if stem else Foreign(name)


def _submodule(access: Access, package: Value, name: str, node: ast.AST) -> Value:
    match package:
        case Symbol() if is_version_name(name) and not package.new.child(name):
            return access.attribute(package, name, node)
        case Symbol():
            found = names.submodule(package, name)
            value = access.settle(found, node)
            return (
                VAGUE if isinstance(found, Issue) and found.status is Status.UNRESOLVED else value
            )
        case ClientModule(stem):
            child = access.world.modules.child(stem, name)
            return ClientModule(child) if child else OTHER
        case Foreign():
            return Foreign(f"{package.name}.{name}")
    return package


def _imported(access: Access, module: Value, alias: ast.alias) -> Value:
    name = alias.name
    if module is VAGUE:  # The module was counted as unresolved.
        return Probe(is_version=True) if is_version_name(name) else VAGUE
    if isinstance(module, Probe):
        return module
    if not isinstance(module, Symbol):
        return access.settle(access.find(module, name), alias)
    found = access.find(module, name)
    if isinstance(found, Issue) and found.raises:
        found = found._replace(raises=ImportError)
    if isinstance(found, Symbol) and found.new.member.kind is Kind.MODULE:
        access.imported.add(found.name)
        access.world.imported.add(found.name)
        found = next(iter(issues_of(Import("dotted"), found)), found)
    value = access.settle(found, alias)
    if is_version_name(name) or is_version_name(module.name.rpartition(".")[2]):
        return Probe(is_version=True)
    return VAGUE if isinstance(found, Issue) and found.status is Status.UNRESOLVED else value


def _import_all(access: Access, frame: Frame, module: Value, statement: ast.ImportFrom) -> None:
    world = access.world
    if isinstance(module, ClientModule) and (source := world.modules.sources.get(module.stem)):
        for name in world.exports(source):
            frame.bind(name, world.export(source, name) or OTHER, statement.lineno)
    elif isinstance(module, Symbol):
        if module.new.scope is None:
            access.report(unresolved(module.name, "what it holds is not known"), statement)
        for name in names.starred_names(module):
            # Where the library no longer hides an earlier meaning of the name, that one holds.
            has_other_meaning = frame.read(name) is not None or hasattr(builtins, name)
            if not has_other_meaning or isinstance(names.starred(module, name), Symbol):
                frame.bind(name, Starred(module, name), statement.lineno)
