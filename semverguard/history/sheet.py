"""What the formats for people say alike: a title, a table, a conclusion and notes."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from semverguard.history.result import Event, History, JudgedRelease, Life
from semverguard.policy.report import Finding, Report, is_undecided
from semverguard.render.phrases import WAIVED
from semverguard.versions import BUMPS, rank
from semverguard.wording import count, some

GRADES = (*reversed(BUMPS), WAIVED)
NUMERIC = frozenset({*GRADES, "symbols"})
NOT_JUDGED = "not judged"
STATUSES = {
    "present": "It is in {}.",
    "deprecated": "It is in {}, deprecated.",
    "absent": "It is not in {}.",
    "unknown": "What would hold it is not recorded in {}, so it may still be there.",
}

Row = dict[str, str]  # By heading.


class Sheet(NamedTuple):
    subject: str
    basis: str
    headings: list[str]
    rows: list[Row]
    conclusion: str
    notes: list[str]


def sheet_of(result: History | Life) -> Sheet:
    history = result.history if isinstance(result, Life) else result
    basis = f"{count(len(history.releases), 'release')}, policy {history.policy}"
    notes = [*history.warnings, *_problems(history)]
    if isinstance(result, Life):
        subject, basis = result.symbol, f"{history.project}, {basis}"
        rows = [_event_row(event, result.symbol) for event in result.events]
        conclusion = STATUSES[result.status].format(result.latest)
    else:
        subject, conclusion = history.project, _conclusion(history)
        previous = (None, *history.releases[:-1])
        rows = list(map(_release_row, history.releases, previous))
        if history.left_out:
            notes.append(f"Tags that are no release of their own: {some(history.left_out)}.")
    headings = [name for name in rows[0] if any(row[name] not in ("", "0") for row in rows)]
    return Sheet(subject, basis, headings, rows, conclusion, notes)


def grade(finding: Finding) -> str:
    return WAIVED if finding.waiver else finding.level


def tally(release: JudgedRelease) -> Counter[str]:
    return Counter(map(grade, release.report.changes if release.report else ()))


def verdict(release: JudgedRelease) -> str:
    if release.report:
        return release.report.verdict.upper()
    return NOT_JUDGED if release.problem else "first"


def _release_row(release: JudgedRelease, previous: JudgedRelease | None) -> Row:
    report, counts = release.report, tally(release)
    return {
        "release": release.tag,
        "date": release.date,
        "made": report.bump if report else "",
        "needed": report.required if report else "",
        "verdict": verdict(release),
        **{name: f"{counts[name]:,}" if report else "" for name in GRADES},
        "symbols": "" if release.symbols is None else f"{release.symbols:,}",
        "note": "; ".join(_remarks(report, previous)) if report else "",
    }


def _remarks(report: Report, previous: JudgedRelease | None) -> Iterator[str]:
    """Whatever the row's other cells would leave a reader to wonder about."""
    if previous and report.old.ref != previous.tag:
        yield f"against {report.old.ref}"
    is_enough = rank(report.bump) >= rank(report.required)
    if report.verdict == "pass" and not is_enough:
        yield "allowed below 1.0"
    elif report.verdict == "fail" and is_enough:
        yield report.reason
    elif report.verdict == "incomplete":
        names = dict.fromkeys(f.symbol for f in report.changes if f.blocking and is_undecided(f))
        yield f"could not check {some(list(names))}"


def _event_row(event: Event, symbol: str) -> Row:
    # An alias's or an heir's change is in the release's report under another name.
    is_elsewhere = event.symbol and not any(
        f"{longer}.".startswith(f"{shorter}.")
        for longer, shorter in ((symbol, event.symbol), (event.symbol, symbol))
    )
    return {
        "release": event.tag,
        "date": event.date,
        "event": event.event,
        "level": WAIVED if event.waived else event.level or "",
        "change": event.message + (f" (reported at {event.symbol})" if is_elsewhere else ""),
    }


def _conclusion(history: History) -> str:
    verdicts = Counter(map(verdict, history.releases))
    incomplete, unjudged = verdicts["INCOMPLETE"], verdicts[NOT_JUDGED]
    judged = verdicts["PASS"] + verdicts["FAIL"] + incomplete
    rest = f" {incomplete:,} could not be checked in full." if incomplete else ""
    rest += f" {unjudged:,} could not be judged." if unjudged else ""
    if not judged:
        return f"There are no two releases to compare.{rest}"
    kept = f"{verdicts['PASS']:,} of {count(judged, 'release')} kept the version's promise"
    return kept + (f", and {verdicts['FAIL']:,} broke it." if verdicts["FAIL"] else ".") + rest


def _problems(history: History) -> Iterator[str]:
    """One line for each run of releases that were not judged. A project may have had dozens."""
    for is_unjudged, group in groupby(history.releases, lambda release: bool(release.problem)):
        run = list(group)
        if is_unjudged and len(run) == 1:
            yield f"{run[0].tag} is {NOT_JUDGED}: {run[0].problem}"
        elif is_unjudged:
            yield f"{run[0].tag} to {run[-1].tag} are {NOT_JUDGED}. The last: {run[-1].problem}"
