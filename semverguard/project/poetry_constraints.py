"""Poetry's table of dependencies, spelled as the standard's requirements."""

import re
from collections.abc import Iterator
from typing import Any

from semverguard.project.selection import table, texts

_CLAUSE = re.compile(r"(\^|[~<>!=]=|[~<>=])?\s*(\d[\w.*+!-]*)")


def requirements_in(dependencies: dict[str, Any]) -> Iterator[str]:
    """Those of every installation."""
    for name, wanted in dependencies.items():
        for choice in wanted if isinstance(wanted, list) else [wanted]:
            options = {"version": choice} if isinstance(choice, str) else table(choice)
            if name != "python" and not options.get("optional"):
                yield _requirement(name, options)


def _requirement(name: str, options: dict[str, Any]) -> str:
    extras = ",".join(texts(options.get("extras")))
    versions = ",".join(map("".join, _clauses(options.get("version"))))
    markers = [f'python_version {how} "{bound}"' for how, bound in _clauses(options.get("python"))]
    markers += (f'sys_platform == "{platform}"' for platform in texts(options.get("platform")))
    markers += (f"({marker})" for marker in texts(options.get("markers")))
    text = f"{name}[{extras}]{versions}" if extras else name + versions
    return f"{text}; {' and '.join(markers)}" if markers else text


def _clauses(constraint: object) -> Iterator[tuple[str, str]]:
    """The standard has no "or", so a choice of ranges gives no bounds."""
    if not isinstance(constraint, str) or "|" in constraint:
        return
    for how, bound in _CLAUSE.findall(constraint):
        if how not in ("^", "~"):
            yield "==" if how in ("", "=") else how, bound
            continue
        numbers = [int(part) for part in re.split(r"[^\d.]", bound)[0].split(".") if part]
        first_nonzero = next((at for at, number in enumerate(numbers) if number), len(numbers) - 1)
        kept = first_nonzero if how == "^" else min(1, len(numbers) - 1)
        yield ">=", bound
        yield "<", ".".join(map(str, [*numbers[:kept], numbers[kept] + 1]))
