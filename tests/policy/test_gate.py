from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

from semverguard.commands.check import parse_proposal
from semverguard.policy.classify import classify
from semverguard.policy.gate import judge
from semverguard.policy.load import VERSIONING
from semverguard.versions import BUMPS, LEVELS, bumped
from tests.policy.support import cause, policy

CAUSES = {
    "none": [],
    "patch": [cause("value-changed", "p.a")],
    "minor": [cause("member-added", "p.a")],
    "major": [cause("member-removed", "p.a")],
}
cached_policy = cache(policy)


def judged(old, proposed, level, text=""):
    rules = cached_policy(text)
    return judge(
        Version(old) if old else None,
        parse_proposal(proposed) if proposed else None,
        rules,
        lambda version: classify(CAUSES[level], rules, version),
    )


def highest_passing(old, proposed, text=""):
    passing = [level for level in LEVELS if judged(old, proposed, level, text).verdict.passed]
    return passing[-1] if passing else "nothing"


@pytest.mark.parametrize(
    ("old", "proposed", "allowed"),
    [
        ("1.2.3", "1.2.4", "patch"),
        ("1.2.3", "1.3", "minor"),
        ("1.2.3", "3.0.0", "major"),
        ("1.2.3", "1.2.3", "patch"),
        ("1.2.3", None, "patch"),
        ("1.2.3", "1.2.2", "nothing"),
        ("1.2.3", "1.2.3rc1", "nothing"),
        ("1.2.3", "1.2.3.post1", "patch"),
        ("1.2.3", "1.2.3+a", "patch"),
        ("1.2.3.4", "1.2.3.5", "patch"),
        ("2024.1", "1!1.0", "major"),
        ("1.2.3", "1.3.0rc1", "minor"),
        ("1.2.3", "2.0.0.dev0", "major"),
        ("2.0.0rc1", "2.0.0", "major"),
        ("2.0.0rc1", "2.0.0rc1", "patch"),
        ("2.0.0.dev0", "2.0.0.dev0", "major"),
        ("1.5.0rc1", "1.5.0rc2", "minor"),
        ("1.5.0rc1", "2.0.0", "major"),
        ("2.0.0.post1", "2.0.1", "patch"),
        ("0.3.1", "0.3.2", "minor"),
        ("0.3.1", "0.4.0", "major"),
        ("0.0.1", "0.0.2", "minor"),
        ("1.2.3", "Minor", "minor"),
        ("2.0.0.dev0", "minor", "minor"),
        ("0.3.1", "minor", "major"),
        (None, "minor", "minor"),
        (None, None, "patch"),
    ],
)
def test_what_a_proposal_allows(old, proposed, allowed):
    assert highest_passing(old, proposed) == allowed


@pytest.mark.parametrize(
    ("setting", "old", "proposed", "allowed"),
    [
        ("zero: strict", "0.3.1", "0.3.2", "patch"),
        ("zero: strict", "0.3.1", "0.4.0", "minor"),
        ("zero: free", "0.3.1", "0.3.2", "major"),
        ("zero: free", "1.3.1", "1.3.2", "patch"),
        ("prerelease: frozen", "2.0.0rc1", "2.0.0rc2", "patch"),
        ("prerelease: frozen", "0.4.0rc1", "0.4.0", "patch"),
        ("prerelease: frozen", "2.0.0rc1", "major", "patch"),
        ("prerelease: frozen", "2.0.0b1", "2.0.0rc1", "major"),
        ("prerelease: frozen", "2.0.0rc1", "2.1.0", "minor"),
    ],
)
def test_versioning_settings(setting, old, proposed, allowed):
    assert highest_passing(old, proposed, f"versioning: {{{setting}}}") == allowed


@pytest.mark.parametrize(
    ("old", "proposed", "level", "is_too_large"),
    [
        ("1.2.3", "2.0.0", "minor", True),
        ("1.2.3", "1.3.0", "none", True),
        ("1.2.3", "1.2.9", "none", False),
        ("1.2.3", "1.3.0", "minor", False),
        ("0.3.1", "0.4.0", "minor", True),
        ("0.3.1", "1.0.0", "none", False),
        ("2.0.0rc1", "2.0.0", "none", False),
    ],
)
def test_overbump(old, proposed, level, is_too_large):
    failing = judged(old, proposed, level, "versioning: {overbump: fail}").verdict
    warning = judged(old, proposed, level, "versioning: {overbump: warn}").verdict
    assert (not failing.passed, bool(warning.warnings)) == (is_too_large, is_too_large)
    assert warning.passed


def test_a_refusal_says_what_was_proposed_what_is_needed_and_the_ways_out():
    verdict = judged("0.3.1", "0.3.2", "major").verdict
    assert verdict.reason == (
        "0.3.2 is a patch release, but 1 change needs a minor one, as every break does below 1.0."
    )
    assert verdict.advice == ("Release 0.4.0, undo the change, or waive it in policy.yaml.",)


@pytest.mark.parametrize(("release", "lowest"), [("1.3", "1.3"), ("1.5", "1.5"), ("1.2", "2.0")])
def test_the_next_version_uses_the_waivers_of_that_version(release, lowest):
    waiver = f"waivers: [{{symbol: p.a, rule: member-removed, reason: Why., release: {release}}}]"
    assert judged("1.2.3", None, "major", waiver).next_version == Version(lowest)


VERSIONS = st.builds(
    lambda epoch, numbers, suffix: f"{epoch}{'.'.join(map(str, numbers))}{suffix}",
    st.sampled_from(["", "", "1!"]),
    st.lists(st.integers(0, 2), min_size=1, max_size=4),
    st.sampled_from(["", "", "a1", "rc1", ".dev0", "rc2.dev1", ".post1", ".post1.dev0"]),
)
POLICIES = st.builds(
    lambda versioning, release: (
        f"versioning: {versioning}\n"
        f"waivers: [{{symbol: p.a, rule: member-removed, reason: Why., release: {release}}}]"
    ),
    st.fixed_dictionaries(
        {key: st.sampled_from(words) for key, words in VERSIONING.items() if key != "scheme"}
    ),
    st.sampled_from(["0.1.0", "1.1.0", "1.0.1", "2.0.0", "9.0.0"]),
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(VERSIONS, st.sampled_from(LEVELS), POLICIES)
def test_the_suggested_version_passes_and_no_smaller_bump_does(old, level, text):
    suggested = judged(old, None, level, text).next_version
    assert suggested > Version(old)
    assert judged(old, str(suggested), level, text).verdict.passed
    for smaller in (bumped(Version(old), bump) for bump in BUMPS):
        if smaller < suggested:
            assert not judged(old, str(smaller), level, text).verdict.passed
