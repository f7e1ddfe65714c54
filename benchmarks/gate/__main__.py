"""Put published releases through semverguard and griffe, and count the verdicts. This needs `uv`.

libraries.toml has the releases, breaks.tsv the breaks in their changelogs, and refusals.tsv says
which refusals were due. A refusal with no label is printed with its findings, for someone to read.
"""

import argparse
import csv
import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks import workshop

from .runs import TOOLS, Answer, Finding, Result, measure, pairs

_HERE = Path(__file__).parent
_LAST_RUN = workshop.WORK / "gate.json"
# Each row's heading, what it counts, and out of what.
_ROWS = (
    ("Ordinary releases refused for a break", "break", "ordinary"),
    ("Of those, needlessly", "needless break", "break"),
    ("Patch releases refused for additions alone", "addition", "ordinary"),
    ("Of those, needlessly", "needless addition", "addition"),
    ("Refusals with no true finding", "false", "ordinary"),
    ("Refusals with no label", "unlabelled", "ordinary"),
    ("`incomplete`, pure Python", "pure incomplete", "pure"),
    ("`incomplete`, compiled", "compiled incomplete", "compiled"),
    ("No report", "no report", "releases"),
    ("Declared breaks that are named", "declared named", "declared"),
    ("Declared breaks that are only doubted", "declared doubted", "declared"),
    ("Changes of behaviour that are named", "behaviour named", "behaviour"),
    ("Ordinary releases with a listed break that pass", "let through", "breaking"),
)

Row = dict[str, str]


def _table(name: str) -> list[Row]:
    lines = (line for line in (_HERE / name).read_text().splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _is_at(finding: Finding, patterns: list[str]) -> bool:
    names = [name.removesuffix(".__init__") for name in finding["names"]]
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def _fate(listed: Row, answer: Answer) -> str:
    found = [each for each in answer["findings"] if _is_at(each, listed["symbols"].split())]
    if any(finding["is_break"] for finding in found):
        return "named"
    return "doubted" if any(finding["is_doubt"] for finding in found) else "missed"


def _verdict_counts(result: Result, answer: Answer, label: str) -> Iterator[str]:
    verdict = answer["verdict"]
    yield "releases"
    if verdict == "no report":
        yield verdict
    if result["is_major"]:
        return
    kind = "compiled" if result["is_compiled"] else "pure"
    yield from ("ordinary", kind, f"{kind} {verdict}")
    if verdict in ("break", "addition"):
        yield from (verdict, label)
        if label in ("internal", "false"):
            yield f"needless {verdict}"


def _count(results: list[Result], tool: str) -> Counter[str]:
    """This prints what it could not count, and each listed break's fate."""
    breaks, refusals = _table("breaks.tsv"), _table("refusals.tsv")
    labels = {row["release"]: row["label"] for row in refusals if tool in row["tools"].split(";")}
    count: Counter[str] = Counter()
    for result in results:
        release, answer = result["release"], result["answers"][tool]
        counted = list(_verdict_counts(result, answer, labels.get(release, "unlabelled")))
        count.update(counted)
        if "unlabelled" in counted or "no report" in counted:
            print(f"{tool}: {release}: {answer['verdict']} {answer['remark']}")
            for finding in answer["findings"]:
                if finding["is_blocking"]:
                    print(f"    {finding['names'][0]} {finding['text']}")
        listed = [row for row in breaks if row["release"] == release]
        for row in listed:
            fate = _fate(row, answer)
            count.update([row["kind"], f"{row['kind']} {fate}"])
            print(f"{tool}: {release}: {fate}: {row['symbols']}: {row['what']}")
        if listed and not result["is_major"]:
            count["breaking"] += 1
            count["let through"] += answer["verdict"] == "pass"
    return count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("--libraries", type=Path, default=_HERE / "libraries.toml", metavar="FILE")
    parser.add_argument("--recount", action="store_true", help="count the last run's reports anew")
    options = parser.parse_args()
    if not options.recount:
        workshop.peer_python()
        with ThreadPoolExecutor(3) as pool:
            _LAST_RUN.write_text(json.dumps(list(pool.map(measure, pairs(options.libraries)))))
    results = json.loads(_LAST_RUN.read_text())
    counts = [_count(results, tool) for tool in TOOLS]
    print(f"\n| | {' | '.join(TOOLS)} |\n|---|{'--:|' * len(TOOLS)}")
    for heading, part, whole in _ROWS:
        print(f"| {heading} | {' | '.join(f'{c[part]} of {c[whole]}' for c in counts)} |")


if __name__ == "__main__":
    main()
