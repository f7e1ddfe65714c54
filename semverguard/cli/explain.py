"""`semverguard explain`."""

from typing import Annotated

from typer import Argument

from semverguard.cli import options
from semverguard.cli.output import emit
from semverguard.cli.project import open_project
from semverguard.errors import SemverguardError


def explain(
    rule: Annotated[str | None, Argument(metavar="[RULE]", help="Such as member-removed.")] = None,
    policy: options.PolicyName = None,
) -> None:
    """List the rules, or explain one with an example.

    Levels are those of the project's policy.
    """
    from semverguard.model.rules import RULES
    from semverguard.render.rules import render_rule, render_rule_list
    from semverguard.wording import unknown

    with open_project(policy) as request:
        loaded = request.policy
    if rule is None:
        emit(render_rule_list(loaded))
    elif rule.lower() in RULES:
        emit(render_rule(RULES[rule.lower()], loaded))
    else:
        raise SemverguardError(unknown("rule", rule, RULES))
