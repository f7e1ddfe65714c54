"""`python -m semverguard.action`: the Action's check step."""

import os
import sys

from semverguard.action.step import run_step

if __name__ == "__main__":
    # Our interpreter has found its libraries. The job's own must not be given them.
    if "JOB_LIBRARY_PATH" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ["JOB_LIBRARY_PATH"]
    sys.exit(run_step(os.environ))
