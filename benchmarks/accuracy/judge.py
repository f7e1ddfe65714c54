"""Judge a finding by its rule, from what both releases are like at run time."""

import re
from collections.abc import Callable, Sequence

from . import calls
from .probe.facts import Facts
from .releases import Release
from .tools import Finding
from .verdict import OUTCOMES, Case, Verdict, decide, unjudgeable, values_differ

REMOVALS = ("member-removed", "deprecated-member-removed")
_PATH = r"\w+(?:\.\w+)+"


def parent(name: str) -> str:
    return name.rpartition(".")[0]


def vanished(before: Facts, after: Facts) -> Verdict:
    if before["state"] == "absent":
        return decide(False, f"not in the old release: {before['evidence']}")
    for facts in (before, after):
        if facts["state"] == "unknown":
            return unjudgeable(facts["evidence"])
    if after["state"] == "absent":
        return decide(True, f"before: {before['evidence']}; after: {after['evidence']}")
    if before["listed"] and after["listed"] is False and not after["served"]:
        return decide(True, "it left __all__")
    if before.get("kind") == "module" and before["importable"] and not after["importable"]:
        return decide(True, "it is still an attribute, but cannot be imported")
    return decide(False, f"still there: {after['evidence']}")


def _removed(case: Case) -> Verdict:
    verdict = vanished(case.before, case.after)
    # A function may hide its module, as `from .plot import plot` does, and then outlive it.
    if case.before.get("importable") and case.after.get("importable") is False:
        return decide(True, "it could be imported as a module, and no longer can")
    if verdict.outcome == "false" and case.finding.symbol.endswith(".__init__"):
        # Every class has a constructor: losing one's own matters if old calls no longer bind.
        return calls.on_signatures(lambda _, old, new: not new.accepts(old))(case)
    return verdict


def _kind_changed(case: Case) -> Verdict:
    before, after = case.before.get("kind"), case.after.get("kind")
    evidence = f"{before} -> {after}"
    if not before or not after:
        return unjudgeable("it cannot be inspected")
    if before == after == "module":
        return vanished(case.before, case.after)
    # An instance attribute that was never seen may hold a function, or not.
    if any("value" not in side for side in (case.before, case.after)) and before != after:
        return unjudgeable(f"{evidence}, and the attribute's value is not known")
    return decide(before != after and (before, after) != ("function", "class"), evidence)


def _type_changed(case: Case) -> Verdict:
    before, after = case.before["types"], case.after["types"]
    return decide(before[0] not in after, f"{before[0]} -> {after[0]}")


def _base_removed(case: Case) -> Verdict:
    """A base that the finding names is no longer an ancestor, under any name or as an ABC."""
    kept = {base.rpartition(".")[2] for base in case.after["bases"]} | set(case.after["satisfies"])
    words = set(re.findall(r"\w+", f"{case.finding.parameter} {case.finding.text}"))
    lost = [
        base
        for base in case.before["bases"]
        if base.rpartition(".")[2] in words - kept
        and not base.rpartition(".")[2].startswith("_")
        and case.new[base].get("definition") not in case.after["bases"]
    ]
    # A namesake from another module, such as a later version of the base, does not stand in.
    named = (case.new[path].get("definition") for path in re.findall(_PATH, case.finding.text))
    lost += (base for base in named if base in set(case.before["bases"]) - set(case.after["bases"]))
    return decide(lost, f"{case.before['bases']} -> {case.after['bases']}")


def _holder(case: Case) -> tuple[Facts, Facts, str | None]:
    """The class that a finding is about in both releases, and the member if it names one."""
    symbol = case.finding.symbol
    if "bases" in case.before and "bases" in case.after:
        return case.before, case.after, case.finding.parameter
    return case.old[parent(symbol)], case.new[parent(symbol)], symbol.rpartition(".")[2]


def _gained(case: Case, key: str) -> Verdict:
    before, after, name = _holder(case)
    gained = sorted(set(after[key]) - set(before[key]))
    return decide(name in gained if name else gained, f"newly {key}: {gained}")


def _record_changed(case: Case) -> Verdict:
    old, new, _ = _holder(case)
    if old["is_dict"] and not new["is_dict"]:
        return decide(True, "its values are no longer dictionaries")
    before, after = old["tuple_fields"], new["tuple_fields"]
    if before:
        return decide(len(before) != len(after), f"{before} -> {after}")
    return _gained(case, "required_keys")


