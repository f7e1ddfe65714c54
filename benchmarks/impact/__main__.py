"""Hold the lines that `semverguard impact` reports against the releases themselves.

For each trial in trials.toml, both releases and the clients are installed (this needs `uv`).
The judge shares no code with the product, and runs each reported use under both releases.

Precision. An import, or a chain of names that starts at one, is cut out of the client and run.
Any other use, such as one through `self`, is made on the class that the report names. A call is
bound with `inspect.signature` to arguments of its shape, and really made where that fails. An
override is called as its base demands. A line truly breaks if one of its reported uses works under
the old release, and under the new one raises or puts an argument into another parameter.

Recall. Every import and chain is run, reported or not. The lines that break are then sorted by
what the report says of them. Uses through instances are beyond this count.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.workshop import built, install, product

from .uses import ClientFile, Experiment, Spot

_HERE = Path(__file__).parent
_LISTS = ("breaks", "guarded", "doubts", "unresolved")
_COLUMNS = ("reported", "true", "by class", "break", *_LISTS[1:], "missed", "uses", "unseen")
Line = tuple[str, int]


def _client(requirement: str) -> Path:
    command = ["uv", "--quiet", "--no-config", "pip", "install", "--python", sys.executable]
    return built(
        f"clients/{requirement.replace('==', '-')}",
        lambda draft: subprocess.run(
            [*command, "--no-deps", "--target", draft, requirement], check=True
        ),
    )


def _report(library: str, sites: list[Path], client: Path) -> Any:
    sides = ["--from", sites[0] / library, "--to", sites[1] / library]
    command = [*product(), "impact", ".", *sides, "--format", "json"]
    done = subprocess.run(command, cwd=client, stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def _replay(site: Path, setup: str, experiments: list[Experiment]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        request, answer = Path(scratch, "request"), Path(scratch, "answer")
        request.write_text(json.dumps({"setup": setup, "experiments": experiments}))
        paths = os.pathsep.join(map(str, (site, _HERE.parent.parent)))
        command = [sys.executable, "-S", "-m", "benchmarks.impact.replay", request, answer]
        subprocess.run(command, cwd=scratch, env={"PYTHONPATH": paths}, check=True)
        return list(json.loads(answer.read_text()))


def _breaks(old: str, new: str) -> bool:
    if not old.startswith("ok") or not new.startswith("ok"):
        return old.startswith("ok") and new.startswith("fails")
    before, after = (each[2:].partition("|")[0].split() for each in (old, new))
    # A parameter with a new name in the same place is the same parameter.
    return any(
        was != now and (was in new.split() or now in old.split())
        for was, now in zip(before, after, strict=False)
    )


def _judge(library: str, trial: Any, requirement: str, verbose: bool) -> Counter[str]:
    sites = [install(library, each, trial.get("requires", ())) for each in trial["releases"]]
    client = _client(requirement)
    report = _report(library, sites, client)
    unread = {file["path"] for file in report["unread"]}
    paths = {path.relative_to(client).as_posix() for path in client.rglob("*.py")} - unread
    files = {path: ClientFile(client / path, library) for path in sorted(paths)}
    experiments = {(p, spot): each for p in files for spot, each in files[p].experiments()}
    for use in report["breaks"]:
        path, spot = use["path"], Spot(use["line"], use["column"])
        if (path, spot) not in experiments:
            experiments[path, spot] = files[path].on_named_class(spot, use["symbol"])
    runs = (_replay(site, trial.get("setup", ""), [*experiments.values()]) for site in sites)
    outcomes = dict(zip(experiments, zip(*runs, strict=True), strict=True))
    tally = Counter(uses=report["uses_checked"], unseen=len(report["unresolved"]))
    reported: dict[Line, list[tuple[str, Spot]]] = defaultdict(list)
    for use in report["breaks"]:
        reported[use["path"], use["line"]].append((use["path"], Spot(use["line"], use["column"])))
    for line, keys in reported.items():
        true = [key for key in keys if _breaks(*outcomes[key])]
        by_class = bool(true) and all("member" in experiments[key] for key in true)
        tally.update({"reported": 1, "true": bool(true), "by class": by_class})
        if not true:
            _show("FALSE", requirement, line, experiments, outcomes, keys[0])
    said = {(u["path"], u["line"]): name for name in _LISTS[::-1] for u in report[name]}
    # Names beneath a module that is gone are told at the first line of their statement.
    gone = [
        experiments[k]["run"][7:]
        for k in experiments
        if _is_lost_module(experiments[k], outcomes[k])
    ]
    broken = {
        (key[0], key[1].line): key
        for key, each in experiments.items()
        if "member" not in each and _breaks(*outcomes[key])
        if not each.get("run", "").startswith(tuple(f"from {name} " for name in gone))
    }
    for line, key in broken.items():
        status = said.get(line, "missed")
        tally.update(("break", status))
        if status == "missed" or (verbose and status != "breaks"):
            _show(status, requirement, line, experiments, outcomes, key)
    return tally


def _is_lost_module(experiment: Experiment, outcomes: tuple[str, str]) -> bool:
    return experiment.get("run", "").startswith("import ") and _breaks(*outcomes)


def _show(word: str, client: str, line: Line, experiments: Any, outcomes: Any, key: object) -> None:
    old, new = (outcome[:150] for outcome in outcomes[key])
    print(f"{word} {client} {line[0]}:{line[1]}\n  {experiments[key]}\n  {old}\n  {new}")


def main() -> None:
    trials = tomllib.loads((_HERE / "trials.toml").read_text())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.impact",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--only", action="append", choices=list(trials), help="one trial")
    parser.add_argument("--verbose", action="store_true", help="show more than the faults")
    options = parser.parse_args()
    rows = {}
    for library in options.only or trials:
        trial = trials[library]
        for group in filter(trial.get, ("clients", "ported")):
            tallies = (_judge(library, trial, each, options.verbose) for each in trial[group])
            rows[f"{library} {group}"] = sum(tallies, Counter[str]())
    rows["all"] = total = sum(rows.values(), Counter[str]())
    print(f"\n{'':24}", *(f"{column:>10}" for column in _COLUMNS))
    for name, tally in rows.items():
        print(f"{name:24}", *(f"{tally[column]:>10,}" for column in _COLUMNS))
    sys.exit(total["true"] < 0.95 * total["reported"])


main()
