"""Room for resolving long chains of imports and base classes, which is done by recursion."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from semverguard.errors import SemverguardError

MAX_LINKS = 1000
_RECURSION_LIMIT = 8000  # Enough for a thousand links.


@contextmanager
def recursion_limit(at_least: int) -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, at_least))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


@contextmanager
def long_chains(side: str) -> Iterator[None]:
    try:
        with recursion_limit(_RECURSION_LIMIT):
            yield
    except RecursionError:
        raise SemverguardError(
            f"{side} has a chain of imports or base classes that is over the limit of 1,000 links. "
            "Shorten it, or leave its package out with --package."
        ) from None
