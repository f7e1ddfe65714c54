"""The check step, from the runner's environment to an exit code."""

import secrets
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from semverguard.action import events, outputs, pages
from semverguard.action.comments import Comment, Thread
from semverguard.action.doubts import refuse_to_run_strangers, with_jobs_python, with_step_advice
from semverguard.action.events import Description, EventTag, PullRequest
from semverguard.action.job import Environment, Inputs, read_inputs
from semverguard.action.rest import Api, ApiError
from semverguard.action.tags import is_release_checked_out, with_tag_advice
from semverguard.commands.branch import Pull
from semverguard.commands.changelog import changelog_section
from semverguard.commands.monorepo import is_monorepo
from semverguard.commands.outcome import Asked, Outcome
from semverguard.commands.pull_request import judge_projects
from semverguard.errors import SemverguardError
from semverguard.files import relative_path
from semverguard.releases.request import Options, Request
from semverguard.render.github import Annotation, annotations_for, render_annotations
from semverguard.trees.cache import cache_folder
from semverguard.trees.clone import Clone
from semverguard.trees.commits import Commits

_COULD_NOT_CHECK = 2
_EXIT_CODES = {"pass": 0, "fail": 1, "incomplete": _COULD_NOT_CHECK}
_NOT_THE_PULL_REQUEST = (
    "What is checked does not hold this pull request, so it is judged as a release, and gets no "
    "comment. To judge the pull request, leave out `ref` in actions/checkout."
)
_QUEUE_IS_TRUSTED = (
    "It passed before it joined the queue, so a break is taken as declared. "
    "The next release still owes its bump."
)


def run_step(environment: Environment) -> int:
    step = _Step(environment)
    try:
        return step.check()
    except SemverguardError as error:
        step.give_up(str(error))
    except Exception as error:  # Python's own exit code would read as the gate's.
        with _verbatim():
            print(traceback.format_exc())
        step.give_up(f"semverguard crashed ({type(error).__name__}: {error}). Please report it.")
    return _COULD_NOT_CHECK


