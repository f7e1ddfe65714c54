"""`python -m semverguard`."""

import sys

from semverguard.cli import main

if __name__ == "__main__":
    sys.exit(main())
