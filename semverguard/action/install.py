"""The Action's install step: a script, run before anything but the standard library is there."""

import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

_FOR_THE_PROJECT = {
    f"PIP_{name}"
    for name in (
        "CONSTRAINT",
        "BUILD_CONSTRAINT",
        "REQUIREMENT",
        "REQUIRE_HASHES",
        "TARGET",
        "PREFIX",
        "ROOT",
        "PYTHON",
    )
}


def install(checkout: Path, temporary: Path) -> Path:
    """The interpreter of an environment that holds `checkout`. A job makes it only once."""
    name = hashlib.sha256(os.fsencode(f"{checkout}\n{sys.executable}")).hexdigest()[:12]
    folder = temporary / "semverguard" / f"venv-{name}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    finished = folder / "finished"
    if not finished.exists():
        venv.create(folder, clear=True, symlinks=os.name != "nt", with_pip=True)
        options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-user"]
        wanted = ["--requirement", str(checkout / "requirements" / "runtime.lock"), str(checkout)]
        # The job's pins and folders are meant for its own project. Its index is of use.
        environment = {k: v for k, v in os.environ.items() if k not in _FOR_THE_PROJECT}
        command = [str(python), "-I", "-m", "pip", "install", *options, *wanted]
        subprocess.run(command, env=environment, check=True)
        finished.touch()
    return python


def main() -> int:
    if importlib.util.find_spec("ensurepip") is None:  # Debian ships it apart.
        print("::error title=semverguard::This Python has no ensurepip. Install python3-venv.")
        return 2
    try:
        python = install(Path(__file__).resolve().parents[2], Path(os.environ["RUNNER_TEMP"]))
    except subprocess.CalledProcessError:
        print("::error title=semverguard::pip could not install semverguard. Its log says why.")
        return 2
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"python={python}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
