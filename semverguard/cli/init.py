"""`semverguard init`."""

from semverguard.cli.output import emit
from semverguard.cli.project import open_project


def init() -> None:
    """Show what was found, and write a policy and a GitHub workflow.

    It finds the packages, the spelling of the tags and the version. It replaces no file.
    """
    from semverguard.commands.init import set_up
    from semverguard.commands.init_text import render_setup

    with open_project() as request:
        setup = set_up(request)
    emit(render_setup(setup))
