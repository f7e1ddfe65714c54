"""The job's log, and the Markdown of its comments and summary within GitHub's limits of size."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from semverguard.commands.monorepo import together
from semverguard.commands.outcome import Outcome
from semverguard.policy.report import Diff
from semverguard.render import markdown, outline, phrases
from semverguard.render.escape import fenced, prose
from semverguard.render.text import render_text

# Each leaves some room, for the marker and the overview. Bytes are never fewer than characters.
_COMMENT_BYTES = 65_000
_SUMMARY_BYTES = 1_040_000
_LIMITS = (1000, 200, markdown.SHOWN, 20, 8, 3, 0)
_LONGEST_ERROR = 4000


def comment_page(outcome: Outcome, run_url: str) -> str:
    limits = [limit for limit in _LIMITS if limit <= markdown.SHOWN]
    more = f"[The job's summary]({run_url}) has more."
    return _fitted(outcome, limits, _COMMENT_BYTES, more, is_brief=True)


def summary_page(outcomes: Sequence[Outcome]) -> str:
    room = _SUMMARY_BYTES // len(outcomes)
    pages = [_fitted(outcome, _LIMITS, room, "The job's log has all.") for outcome in outcomes]
    if len(outcomes) > 1:
        pages.insert(0, markdown.overview(together([o.report for o in outcomes])) + "\n")
    return "\n".join(pages)


def log_page(outcome: Outcome) -> str:
    """Every change. Those that the verdict is not about come first, and apart."""
    page = render_text(outcome.judged, everything=True)
    if outcome.is_release or not outcome.earlier:
        return page
    fields = asdict(replace(outcome.report, changes=outcome.earlier, warnings=()))
    diff = Diff(**{name: fields[name] for name in Diff.__struct_fields__})
    return f"Merged earlier: {render_text(diff, everything=True)}\nThis pull request: {page}"


def error_page(message: str) -> str:
    return f"## semverguard could not check\n\n{prose(message[:_LONGEST_ERROR])}\n"


def _fitted(
    outcome: Outcome, limits: Sequence[int], room: int, more: str, is_brief: bool = False
) -> str:
    """The page with the longest lists that fit."""
    lengths = [len(group.findings) for group in phrases.groups(outcome.report)]
    longest = max([*lengths, len(outcome.report.warnings)])
    changelog = list(_changelog(outcome, room // 3))
    for limit in limits:
        blocks = [*_findings(outcome, limit, is_brief), *changelog]
        if longest > limit:
            blocks.append(f"Lists are cut to {limit:,} entries. {more}")
        elif is_brief and outline.is_shortened(outcome.judged):
            blocks.append(more)
        page = "\n\n".join(blocks) + "\n"
        if len(page.encode()) <= room:
            break
    return page


def _findings(outcome: Outcome, limit: int, is_brief: bool) -> Iterator[str]:
    report = outcome.report
    if outcome.added is None:
        yield from markdown.opening(report)
        yield from markdown.changes(report, limit, is_brief=is_brief)
    else:
        yield from markdown.opening(replace(report, new=replace(report.new, ref="this PR")))
        added, earlier = (replace(report, changes=c) for c in (outcome.added, outcome.earlier))
        yield from markdown.changes(added, limit, ", added by this pull request", is_brief)
        if outcome.is_release:
            yield from markdown.changes(earlier, limit, ", merged earlier", is_brief)
        elif outcome.earlier:
            title = f"Merged earlier, since the last release: {phrases.tally(earlier)}"
            yield markdown.folded(title, "\n\n".join(markdown.changes(earlier, limit)))
    yield from markdown.warnings(report, limit)


def _changelog(outcome: Outcome, room: int) -> Iterator[str]:
    if outcome.is_release and outcome.report.changes:
        block = fenced(outcome.changelog, "markdown")
        if len(block.encode()) <= room:
            yield markdown.folded("Changelog", block)
        else:
            yield "The changelog is too long to show here. `semverguard changelog` prints it."
