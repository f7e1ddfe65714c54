"""List what the rarer major rules find in published releases, for someone to read and label.

python -m benchmarks.survey [NAME...]     It reads wheels from the package index.

The accuracy benchmark holds too few of these findings to judge the rules by. This compares the
first release of each of a project's last nine minor versions with the next, and installs nothing.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

from benchmarks import workshop
from semverguard.releases.index import Index
from semverguard.releases.readers import Readers

RULES = """
command-removed option-removed option-made-required option-value-refused slots-added
subclassing-broken import-broken submodule-unloaded member-disabled hook-changed result-changed
extra-removed entry-point-removed default-changed variadic-removed
"""
# Once a rule has been narrowed on these, an independent figure needs a new list.
PROJECTS = """
authlib bandit cibuildwheel cookiecutter datasette deepdiff deptry docker dulwich hatch hvac
hypercorn molecule mycli pip-audit rasterio safety towncrier twine virtualenv
"""
_MINORS = 9


def _versions(name: str) -> list[str]:
    firsts: dict[tuple[int, int], str] = {}
    for version, link, _ in Index(name, Readers()).releases:
        if link.is_wheel and not (link.is_yanked or version.is_prerelease):
            firsts.setdefault((version.major, version.minor), str(version))
    return list(firsts.values())[-_MINORS:]


def _compared(name: str, old: str, new: str) -> dict[str, Any]:
    sides = [f"{name}=={old}", f"{name}=={new}"]
    command = [*workshop.product(), "diff", *sides, "--format", "json"]
    run = subprocess.run(command, cwd=workshop.WORK, capture_output=True, text=True)
    return {"error": run.stderr.strip()} if run.returncode else json.loads(run.stdout)


def _reports(name: str) -> dict[str, Any]:
    pairs = pairwise(_versions(name))
    return {f"{name} {old}..{new}": _compared(name, old, new) for old, new in pairs}


def main() -> None:
    workshop.WORK.mkdir(exist_ok=True)
    names, pairs = sys.argv[1:] or PROJECTS.split(), 0
    with ThreadPoolExecutor(3) as pool:
        for reports in pool.map(_reports, names):
            for pair, report in reports.items():
                if "error" in report:
                    print(f"{pair} no report: {report['error']}", flush=True)
                    continue
                pairs += 1
                for change in report["changes"]:
                    if change["rule"] in RULES.split() and change["level"] == "major":
                        print(pair, change["rule"], change["symbol"], change["message"], flush=True)
    print(f"{pairs} pairs of {len(names)} projects")


if __name__ == "__main__":
    main()
