import json

import jsonschema
import pytest
import yaml
from msgspec.structs import replace

from semverguard import SemverguardError, load_policy
from semverguard.model.rules import RULES
from semverguard.policy import load
from semverguard.policy.schema import LEVEL_WORDS
from tests.policy.support import policy
from tests.support import write

SCHEMA = json.loads((load.presets_folder() / "policy.schema.json").read_text())
WAIVER = "waivers:\n  - symbol: a.b\n    rule: member-removed\n    reason: Why.\n"
FULL = f"""\
extends: strict
rules:
  default-changed: minor
overrides:
  - symbols: ["*beta*"]
    parameters: [x]
    max: minor
    rules: {{member-added: ignore}}
ignore: [pkg.vendored]
versioning: {{zero: free, overbump: warn, prerelease: frozen}}
deprecation: {{notice: 2}}
{WAIVER}    release: 1.10
    also: true
"""
# Each is wrong in a way that the JSON Schema can tell too.
MISSHAPEN = {
    "rule: {}": ':1: unknown key "rule". Did you mean "rules"?',
    "rules:\n  member-remove: minor": ':2: unknown rule "member-remove". Did you mean "member-rem',
    "rules: {xyz: minor}": "`semverguard explain` lists the rules",
    "rules: {member-added: off}": "Use one of: major, minor, patch, ignore",
    "rules: [member-added]": "but found a list",
    "rules:\n  member-added:\n": "found nothing",
    "Just a title": 'but found "Just a title"',
    "extends: [default]": "found a list",
    "versioning: {zero: shift}": 'Did you mean "shifted"?',
    "deprecation: {notice: -1}": "from 0 to 100",
    "deprecation: {notice: 1.5}": "from 0 to 100",
    "ignore: a.b, a.c": "one by one",
    "overrides: [{max: minor}]": 'neither "symbols" nor "parameters"',
    "overrides: [{symbols: [a]}]": 'neither "max" nor "rules"',
    "overrides: [{symbols: [], max: minor}]": "matches nothing",
    "waivers:\n- {symbol: a, rule: member-removed}": ':2: this waiver has no "reason"',
    WAIVER + "    also: maybe": ":5: unknown value",
}
MALFORMED = {
    "rules: {}\nRules: {}": ':2: the key "rules" is given twice',
    "ignore: &a [x]\noverrides: *a": ":2: YAML aliases are not allowed",
    "ignore:\n  - *.beta": ":2: is not valid YAML",
    "ignore: [*beta*]": "Put quotes around a pattern",
    "ignore: !!python/name:os.system x": "tags are not allowed",
    "rules:\n\tmember-added: minor": "Indent with spaces",
    "extends:\xa0default\nrules: {}": "no-break spaces",
    "```yaml\nrules: {}\n```": "Markdown fence",
    "rules: {}\n---\nignore: []": ":3: a second YAML document",
    "<<<<<<< HEAD\nrules: {}\n=======\n>>>>>>> other\n": "merge conflict",
    "ignore: " + "[" * 30 + "]" * 30: "limit of 20 levels",
    "ignore: " + "[" * 100_000: ":1: is n",
    "extends: strct": ':1: unknown preset "strct". Did you mean "strict"?',
    "\nextends: base.yaml": ":2: the policy base.yaml cannot be read",
    "extends: ./policy.yaml": "goes in a circle",
    WAIVER + "    release: 2026-13-01": ':5: "2026-13-01" is not a version',
    b"reason: caf\xe9": "Save it as UTF-8",
    b"#" * (load.MAX_POLICY_BYTES + 1): "limit of 4 MiB",
}


@pytest.mark.parametrize("name", load.PRESETS)
def test_each_preset_gives_every_rule_a_level_and_fits_the_schema(name):
    assert load_policy(name).levels.keys() == RULES.keys()
    text = (load.presets_folder() / f"{name}.yaml").read_text()
    jsonschema.validate(yaml.safe_load(text), SCHEMA)


