"""Policies from text, and changes from a few words."""

import tempfile
from pathlib import Path

from semverguard.model.facts import Change, Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.policy.load import load_from

# What the product says under these rules. For the others, the words do not matter to a test.
SAID = {
    Rule.MEMBER_ADDED: Phrase.ADDED(),
    Rule.KIND_CHANGED: Phrase.BECAME(old="a method", new="a property"),
    Rule.UNVERIFIABLE: Phrase.CONDITIONAL(),
}


def policy(content=""):
    with tempfile.TemporaryDirectory() as folder:
        data = content.encode() if isinstance(content, str) else content
        Path(folder, "policy.yaml").write_bytes(data)
        return load_from(Path(folder), "policy.yaml")


def cause(rule, *symbols, parameter=None, surface=""):
    fact = Fact(Rule(rule), SAID.get(rule, Phrase.REMOVED()), parameter)
    return tuple(Change(fact, symbol, surface) for symbol in symbols)
