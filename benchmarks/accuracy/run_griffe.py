"""Print griffe's breakages as JSON: `run_griffe.py OLD_FOLDER NEW_FOLDER PACKAGE...`.

This runs in the peers' environment. It loads each side as `griffe check` does, importing compiled
modules, with three favours: a distribution's packages are loaded together, each side's modules are
imported afresh, and where griffe stops at an alias into a dependency that dependency is loaded too,
and griffe starts again.
"""

import json
import sys
from typing import Any

import griffe  # type: ignore[import-not-found]

_RULES = {
    "OBJECT_REMOVED": "member-removed",
    "OBJECT_CHANGED_KIND": "kind-changed",
    "CLASS_REMOVED_BASE": "base-removed",
    "PARAMETER_REMOVED": "parameter-removed",
    "PARAMETER_MOVED": "parameter-moved",
    "PARAMETER_CHANGED_KIND": "parameter-kind-narrowed",
    "PARAMETER_CHANGED_DEFAULT": "default-changed",
    "PARAMETER_CHANGED_REQUIRED": "parameter-made-required",
    "PARAMETER_ADDED_REQUIRED": "parameter-added-required",
    "ATTRIBUTE_CHANGED_VALUE": "value-changed",
    "ATTRIBUTE_CHANGED_TYPE": "annotation-changed",
    "RETURN_CHANGED_TYPE": "annotation-changed",
}


def _other_names(found: Any) -> list[str]:
    """The names under which griffe may have reached a definition, which may have moved."""
    if found.is_alias:
        return []
    inherited = (f"{path}.{found.name}" for path in found.parent.aliases) if found.parent else ()
    return sorted({*found.aliases, *inherited}, key=lambda path: (len(path), path))


def _finding(breakage: Any) -> dict[str, Any]:
    rule = _RULES[breakage.kind.name]
    values = (breakage.old_value, breakage.new_value)
    bases = map(str, breakage.old_value) if rule == "base-removed" else ()
    return {
        "rule": rule,
        "symbol": breakage.obj.path,
        "parameter": next((v.name for v in values if isinstance(v, griffe.Parameter)), None),
        "also": [] if rule == "member-removed" else _other_names(breakage.obj),
        "text": " ".join([breakage.kind.value, *bases]),
    }


def _load(folder: str, packages: list[str]) -> Any:
    for name in [name for name in sys.modules if name.partition(".")[0] in sys.argv[3:]]:
        del sys.modules[name]
    loader = griffe.GriffeLoader(search_paths=[folder, *sys.path])
    for package in packages:
        loader.load(package, try_relative_path=False)
    loader.resolve_aliases()
    return loader.modules_collection


def _findings(folders: list[str], packages: list[str], extra: list[str]) -> list[dict[str, Any]]:
    try:
        old, new = (_load(folder, [*extra, *packages]) for folder in folders)
        pairs = (griffe.find_breaking_changes(old[name], new[name]) for name in packages)
        return [_finding(breakage) for breakages in pairs for breakage in breakages]
    except griffe.AliasResolutionError as error:
        dependency = error.alias.target_path.partition(".")[0]
        if dependency in (*extra, *packages):
            raise
        return _findings(folders, packages, [*extra, dependency])


if __name__ == "__main__":
    json.dump(_findings(sys.argv[1:3], sys.argv[3:], []), sys.stdout)