class _Step:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._thread: Thread | None = None
        self._warnings: list[str | None] = []

    def check(self) -> int:
        inputs, event = read_inputs(self._environment), events.read_event(self._environment)
        name = self._environment["GITHUB_EVENT_NAME"]
        pull = events.pull_request_of(name, event)
        tag = events.tag_of(name, event, self._environment.get("GITHUB_REF", ""))
        self._thread = self._open_thread(inputs, pull)
        if inputs.confirm:
            refuse_to_run_strangers(name, event, self._environment["GITHUB_REPOSITORY"])
        clone = Clone(inputs.folder, self._environment["GITHUB_SERVER_URL"], inputs.token)
        inputs, base = self._fetch(clone, inputs, pull, tag)
        options = Options(inputs.policy, inputs.goldens, inputs.packages, confirm=inputs.confirm)
        request = with_jobs_python(Request.at(inputs.folder, options), inputs, self._environment)
        asked = Asked(inputs.old, inputs.new, inputs.proposed, inputs.first_release)
        if not (base or asked.new) and is_release_checked_out(request):
            asked = asked._replace(new="HEAD")
        judged = self._pull(request, clone, inputs, pull, base) if pull and base else None
        outcomes = judge_projects(request, asked, judged, changelog_section)
        outcomes = [with_tag_advice(with_step_advice(outcome)) for outcome in outcomes]
        with _verbatim():
            print(*map(pages.log_page, outcomes), sep="\n")
        temporary = Path(self._environment["RUNNER_TEMP"])
        values = outputs.outputs_of(outcomes, is_monorepo(request), temporary)
        values["new-cache-key"] = outputs.new_cache_key(
            cache_folder(),
            self._environment["RUNNER_OS"],
            self._environment.get("RESTORED_CACHE_KEY"),
        )
        self._write(values, pages.summary_page(outcomes))
        if self._thread:
            self._warnings.append(self._thread.publish(list(map(self._comment, outcomes))))
        self._annotate(annotations_for(outcome.judged for outcome in outcomes))
        return _EXIT_CODES[values["verdict"]] if inputs.fail else 0

    def give_up(self, message: str) -> None:
        page = pages.error_page(message)
        self._write({"verdict": "error"}, page)
        if self._thread:
            self._warnings.append(self._thread.withdraw(page))
        self._annotate([Annotation("error", message, "semverguard could not check")])

    def _fetch(
        self, clone: Clone, inputs: Inputs, pull: PullRequest | None, tag: EventTag | None
    ) -> tuple[Inputs, str | None]:
        """The inputs with the sides' local names, and the commit that a pull request builds on."""
        clone.fetch_releases()
        self._warnings += clone.warnings
        new = inputs.new or (pull.head if pull and not pull.is_checked_out else None)
        if new is None and tag:
            # Earlier steps may have edited the workspace. What is released is the tag.
            new = clone.tag(*tag)
        inputs = inputs._replace(old=clone.side(inputs.old), new=clone.side(new))
        base = clone.base_of(pull.head, pull.base, inputs.new) if pull else None
        if pull and base is None and new is None:
            self._warnings.append(_NOT_THE_PULL_REQUEST)
            self._thread = None
        return inputs, base

    def _pull(
        self, request: Request, clone: Clone, inputs: Inputs, pull: PullRequest, base: str
    ) -> Pull:
        """A queue's event has no labels, and that of a job that is run again has the old ones."""
        current: list[Description] = []
        heads: list[str | None] = []  # None for one that cannot be fetched.
        if pull.number is None:
            merged = Commits(request.repository, base, pull.head).requests_merged()
            numbers = {int(request[1:]) for request in merged} | {pull.queued}
            current = self._ask_about(inputs, sorted(filter(None, numbers)), _QUEUE_IS_TRUSTED)
            heads = [clone.commit(each.head) for each in current if each.head]
        elif self._environment.get("GITHUB_RUN_ATTEMPT", "1") != "1":
            current = self._ask_about(inputs, [pull.number], "Those of the first attempt count.")
        described = current or [pull.description]
        return Pull(
            base,
            pull.head,
            pull.base_name,
            branches=tuple(each.branch for each in described),
            titles=tuple(each.title for each in described),
            labels=tuple(label for each in described for label in each.labels),
            queued_heads=tuple(filter(None, heads)),
            is_taken_as_declared=pull.number is None and not (current and all(heads)),
        )

    def _ask_about(self, inputs: Inputs, numbers: list[int], otherwise: str) -> list[Description]:
        api = Api(self._environment["GITHUB_API_URL"], inputs.token)
        problem = "the event names none"
        try:
            if numbers:
                return events.ask_about(api, self._environment["GITHUB_REPOSITORY"], numbers)
        except ApiError as error:
            problem = f"{error}; the job needs the permission `pull-requests: read`"
        self._warnings.append(
            f"Could not read the pull request's title and labels ({problem}). {otherwise}"
        )
        return []

    def _open_thread(self, inputs: Inputs, pull: PullRequest | None) -> Thread | None:
        if not (inputs.comment and pull and pull.number):
            return None
        if inputs.token is None:
            self._warnings.append("Could not comment: the input token is empty.")
            return None
        folder = relative_path(inputs.folder, self._environment["GITHUB_WORKSPACE"])
        scope = repr((folder, sorted(inputs.packages), inputs.goldens))
        api = Api(self._environment["GITHUB_API_URL"], inputs.token)
        return Thread(api, self._environment["GITHUB_REPOSITORY"], pull.number, scope)

    def _comment(self, outcome: Outcome) -> Comment:
        run = "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}"
        text = pages.comment_page(outcome, run.format_map(self._environment))
        is_news = outcome.is_release or bool(outcome.added)
        return Comment(outcome.project.prefix, text, is_news)

    def _write(self, values: dict[str, str], summary: str) -> None:
        outputs.write_outputs(Path(self._environment["GITHUB_OUTPUT"]), values)
        outputs.append(Path(self._environment["GITHUB_STEP_SUMMARY"]), summary)

    def _annotate(self, notes: Sequence[Annotation]) -> None:
        own = [Annotation("warning", text, "semverguard") for text in self._warnings if text]
        print(render_annotations([*own, *notes]), end="")


@contextmanager
def _verbatim() -> Iterator[None]:
    """The runner takes nothing that is printed in this block as a command."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}")
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)
