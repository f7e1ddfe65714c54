"""Room for resolving long chains of imports and base classes, which is done by recursion."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from semverguard.errors import SemverguardError

_RECURSION_LIMIT = 8000  # Enough for a thousand links.


@contextmanager
def long_chains(side: str) -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    except RecursionError:
        raise SemverguardError(
            f"{side} has a chain of imports or base classes that is over the limit of 1,000 links. "
            "Shorten it, or leave its package out with --package."
        ) from None
    finally:
        sys.setrecursionlimit(limit)
