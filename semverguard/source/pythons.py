"""The Python for which a project's version tests are read. It is never the one that runs us."""

from contextlib import suppress
from functools import cache
from itertools import product

Python = tuple[int, int, int]

USUAL: Python = (3, 11, 7)
LAST_MINOR = 24


@cache
def leading_python(*requirements: str | None) -> Python:
    """The first from 3.11 on that each `requires-python` admits, or else the last before it.

    Where they have none in common, the last of them decides.
    """
    if not any(requirements):
        return USUAL
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    minors = (*range(USUAL[1], LAST_MINOR + 1), *reversed(range(USUAL[1])))
    with suppress(InvalidSpecifier):
        admitted = SpecifierSet(",".join(filter(None, requirements)))
        for minor, micro in product(minors, (USUAL[2], 99, *range(20))):
            if f"3.{minor}.{micro}" in admitted:
                return 3, minor, micro
    return leading_python(*requirements[1:])
