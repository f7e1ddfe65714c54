"""Policies from text, and changes from a few words."""

import tempfile
from pathlib import Path

from semverguard.model.facts import Change, Fact
from semverguard.policy.load import load_from


def policy(content=""):
    with tempfile.TemporaryDirectory() as folder:
        data = content.encode() if isinstance(content, str) else content
        Path(folder, "policy.yaml").write_bytes(data)
        return load_from(Path(folder), "policy.yaml")


def cause(rule, *symbols, parameter=None, surface=""):
    fact = Fact(rule, "changed", parameter)
    return tuple(Change(fact, symbol, surface) for symbol in symbols)
