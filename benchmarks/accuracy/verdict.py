"""What the judge is given, and what it answers."""

import ast
from typing import Literal, NamedTuple

from .probe.facts import Facts
from .releases import Release
from .tools import Finding

# From the most favourable to a finding to the least.
OUTCOMES = ("true", "false", "unjudgeable")


class Verdict(NamedTuple):
    outcome: Literal["true", "false", "unjudgeable"]
    evidence: str


class Case(NamedTuple):
    finding: Finding
    old: Release
    new: Release

    @property
    def before(self) -> Facts:
        return self.old[self.finding.symbol]

    @property
    def after(self) -> Facts:
        return self.new[self.finding.symbol]


def decide(holds: object, evidence: str) -> Verdict:
    return Verdict("true" if holds else "false", evidence)


def unjudgeable(evidence: str) -> Verdict:
    return Verdict("unjudgeable", evidence)


def values_differ(old: Facts, new: Facts) -> Verdict:
    """Plain values are compared with `==`. Two other objects can only be told to be alike."""
    evidence = f"{old['text']:.80} -> {new['text']:.80}"
    if old["sort"] == new["sort"] == "plain":
        return decide(ast.literal_eval(old["text"]) != ast.literal_eval(new["text"]), evidence)
    if old["text"] == new["text"]:
        return decide(False, evidence)
    if old["sort"] == new["sort"] == "opaque":
        return unjudgeable(evidence)
    return decide(True, evidence)
