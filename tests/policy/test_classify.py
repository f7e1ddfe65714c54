import pytest
from packaging.version import Version

from semverguard import load_policy
from semverguard.policy.classify import classify
from semverguard.policy.report import changes_behind
from tests.policy.support import cause, policy

REMOVAL = cause("member-removed", "pkg.Layer.apply", "pkg.Dense.apply", "pkg.beta.Cell.apply")


def outline(classified):
    return [(f.level, f.symbol, f.also, f.waiver is not None) for f in classified.findings]


def waiving(symbol, more=""):
    return policy(f"waivers: [{{symbol: '{symbol}', rule: member-removed, reason: Why., {more}}}]")


def test_one_cause_is_one_finding():
    both = cause("member-removed", "p.b", "p.a", surface="v2") + cause(
        "member-removed", "p.b", surface="v1"
    )
    [finding] = classify([both], load_policy()).findings
    assert (finding.symbol, finding.also, finding.surfaces) == ("p.b", ("p.a",), ("v1", "v2"))
    assert changes_behind(finding) == both


def test_the_same_fact_in_two_causes_is_one_finding():
    causes = [cause("member-added", "p.a", surface=surface) for surface in ("v1", "v2")]
    assert [f.surfaces for f in classify(causes, load_policy()).findings] == [("v1", "v2")]


def test_an_exempt_name_never_hides_a_stable_one():
    capped = policy("overrides: [{symbols: [pkg.Layer], max: minor}]\nignore: [pkg.beta.*]")
    assert outline(classify([REMOVAL], capped)) == [
        ("major", "pkg.Dense.apply", (), False),
        ("minor", "pkg.Layer.apply", (), False),
    ]


@pytest.mark.parametrize(
    ("pattern", "symbol", "is_ignored"),
    [
        ("pkg.beta", "pkg.beta.Cell.apply", True),
        ("pkg.beta.*", "pkg.beta", True),
        ("pkg.beta", "pkg.betamax", False),
        ("pkg.beta.*", "pkg", False),
        ("*.beta", "pkg.sub.beta.x", True),
        ("pkg.beta", "pkg.Beta", False),
    ],
)
def test_patterns(pattern, symbol, is_ignored):
    found = classify([cause("member-removed", symbol)], policy(f"ignore: ['{pattern}']"))
    assert found.required == ("none" if is_ignored else "major")


def test_the_last_override_that_has_a_say_wins():
    layered = policy(
        "overrides:\n"
        "- {symbols: [p], max: patch}\n"
        "- {symbols: [p.stable], max: major}\n"
        "- {symbols: [p], rules: {member-added: ignore}}\n"
    )
    causes = [cause("member-removed", "p.a", "p.stable.a"), cause("member-added", "p.b")]
    assert [(f.level, f.symbol) for f in classify(causes, layered).findings] == [
        ("major", "p.stable.a"),
        ("patch", "p.a"),
    ]


@pytest.mark.parametrize(
    ("rule", "symbol", "parameter", "level"),
    [
        ("member-removed", "tensorflow.data.experimental.Counter", None, "minor"),
        ("member-removed", "tensorflow.ConfigProto.Experimental.x", None, "minor"),
        ("member-removed", "tensorflow.contrib", None, "minor"),
        ("member-removed", "tensorflow.compat.v1.layers", None, "major"),
        ("member-removed", "tensorflow.keras.__internal__.x", None, "none"),
        ("parameter-removed", "tensorflow.function", "experimental_compile", "minor"),
        ("parameter-removed", "tensorflow.function", "jit_compile", "major"),
        ("parameter-moved", "tensorflow.raw_ops.MatMul", "name", "none"),
        ("parameter-renamed", "tensorflow.raw_ops.MatMul", "a", "major"),
        ("parameter-moved", "tensorflow.matmul", "name", "major"),
    ],
)
def test_the_tensorflow_preset(rule, symbol, parameter, level):
    change = cause(rule, symbol, parameter=parameter)
    assert classify([change], load_policy("tensorflow")).required == level


def test_a_waiver_covers_only_its_names_and_says_so():
    found = classify([REMOVAL], waiving("pkg.Layer.apply"))
    assert outline(found) == [
        ("major", "pkg.Dense.apply", ("pkg.beta.Cell.apply",), False),
        ("major", "pkg.Layer.apply", (), True),
    ]
    assert "Add `also: true`" in found.warnings[0]


@pytest.mark.parametrize(("symbol", "more"), [("pkg.Dense.apply", "also: true"), ("*.apply", "")])
def test_a_waiver_for_every_name(symbol, more):
    found = classify([REMOVAL], waiving(symbol, more))
    assert (found.required, len(found.findings), found.warnings) == ("none", 1, ())


def test_a_waiver_does_not_reach_beneath_its_name():
    found = classify([REMOVAL], waiving("pkg.Layer"))
    assert found.required == "major"
    assert found.warnings[0].startswith("policy.yaml:1: the waiver for pkg.Layer is unused")


def test_an_unused_waiver_names_what_it_nearly_matched():
    changes = [cause("parameter-removed", "p.f", parameter=name) for name in "ab"]
    narrow = policy("waivers: [{symbol: p.f, rule: parameter-removed, parameter: c, reason: Why.}]")
    [warning] = classify(changes, narrow).warnings
    assert warning.endswith("That name has parameter-removed of a, parameter-removed of b.")


@pytest.mark.parametrize(
    ("version", "required"), [("1.10.0", "none"), ("1.10.0rc1", "none"), ("1.1", "major")]
)
def test_a_waiver_holds_for_its_release_alone(version, required):
    found = classify([REMOVAL], waiving("*", "release: 1.10"), Version(version))
    assert (found.required, found.warnings) == (required, ())


def test_doubt_warns_and_much_doubt_is_summarised():
    causes = [cause("unverifiable", f"p.n{number}") for number in range(50)]
    assert "p.n0" in classify(causes[:1], load_policy("strict")).warnings[0]
    [summary] = classify(causes, load_policy()).warnings
    assert "50 changes" in summary
