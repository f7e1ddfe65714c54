"""How a pull request says that it breaks the API on purpose."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from semverguard.commands.branch import Merged, Pull
from semverguard.releases.request import Request
from semverguard.releases.side import resolve
from semverguard.wording import quoted

if TYPE_CHECKING:
    from semverguard.changelog.collectors import Collector

# As Conventional Commits has them: "feat(core)!: drop g".
_CONVENTIONAL = re.compile(r"\s*[a-z][\w-]*(?:\([^()\n]*\))?(?P<breaks>!)?:", re.IGNORECASE)
_USUAL_TYPES = ("feat", "fix", "chore", "docs", "refactor", "perf", "test", "build", "ci", "style")
_FOOTER = re.compile(r"^BREAKING[ -]CHANGES?:", re.MULTILINE)
_LABEL = re.compile(r"breaking(?:[ _-]changes?)?", re.IGNORECASE)
_VERSION_TOOLS = ("commitizen", "semantic_release")
_SUBJECTS_SAMPLED = 20


def find_declaration(project: Request, pull: Pull, merged: Merged) -> str | None:
    """What declares a break, in words that follow "declared by"."""
    from semverguard.changelog.breaking import added_fragment
    from semverguard.trees.commits import Commits

    for label in pull.labels:
        if _LABEL.fullmatch(label.strip()):
            return f"the label {quoted(label)}"
    if any(map(_has_mark, pull.titles)):
        return 'the "!" in its title'
    for head in (pull.head, *pull.queued_heads):
        for commit, text in Commits(project.repository, pull.base, head).messages(project.prefix):
            if _has_mark(text) or _FOOTER.search(text):
                subject = text.strip().partition("\n")[0]
                return f"the commit {commit[:7]} {quoted(subject)}"
    for keeper, collector in _collectors(project, merged):
        old, new = (resolve(keeper, side).tree for side in (merged.base, merged.new))
        if path := added_fragment(collector, old, new):
            return f"the fragment {keeper.prefix}{path}"
    return None


def way_to_declare(project: Request, pull: Pull, merged: Merged) -> str:
    """The step that fits the project's habits best."""
    from semverguard.changelog.breaking import breaking_category

    for keeper, collector in _collectors(project, merged):
        if category := breaking_category(collector):
            folder = posixpath.normpath(keeper.prefix + collector.folder)
            if collector.tool == "scriv":
                return f"add a fragment to {folder} with an entry under {quoted(category)}"
            name = f"{collector.prefix}NAME.{category}.{collector.suffix}"
            return f"add a fragment such as {folder}/{name}"
    if _has_conventional_commits(project, pull):
        place = "the title or a commit's subject" if pull.titles else "a commit's subject"
        return f'put "!" in {place}, as in "feat!: ..."'
    if pull.titles:
        return 'add the label "breaking", and run this job again if that does not start it'
    return 'end a commit\'s message with a line "BREAKING CHANGE: ..."'


def commits_set_version(project: Request) -> bool:
    return any(project.project.tool(name) is not None for name in _VERSION_TOOLS)


def _has_mark(text: str) -> bool:
    match = _CONVENTIONAL.match(text)
    return bool(match and match["breaks"])


def _collectors(project: Request, merged: Merged) -> Iterator[tuple[Request, "Collector"]]:
    """Each project that may keep fragments for this one, with its tool."""
    from semverguard.changelog.breaking import collector_in

    own = collector_in(resolve(project, merged.new).project)
    if own:
        yield project, own
    elif (root := project.monorepo) and (shared := collector_in(resolve(root, merged.new).project)):
        yield root, shared
        yield project, shared  # As `towncrier --config ROOT --dir PROJECT` reads them.


def _has_conventional_commits(project: Request, pull: Pull) -> bool:
    from semverguard.trees.commits import recent_subjects

    if commits_set_version(project):
        return True
    subjects = recent_subjects(project.repository, pull.head, _SUBJECTS_SAMPLED)
    typed = [
        text for text in subjects if _CONVENTIONAL.match(text) and text.startswith(_USUAL_TYPES)
    ]
    return 2 * len(typed) >= len(subjects)
