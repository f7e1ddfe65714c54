"""REVISION must go up whenever the reader comes to write other goldens for the same code."""

import hashlib
import re
from pathlib import Path

from semverguard.goldens.header import Header
from semverguard.goldens.writer import write_goldens
from semverguard.model.api import REVISION
from tests.cases import api_of, read_cases

TESTS = Path(__file__).parents[1]
PINNED = Path(__file__).with_name("revision.txt")


def digests():
    """For the code of each side of each case, a digest of its goldens, by a digest of that code."""
    found = {}
    for path in sorted([*TESTS.glob("rules/cases/*.txt"), *TESTS.glob("source/cases/*.txt")]):
        for case in read_cases(path):
            for files in (case.old, case.new):
                is_source = not any(name.endswith(".pbtxt") for name in files)
                if (
                    is_source
                    and not re.search(r"\[3\.\d+\]$", case.title)
                    and (api := api_of(files))
                ):
                    found[digest(files)] = (digest(write_goldens(api, Header())), case.title)
    return found


def digest(texts):
    return hashlib.sha256(ascii(sorted(texts.items())).encode()).hexdigest()[:8]


def test_the_revision_goes_up_with_the_goldens():
    revision, *lines = PINNED.read_text("utf-8").splitlines()
    pinned, found = dict(map(str.split, lines)), digests()
    pin = "run `python -m tests.goldens.test_revision`"
    assert int(revision) == REVISION, f"REVISION has gone up, so {pin}"
    changed = {title for code, (made, title) in found.items() if pinned.get(code, made) != made}
    assert not changed, f"Raise REVISION in model/api.py, unless it is unreleased, and {pin}"
    assert len(found.keys() - pinned.keys()) < len(found) // 10, f"Many cases are new, so {pin}"


if __name__ == "__main__":
    rows = (f"{code} {made}\n" for code, (made, _) in sorted(digests().items()))
    PINNED.write_text(f"{REVISION}\n{''.join(rows)}", "utf-8")
