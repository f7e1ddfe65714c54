"""CPython is the judge: random signatures are defined, and really called."""

import itertools
import random
import re
import types

import pytest

from semverguard import load_policy
from semverguard.model.witness import witness_of
from tests.cases import api_of, compare

NAMES = "abcd"
PAIRS_PER_SEED = 300


def random_parameters(rng):
    names = rng.sample(NAMES, rng.randint(0, len(NAMES)))
    slash, star = sorted(rng.choices(range(len(names) + 1), k=2))
    first_default = rng.randint(0, star)
    parts = [
        name + (f"={rng.choice((1, 1, 1, 2))}" if optional else "")
        for index, name in enumerate(names)
        for optional in [index >= first_default if index < star else rng.random() < 0.6]
    ]
    has_rest = rng.random() < 0.25
    if has_rest or star < len(names):
        parts.insert(star, "*rest" if has_rest else "*")
    if slash and rng.random() < 0.4:
        parts.insert(slash, "/")
    return parts + ["**options"] * (rng.random() < 0.25)


def edited(rng, parts):
    """Mostly a near neighbour, since two unrelated signatures nearly always differ in a break."""
    candidates = [random_parameters(rng) for _ in range(rng.choice((1, 40)))]
    return min(candidates, key=lambda other: len(set(other) ^ set(parts)))


def source(parts):
    return f"def f({', '.join(parts)}): return dict(locals())"


def outcome(parts, code):
    """Where each argument of the call lands, or None if it raises TypeError."""
    module = types.ModuleType("lib")
    exec(source(parts), vars(module))
    values = {name: f"<{name}>" for name in re.findall(r"\w+", code)}
    try:
        return eval(code, values | {"lib": module})
    except TypeError:
        return None


def findings(seed):
    rng, levels = random.Random(seed), load_policy("default").levels
    for _ in range(PAIRS_PER_SEED):
        old = random_parameters(rng)
        new = edited(rng, old)
        changes = [
            cause[0]
            for cause in compare(*(api_of({"lib.py": source(p)}) for p in (old, new))).causes
        ]
        yield old, new, changes, [c for c in changes if levels[c.fact.rule] == "major"]


@pytest.mark.parametrize("seed", range(3))
def test_a_witness_runs_before_and_fails_or_binds_differently_after(seed):
    executed = 0
    for old, new, _, majors in findings(seed):
        for change in majors:
            before, after = outcome(old, witness_of(change)), outcome(new, witness_of(change))
            story = (old, new, change.fact.rule, witness_of(change))
            assert before is not None, story
            assert after is None or any(after.get(name) != before[name] for name in before), story
            executed += 1
    assert executed > PAIRS_PER_SEED / 2


@pytest.mark.parametrize("seed", range(3))
def test_no_call_starts_to_fail_unless_a_change_is_major_or_doubted(seed):
    calls = [
        f"lib.f({', '.join([*'vwxyz'[:count], *(f'{name}={name}' for name in keywords)])})"
        for count in range(len(NAMES) + 2)
        for size in range(len(NAMES) + 1)
        for keywords in itertools.combinations(NAMES, size)
    ]
    passed = 0
    for old, new, changes, majors in findings(seed):
        # A keyword that `**options` swallowed may clash with any new parameter, so that is let be.
        if majors or "**options" in old or any("signature" in c.fact.rule for c in changes):
            continue
        passed += 1
        for call in calls:
            assert outcome(old, call) is None or outcome(new, call) is not None, (old, new, call)
    assert passed > 10
