import pytest

from tests.support import GOLDEN, golden

DEPRECATED = "from warnings import deprecated\n@deprecated('Use b.')\n"


def release(repo, *texts, path="lib/__init__.py"):
    for minor, text in enumerate(texts):
        repo.commit({path: text}, f"v1.{minor}.0")


def life(repo, name, *options):
    return repo.run("history", "--symbol", name, "--format", "json", *options).json


def events(repo, name, *options):
    return [(event["tag"], event["event"]) for event in life(repo, name, *options)["events"]]


def test_a_name_appears_changes_is_deprecated_goes_and_comes_back(repo):
    changed = "def a(x, y=1): ...\n"
    release(repo, "", "def a(x): ...\n", changed, DEPRECATED + changed, "", changed, changed)
    assert events(repo, "lib.a") == [
        ("v1.1.0", "added"),
        ("v1.2.0", "changed"),
        ("v1.3.0", "deprecated"),
        ("v1.4.0", "removed"),
        ("v1.5.0", "added"),
    ]
    out = repo.run("history", "--symbol", "lib.a()").out
    assert "changed     minor  optional parameter y added\n" in out
    assert out.count("Use b.") == 1 and out.endswith("It is in v1.6.0.\n")


def test_a_name_that_was_always_there_and_never_changed(repo):
    release(repo, DEPRECATED + "def a(): ...\n", DEPRECATED + "def a(): ...\ndef ab(): ...\n")
    assert events(repo, "lib.a") == [("v1.0.0", "present"), ("v1.0.0", "deprecated")]
    assert life(repo, "lib.a")["status"] == "deprecated"


def test_an_inherited_change_is_found_under_the_heir(repo):
    classes = "class Base:\n    def run(self{}): ...\nclass Heir(Base): ...\n"
    release(repo, classes.format(""), classes.format(", x"))
    _, change = life(repo, "lib.Heir.run")["events"]
    assert (change["level"], change["symbol"]) == ("major", "lib.Base.run")
    assert "(reported at lib.Base.run)" in repo.run("history", "--symbol", "lib.Heir.run").out


def test_a_member_lost_with_its_base_is_removed(repo):
    classes = "class Base:\n    def run(self): ...\nclass Heir{}: ...\n"
    release(repo, classes.format("(Base)"), classes.format(""))
    _, lost = life(repo, "lib.Heir.run")["events"]
    assert (lost["event"], lost["rule"]) == ("removed", "member-removed")
    assert "no longer derives from lib.Base" in lost["message"]


def test_a_name_comes_and_goes_with_its_holder_only_if_it_is_there(repo):
    repo.write({"lib/__init__.py": ""})
    repo.commit({}, "v0.9.0")
    early, late = "class C:\n    def early(self): ...\n", "class C:\n    def late(self): ...\n"
    release(repo, early, late, None, path="lib/sub.py")
    assert events(repo, "lib.sub.C.early") == [("v1.0.0", "added"), ("v1.1.0", "removed")]
    found = life(repo, "lib.sub.C.late")
    assert [(event["tag"], event["symbol"]) for event in found["events"]] == [
        ("v1.1.0", "lib.sub.C.late"),
        ("v1.2.0", "lib.sub"),
    ]
    assert (found["events"][-1]["event"], found["status"]) == ("removed", "absent")


def test_a_class_tells_of_its_constructor_and_sums_up_its_members(repo):
    later = "class C:\n    def __init__(self, x): ...\n    def a(self): ...\n    def b(self): ...\n"
    release(repo, "class C:\n    def __init__(self): ...\n", later)
    assert [(event["level"], event["message"]) for event in life(repo, "lib.C")["events"][1:]] == [
        ("major", "constructor: required parameter x added"),
        ("minor", "2 changes inside it: a, b"),
    ]


def test_a_name_that_the_policy_ignores_still_comes_and_goes(repo):
    release(repo, "", "def a(): ...\n", "")
    repo.write({"semverguard.yaml": "ignore: [lib.a]\n"})
    found = life(repo, "lib.a")["events"]
    assert [(e["event"], e["level"]) for e in found] == [("added", None), ("removed", None)]


def test_a_name_whose_golden_is_lost_is_not_said_to_be_removed(repo):
    parent = 'path: "lib"\ntf_module {\n member { name: "sub" mtype: "<type \'module\'>" }\n}\n'
    child = "api/golden/lib.sub.pbtxt"
    repo.commit({GOLDEN: parent, child: golden("a")[GOLDEN].replace("lib", "lib.sub")}, "v1.0.0")
    repo.commit({child: None}, "v1.1.0")
    assert events(repo, "lib.sub.a") == [("v1.0.0", "present"), ("v1.1.0", "changed")]
    assert life(repo, "lib.sub.a")["status"] == "unknown"


def test_a_name_that_leaves_one_surface_is_still_there(repo):
    def surfaces(one, two):
        texts = {"v1": golden(*one)[GOLDEN], "v2": golden(*two)[GOLDEN]}
        return {f"api/golden/{name}/lib.pbtxt": text for name, text in texts.items()}

    repo.commit(surfaces("ab", "ab"), "v1.0.0")
    repo.commit(surfaces("ab", "b"), "v2.0.0")
    found = life(repo, "lib.a")
    assert (found["events"][-1]["message"], found["status"]) == ("removed (v2 only)", "present")


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("Model.save", "Did you mean lib.Model.save or lib.save?"),
        ("np.save", "Did you mean lib.save or lib.Model.save?"),
        ("lib.model", "Did you mean lib.Model?"),
        ("lib.Modell", "Did you mean lib.Model?"),
        ("lib.gone_long_agoo", "Did you mean lib.gone_long_ago?"),
        ("nonesuch", "Give its whole dotted name, starting with lib."),
        ("", "Give its whole dotted name, starting with lib."),
    ],
)
def test_an_unknown_name_gets_the_likeliest_cure(repo, name, cure):
    kept = "def save(): ...\nclass Model:\n    def save(self): ...\n"
    release(repo, "print 'a'\n", kept + "def gone_long_ago(): ...\n", kept)
    code, out, err = repo.run("history", "--symbol", name)
    assert (code, out) == (2, "")
    assert err.endswith(f'has the public name "{name}" (1 cannot be read). {cure}\n')
