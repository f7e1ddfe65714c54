"""Markdown tables, and the hardware that their figures come from."""

import os
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path

from .measure import Cost

MISSED = "**missed**"


def mark(met: bool) -> str:
    return "met" if met else MISSED


def cost_cell(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bool:
    """Print rows as they come, and say whether all met their targets."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    all_met = True
    for row in rows:
        cells = [cell.replace("|", "\\|") for cell in row] + [""] * (len(header) - len(row))
        print(f"| {' | '.join(cells)} |", flush=True)
        all_met &= not any(MISSED in cell for cell in row)
    return all_met


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores,"
        f" {gigabytes:.0f} GB, {platform.system()}, Python {platform.python_version()}"
    )
