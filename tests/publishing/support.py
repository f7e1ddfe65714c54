"""A pretended installation, the docs' recipes, and pasting what `init` prints."""

import json
import os
import re
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
COMMIT = "c0ffee00" * 5
USES = f"acme/semverguard@{COMMIT}"
TOOLS = os.getenv("SEMVERGUARD_RELEASE_TOOLS", "")
needs_tools = pytest.mark.skipif(not TOOLS, reason="run by .ci/check-recipes")


def installed_from(monkeypatch, url="https://github.com/acme/semverguard", commit=COMMIT):
    """Gives semverguard the record that pip would have left. With no URL, it has none."""
    record = {"url": url} | ({"vcs_info": {"vcs": "git", "commit_id": commit}} if commit else {})
    ours = SimpleNamespace(read_text=lambda name: json.dumps(record) if url else None)
    real = metadata.distribution
    monkeypatch.setattr(
        metadata, "distribution", lambda name: ours if name == "semverguard" else real(name)
    )


def recipe(heading, page="publishing.md", language="yaml"):
    """The first block under a heading of the docs."""
    text = (ROOT / "docs" / page).read_text("utf-8").partition(f"# {heading}\n")[2]
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", text)[1]


def follow(advice, workflow):
    """The workflow, after doing to the letter what `init` said."""
    number, pasted = re.search(r"(?s)above line (\d+):\n\n(.*?\n)\n", advice).groups()
    lines = workflow.splitlines(keepends=True)
    above, below = "".join(lines[: int(number) - 1]), "".join(lines[int(number) - 1 :])
    if wait := re.search(r"with `(needs: .*)`", advice):
        head, _, body = below.partition("\n")
        indent = re.match(" *", body)[0]
        body = re.sub(rf"\A((?:{indent}.*\n)*?){indent}needs: .*\n", r"\1", body)
        below = f"{head}\n{indent}{wait[1]}\n{body}"
    return above + pasted + below
