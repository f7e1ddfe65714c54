"""`semverguard init`."""

from semverguard.cli.output import emit, progress


def init() -> None:
    """Show what was found, and write a policy and a GitHub workflow.

    It finds the packages, tags, version and docs, and replays the last ten releases to fit the
    policy to them. It names the workflow that publishes, and prints the step to put before the
    upload. It changes no file of yours.
    """
    from semverguard.commands.init import set_up
    from semverguard.commands.init_text import render_setup
    from semverguard.releases.request import Request

    with progress("Replaying the last releases") as advance:
        setup = set_up(Request.at("."), advance)
    emit(render_setup(setup))
