"""`python -m semverguard.action`: the Action's check step."""

import os
import sys

from semverguard.action.step import run_step

if __name__ == "__main__":
    sys.exit(run_step(os.environ))
