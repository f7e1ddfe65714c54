"""What the gate is asked, and what it answers for one project."""

from typing import NamedTuple

from msgspec.structs import replace

from semverguard.policy.report import Finding, Report
from semverguard.releases.request import Request


class Asked(NamedTuple):
    """The arguments of `check`."""

    old: str | None = None
    new: str | None = None
    proposed: str | None = None
    first_release: bool = False


class Outcome(NamedTuple):
    project: Request
    report: Report
    changelog: str = ""
    is_release: bool = True
    # On a pull request, the report's changes by origin: its own, and those merged before it.
    added: tuple[Finding, ...] | None = None
    earlier: tuple[Finding, ...] = ()

    @property
    def judged(self) -> Report:
        """The report, with only the changes that the verdict is about."""
        return self.report if self.is_release else replace(self.report, changes=self.added or ())
