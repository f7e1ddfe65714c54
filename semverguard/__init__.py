"""A release gate for Python libraries.

The names here are the whole Python API. The modules beneath are not part of it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semverguard.commands.library import check, diff
    from semverguard.errors import SemverguardError
    from semverguard.policy.load import load_policy
    from semverguard.policy.report import Diff, Finding, Report
    from semverguard.policy.schema import Policy

__all__ = [
    "Diff",
    "Finding",
    "Policy",
    "Report",
    "SemverguardError",
    "check",
    "diff",
    "load_policy",
]

# Loaded on first use, so that the command line starts quickly.
_MODULES = {
    "Diff": "semverguard.policy.report",
    "Finding": "semverguard.policy.report",
    "Policy": "semverguard.policy.schema",
    "Report": "semverguard.policy.report",
    "SemverguardError": "semverguard.errors",
    "check": "semverguard.commands.library",
    "diff": "semverguard.commands.library",
    "load_policy": "semverguard.policy.load",
}

if not TYPE_CHECKING:  # Type checkers would take it to supply every misspelt name.

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
