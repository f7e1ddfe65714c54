"""Run the gate on tidetable, a small library that is about to release a break as 1.5.0.

`Station.table` gains a first parameter, so `station.table(12)` still runs and means something
else. This makes that edit in a throw-away git repository, updates the goldens, and exits with 0
if the gate then refuses the release.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LIBRARY = Path(__file__).parent / "tidetable"
EDITS = [
    ("pyproject.toml", "1.4.0", "1.5.0"),
    ("tidetable/__init__.py", "table(self, hours=24", "table(self, start=0, hours=24"),
    ("tidetable/__init__.py", "range(0, hours, step)", "range(start, start + hours, step)"),
]
# No setting of the user's, such as signing, has a say in the throw-away repository.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


def git(folder: str, *arguments: str) -> None:
    identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, env=ENVIRONMENT, check=True)


def semverguard(folder: str, *arguments: str) -> int:
    print(f"$ semverguard {' '.join(arguments)}", flush=True)
    command = [sys.executable, "-m", "semverguard", *arguments]
    code = subprocess.run(command, cwd=folder, env=ENVIRONMENT).returncode
    print()
    return code


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(LIBRARY, folder, dirs_exist_ok=True)
        git(folder, "init", "--quiet", "--initial-branch=main")
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", "Release 1.4.0")
        git(folder, "tag", "v1.4.0")
        for name, before, after in EDITS:
            file = Path(folder, name)
            file.write_text(file.read_text("utf-8").replace(before, after), "utf-8")
        semverguard(folder, "snapshot")
        code = semverguard(folder, "check")
    print(f"It exited with {code}. A gate that refuses a release exits with 1.")
    return 0 if code == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
