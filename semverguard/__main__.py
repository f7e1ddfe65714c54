"""The `semverguard` process, and `python -m semverguard`."""

import gc
import sys

# Nearly all that a run allocates lives to its end, so frequent collections only cost time.
_ALLOCATIONS_PER_COLLECTION = 1_000_000


def run() -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, 1, 1)
    from semverguard.cli import main

    code = main()
    gc.freeze()  # Spares the last collection, of memory that the system takes back anyway.
    sys.exit(code)


if __name__ == "__main__":
    run()
