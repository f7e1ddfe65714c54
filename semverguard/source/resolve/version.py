"""The version that a module assigns to a name."""

import ast
from collections.abc import Mapping

from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, Module
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.summary import Constant, Formula, Reference

_STAGES = {"alpha": "a", "beta": "b", "candidate": "rc"}


def assigned_version(
    modules: Mapping[str, Module], module: Module, name: str
) -> tuple[str, str] | None:
    """The version's text, and the path of the file that spells it."""
    names = Names(modules)
    values = Values(names, lambda _: False)
    # Asking for the attribute would read every module that a star import leads to.
    definition = leading(module.summary.names.get(name, ()))
    target = definition and names.follow(module, name, definition)
    if not isinstance(target, Entity):
        return None
    value = _literal(values.constant_of(target))
    if value is None and isinstance(target.value, Formula) and "[" not in target.value.text:
        # `".".join(map(str, VERSION))` and `get_version(VERSION)` spell out their tuple.
        nodes = ast.walk(ast.parse(target.value.text))
        operands = (Reference(node.id) for node in nodes if isinstance(node, ast.Name))
        found = (_literal(values.constant(target.site, operand)) for operand in operands)
        value = next((each for each in found if isinstance(each, tuple | list)), None)
    if isinstance(value, tuple | list):
        parts = value[: value.index("final")] if "final" in value else value
        value = ".".join(_STAGES.get(str(p), str(p)).strip(".") for p in parts if p != "")
    return (value, target.module.path or "") if isinstance(value, str) else None


def _literal(constant: Constant | None) -> object:
    try:
        return constant and ast.literal_eval(constant.text or constant.for_now or "None")
    except (ValueError, SyntaxError):
        return None