def _capability_lost(case: Case) -> Verdict:
    before, after, _ = _holder(case)
    lost = [key for key in ("hashable", "runtime_checkable") if before[key] and not after[key]]
    if before["type_parameters"] not in (0, after["type_parameters"]):
        lost.append("type_parameters")
    if before["match_args"] != after["match_args"][: len(before["match_args"])]:
        lost.append("match_args")
    return decide(lost, f"lost: {lost}")


def _made_readonly(case: Case) -> Verdict:
    key = "frozen" if "bases" in case.before else "readonly"
    before, after = case.before[key], case.after[key]
    return decide(after and not before, f"{key}: {before} -> {after}")


def _enum_value_changed(case: Case) -> Verdict:
    return values_differ(case.before["enum_value"], case.after["enum_value"])


def _import_broken(case: Case) -> Verdict:
    if case.before["state"] != "present":
        return unjudgeable(case.before["evidence"])
    return decide(not case.after.get("importable"), case.after["evidence"])


def _submodule_unloaded(case: Case) -> Verdict:
    before, after = (side.has_after_import(case.finding.symbol) for side in (case.old, case.new))
    return decide(before and not after, f"importing its parent loads it: {before} -> {after}")


def _member_disabled(case: Case) -> Verdict:
    before, after = case.before["can_return"], case.after["can_return"]
    if after and case.after["makes_calls"]:
        return unjudgeable("it can return, unless what it calls raises")
    return decide(before and not after, f"it can return: {before} -> {after}")


def _result_changed(case: Case) -> Verdict:
    before, after = case.before["tuple_lengths"], case.after["tuple_lengths"]
    if not (before and after):
        return unjudgeable("only a call would show what it returns")
    return decide(set(before).isdisjoint(after), f"tuples of {before} -> {after}")


# These look the name up themselves, as it need not exist in both releases.
_ON_ANY_NAME: dict[str, Callable[[Case], Verdict]] = {
    **dict.fromkeys(REMOVALS, _removed),
    "abstract-added": lambda case: _gained(case, "demanded"),
    "record-changed": _record_changed,
    "capability-lost": _capability_lost,
    "import-broken": _import_broken,
}
CHECKS = {
    **_ON_ANY_NAME,
    **calls.CHECKS,
    "kind-changed": _kind_changed,
    "type-changed": _type_changed,
    "base-removed": _base_removed,
    "attribute-made-readonly": _made_readonly,
    "enum-value-changed": _enum_value_changed,
    "submodule-unloaded": _submodule_unloaded,
    "member-disabled": _member_disabled,
    "result-changed": _result_changed,
}


def _judge(case: Case) -> Verdict:
    rule = case.finding.rule
    if "(" in case.finding.symbol or "[" in case.finding.symbol:
        return unjudgeable("it is reached through a call, which the judge does not make")
    if rule not in CHECKS:
        return unjudgeable("the judge has no check for this rule")
    if rule not in _ON_ANY_NAME:
        for side, facts in (("old", case.before), ("new", case.after)):
            if facts["state"] == "absent":
                return decide(False, f"not in the {side} release: {facts['evidence']}")
            if facts["state"] == "unknown":
                return unjudgeable(facts["evidence"])
    try:
        return CHECKS[rule](case)
    except KeyError as error:
        return unjudgeable(f"run time does not show {error}: {case.after['evidence']}")


def judge(
    findings: Sequence[Finding], old: Release, new: Release, *, any_name: bool
) -> list[Verdict]:
    """A verdict for each finding. With `any_name`, it may hold under any name in its `also`."""
    names = [[each.symbol, *(each.also if any_name else ())] for each in findings]
    for release in (old, new):
        release.learn(x for group in names for name in group for x in (name, parent(name)) if x)
    lost_bases = (old[each.symbol] for each in findings if each.rule == "base-removed")
    new.learn(base for facts in lost_bases for base in facts.get("bases", ()))
    verdicts = []
    for finding, group in zip(findings, names, strict=True):
        in_both = [
            name for name in group if "absent" not in (old[name]["state"], new[name]["state"])
        ]
        cases = (Case(finding._replace(symbol=name), old, new) for name in in_both or group[:1])
        verdicts.append(min(map(_judge, cases), key=lambda each: OUTCOMES.index(each.outcome)))
    return verdicts