def test_strict_makes_every_doubt_major():
    levels = load_policy("strict").levels
    assert {levels[rule] for rule in RULES.values() if rule.doubtful} == {"major"}


def test_every_setting_is_read():
    loaded = policy(FULL)
    assert (loaded.levels["default-changed"], loaded.levels["unverifiable"]) == ("minor", "major")
    assert (loaded.versioning.zero, loaded.notice, loaded.ignore) == ("free", 2, ("pkg.vendored",))
    [waiver] = loaded.waivers
    assert (waiver.release, waiver.also, waiver.location.line) == ("1.10.0", True, 13)


@pytest.mark.parametrize(
    "saved",
    [
        FULL.replace("\n", "\r\n"),
        FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.replace("default-changed: minor", "Default-Changed: MINOR").replace("true", "True"),
        FULL.replace("extends: strict", "Extends: Strict"),
        FULL.replace("[pkg.vendored]", "pkg.vendored") + "\n\n---\n",
    ],
)
def test_a_file_as_people_save_it(saved):
    assert replace(policy(saved), files=()) == replace(policy(FULL), files=())


@pytest.mark.parametrize("text", ["", "# Nothing yet.\n", "---\n", "rules:\nwaivers:\n"])
def test_an_empty_policy_is_the_default(text):
    assert replace(policy(text), name="default", files=()) == load_policy()


@pytest.mark.parametrize(("text", "said"), (MISSHAPEN | MALFORMED).items(), ids=lambda x: x[:30])
def test_bad_policy(text, said):
    with pytest.raises(SemverguardError) as caught:
        policy(text)
    assert str(caught.value).startswith("policy.yaml:")
    assert said in str(caught.value)


def test_extends_is_relative_to_the_file_that_says_it(tmp_path):
    write(
        tmp_path,
        {
            "shared/base.yaml": "extends: scientific\nignore: [a]\nversioning: {zero: free}",
            "shared/team.yaml": "extends: base.yaml\nrules: {member-added: patch}",
            "lib/own.yaml": "extends: ../shared/team.yaml\nignore: [b]\ndeprecation: {notice: 0}",
        },
    )
    loaded = load_policy(tmp_path / "lib/own.yaml")
    assert (loaded.ignore, loaded.notice, loaded.versioning.zero) == (("a", "b"), 0, "free")
    assert loaded.levels["member-added"] == "patch"
    assert [file.name for file in loaded.files] == ["base.yaml", "team.yaml", "own.yaml"]


def test_the_schema_knows_what_the_loader_knows():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    jsonschema.validate(yaml.safe_load(FULL), SCHEMA)
    parts = SCHEMA["definitions"]
    assert tuple(SCHEMA["properties"]) == load.KEYS
    assert tuple(parts["override"]["properties"]) == load.OVERRIDE_KEYS
    assert tuple(parts["waiver"]["properties"]) == load.WAIVER_KEYS
    assert parts["rule"]["enum"] == list(RULES)
    assert parts["level"]["enum"] == list(LEVEL_WORDS)
    versioning = SCHEMA["properties"]["versioning"]["properties"]
    assert {key: tuple(value["enum"]) for key, value in versioning.items()} == load.VERSIONING


@pytest.mark.parametrize("text", MISSHAPEN)
def test_the_schema_refuses_what_the_loader_refuses(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), SCHEMA)


@pytest.mark.parametrize(
    "line", [b"extends: " + b"a" * 5000, b'extends: "a\\0"', b"ignore: caf\xe9", b"ignore: \x1b"]
)
def test_an_impossible_path_or_byte_is_a_located_error(tmp_path, line):
    (tmp_path / "p.yaml").write_bytes(b"# One\n" + line + b"\n# Three\n")
    with pytest.raises(SemverguardError, match=r"p\.yaml:2: "):
        load_policy(tmp_path / "p.yaml")
