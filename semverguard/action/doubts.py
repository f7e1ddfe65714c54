"""Settling doubts in a job: whose code may be imported, with which Python, and by which inputs."""

import shutil
import subprocess
from typing import Any

from msgspec.structs import replace

from semverguard.action.job import Environment, Inputs
from semverguard.commands.outcome import Outcome
from semverguard.errors import SemverguardError
from semverguard.model.doubts import Step
from semverguard.releases.request import Request

# The report names options of the command line. These are the same steps in a workflow.
_IN_A_WORKFLOW = {
    Step.PYTHON: "install the project's dependencies in an earlier step",
    Step.CONFIRM: "install the project's dependencies, and set `confirm: true`",
    Step.WHEELS: "build a wheel, and set `confirm: true`, `from: pypi` and `to` its path",
}


def refuse_to_run_strangers(name: str, event: dict[str, Any], repository: str) -> None:
    """These jobs have the repository's secrets, though anyone's pull request can start them."""
    run = event.get("workflow_run") or {}
    origin = (run.get("head_repository") or {}).get("full_name", repository)
    is_for_a_pull_request = (
        name == "pull_request_target"
        or "pull_request" in (event.get("issue") or {})
        or run.get("event", "").startswith(("pull_request", "issue_comment"))
        or origin.lower() != repository.lower()
    )
    if is_for_a_pull_request:
        raise SemverguardError(
            f"the input confirm is refused under {name}: it would run a pull request's code in a "
            "job that has the repository's secrets. Use it under pull_request, or leave it out."
        )


def with_jobs_python(request: Request, inputs: Inputs, environment: Environment) -> Request:
    """The job's packages are never in the Action's own virtual environment."""
    if request.environment:
        return request
    if python := environment.get("pythonLocation"):  # setup-python leaves this.
        return request.with_options(python=python)
    if not inputs.confirm:
        return request
    named = inputs.python or shutil.which("python") or "python3"
    try:  # What is on the path may be a shim, far from its packages.
        command = [named, "-I", "-S", "-c", "import sys; print(sys.executable)"]
        answer = subprocess.run(command, capture_output=True, check=True, text=True, timeout=60)
    except (OSError, subprocess.SubprocessError) as error:
        raise SemverguardError(
            f"the input confirm needs the job's Python, and {named} cannot be run. "
            "Set one up in an earlier step, with the project's dependencies."
        ) from error
    return request.with_options(python=answer.stdout.strip())


def with_step_advice(outcome: Outcome) -> Outcome:
    steps = {f.suspected.step for f in outcome.judged.changes if f.suspected and f.blocking}
    advice = [
        f"To settle a doubt in this job, {words}."
        for step, words in _IN_A_WORKFLOW.items()
        if step in steps
    ]
    report = outcome.report
    return outcome._replace(report=replace(report, advice=(*report.advice, *advice)))
