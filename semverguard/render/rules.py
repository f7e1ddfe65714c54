"""The rules, explained: for a terminal, and as the tables of the manual's page."""

from textwrap import indent

from semverguard.model.rules import RULES, Rule
from semverguard.policy.schema import INCOMPLETE, LEVEL_WORDS, Policy
from semverguard.render.plain import one_line
from semverguard.versions import BUMPS, rank

_WORDS = {level: word for word, level in LEVEL_WORDS.items()}
_DOUBT = "It stands for something that cannot be told, so JSON and SARIF also give it as a warning."
_OPEN_DOUBT = (
    "Where a base, a `__getattr__` or unread code leaves a break open that would fail the gate, "
    "the verdict is `incomplete`, unless the policy gives this rule a level. Other cases raise a "
    "warning."
)


def _word(rule: Rule, policy: Policy) -> str:
    is_open = rule is Rule.UNVERIFIABLE and policy.stops_at_doubts
    return INCOMPLETE if is_open else _WORDS[policy.levels[rule]]


def _sentences(rule: Rule) -> list[str]:
    if not rule.doubtful:
        return [rule.summary, rule.reason]
    return [rule.summary, rule.reason, _OPEN_DOUBT if rule is Rule.UNVERIFIABLE else _DOUBT]


def render_rule_list(policy: Policy) -> str:
    width = max(map(len, RULES))
    rules = sorted(RULES.values(), key=lambda rule: -rank(policy.levels[rule]))
    words = [_word(rule, policy) for rule in rules]
    column = max(6, *map(len, words))
    lines = [
        f"{word:{column}} {rule.value:{width}}  {rule.summary}"
        for word, rule in zip(words, rules, strict=True)
    ]
    hint = f"Levels are those of the policy {one_line(policy.name)}."
    return "\n".join([*lines, "", hint, "For a reason and an example: semverguard explain RULE\n"])


def render_rule(rule: Rule, policy: Policy) -> str:
    level = f"{_word(rule, policy)} under the policy {one_line(policy.name)}"
    if any(override.ceiling or rule in override.levels for override in policy.overrides):
        level += ", unless an override says otherwise"
    blocks = [
        f"{rule}: {level}",
        "\n".join(_sentences(rule)),
        f"Before:\n{indent(rule.before, '    ')}",
        f"After:\n{indent(rule.after or '(nothing)', '    ')}",
    ]
    return "\n\n".join(blocks) + "\n"


def render_rule_reference(policy: Policy) -> str:
    """Markdown. The catalogue's text is our own, and is already written as Markdown."""
    blocks = []
    for level in reversed(BUMPS):
        blocks.append(f"## {level.capitalize()} by default")
        for rule in RULES.values():
            if policy.levels[rule] == level:
                blocks += [
                    f"### {rule}",
                    " ".join(_sentences(rule)),
                    f"```\n# Before\n{rule.before}\n\n# After\n{rule.after or '# (nothing)'}\n```",
                ]
    return "\n\n".join(blocks) + "\n"
