"""`semverguard explain`."""

from typing import Annotated

from typer import Argument

from semverguard.cli import options
from semverguard.cli.output import emit
from semverguard.cli.project import open_project
from semverguard.errors import SemverguardError


def explain(
    rule: Annotated[
        str | None,
        Argument(metavar="[RULE|NAME]", help="Such as member-removed, or pkg.Client.get."),
    ] = None,
    policy: options.PolicyName = None,
) -> None:
    """List the rules, explain one, or say why a dotted name is public.

    Levels are those of the project's policy.
    """
    from semverguard.commands.explain import explain_name
    from semverguard.model.rules import RULES
    from semverguard.render.rules import render_rule, render_rule_list
    from semverguard.wording import unknown

    with open_project(policy) as request:
        loaded = request.policy
        about_name = explain_name(request, rule) if rule and "." in rule else None
    if about_name:
        emit(about_name)
    elif rule is None:
        emit(render_rule_list(loaded))
    elif rule.lower() in RULES:
        emit(render_rule(RULES[rule.lower()], loaded))
    else:
        raise SemverguardError(unknown("rule", rule, RULES))
