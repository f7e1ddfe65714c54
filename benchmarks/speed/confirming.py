"""`--confirm` on a large compiled library, from its wheels."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks import workshop

from .measure import Command, CommandError, measure
from .table import MISSED, cost_cell, mark

HEADER = ("Work", "Reading alone", "With `--confirm`", "Target")
NAME, OLD, NEW = "numpy", "1.26.4", "2.0.0"
TITLE = f"{NAME} {OLD} to {NEW}"
SECONDS = 20


def _wheel(version: str) -> Path:
    def download(draft: Path) -> None:
        pip = ["uv", "tool", "run", "--quiet", "--python", sys.executable, "pip", "download"]
        options = ["--quiet", "--no-deps", "--only-binary", NAME, "--dest", draft]
        subprocess.run([*pip, *options, f"{NAME}=={version}"], check=True)

    [wheel] = workshop.built(f"wheels/{NAME}-{version}", download).iterdir()
    return wheel


def row() -> list[str]:
    diff = [*workshop.product(), "diff", _wheel(OLD), _wheel(NEW), "--no-cache", "--format", "json"]
    try:
        reading, _ = measure(Command(diff, workshop.WORK), 1)
        cost, reports = measure(Command([*diff, "--confirm"], workshop.WORK), 1)
    except CommandError as error:
        return [TITLE, f"{MISSED}: {error}"]
    if not all(any(each["confirmed"] for each in json.loads(r)["changes"]) for r in reports):
        return [TITLE, f"{MISSED}: importing confirmed nothing"]
    target = f"under {SECONDS} s {mark(cost.seconds < SECONDS)}"
    return [TITLE, cost_cell(reading), cost_cell(cost), target]
