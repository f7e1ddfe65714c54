"""Which verdict the Action gives, through the steps of action.yml."""

import pytest

from tests.action.hosting import library
from tests.support import pyproject


def origins(run):
    return {change["symbol"]: change["in_pull_request"] for change in run.report["changes"]}


def test_a_release_that_bumps_too_little_fails_in_every_place(hosted):
    hosted.origin.commit(library("load"))
    hosted.pull_request(library("load", "dump", version="1.1.0"))
    run = hosted.run()
    assert run.code == 1, run.log
    assert [run.outputs[name] for name in ("verdict", "required", "next-version")] == [
        "fail",
        "major",
        "2.0.0",
    ]
    assert "1.1.0" in run.outputs["changelog"]
    assert "lib.save" in run.outputs["changelog"]
    assert origins(run) == {"lib.save": False, "lib.dump": True}
    for page in (run.summary, hosted.comment):
        assert "## FAIL: `lib v1.0.0 -> this PR (1.1.0)`" in page
        assert "### Minor (1), added by this pull request\n\n- `lib.dump`" in page
        assert "### Major (1), merged earlier\n\n- `lib.save`" in page
        assert run.outputs["changelog"] in page
    verdict, removal = run.annotations("error")
    assert "Release 2.0.0" in verdict.data
    assert removal.properties["file"] == "lib/__init__.py"
    [addition] = run.annotations("notice")
    assert addition.properties["line"] == "2"


def test_a_release_is_judged_on_its_version_whatever_level_is_proposed(hosted):
    hosted.pull_request(library("load", version="2.0.0"))
    assert hosted.run(proposed="minor").code == 0
    hosted.pull_request(library("load", "save", "dump", version="1.0.1"))
    assert hosted.run(proposed="minor").code == 1


@pytest.mark.parametrize("proposed", ["", "minor"])
@pytest.mark.parametrize(("version", "needed"), [("1.0.0", "2.0.0"), ("0.4.0", "0.5.0")])
def test_an_ordinary_pull_request_may_add_but_not_break(empty, version, needed, proposed):
    empty.origin.commit(library("load", "save", version=version), f"v{version}")
    empty.pull_request(library("load", "save", "dump"))
    assert empty.run(proposed=proposed).code == 0
    assert "adds no breaking change" in empty.comment
    empty.pull_request(library("load"))
    run = empty.run(proposed=proposed)
    assert (run.code, run.outputs["next-version"]) == (1, needed)
    assert "adds 1 breaking change" in empty.comment
    assert (f"set the version to {needed}" if proposed else "declare it") in empty.comment


def test_breaks_that_piled_up_are_told_but_fail_only_the_release(hosted):
    hosted.origin.commit(library("load"))
    hosted.pull_request(library("load", "dump"))
    run = hosted.run()
    assert (run.code, run.outputs["required"], run.annotations("error")) == (0, "major", [])
    assert not any(change["blocking"] for change in run.report["changes"])
    assert "1 breaking change since v1.0.0: the next release must be 2.0.0" in hosted.comment
    assert "Merged earlier, since the last release: 1 major" in hosted.comment
    assert (
        run.log.index("lib.save") < run.log.index("This pull request:") < run.log.index("lib.dump")
    )
    assert hosted.run(proposed="1.1.0").code == 1
    hosted.pull_request(library("load(path)"))
    run = hosted.run()
    assert (run.code, origins(run)) == (1, {"lib.load": True, "lib.save": False})
    assert "lib.save" not in "".join(run.messages("error"))


def test_what_reached_the_base_after_the_event_is_not_the_pull_requests(hosted):
    hosted.pull_request({"NOTES": "x"}, meanwhile=library("load"))
    assert origins(hosted.run()) == {"lib.save": False}


def test_bringing_back_part_of_a_removed_module_adds_no_break(empty):
    tools = {"lib/tools.py": "def a(): ...\ndef b(): ...\n"}
    empty.origin.commit(library("load", version="1.0.0") | tools, "v1.0.0")
    empty.origin.commit({"lib/tools.py": None})
    empty.pull_request({"lib/tools.py": "def a(): ...\n"})
    run = empty.run()
    assert (run.code, origins(run)) == (0, {"lib.tools.b": False})


def test_a_version_that_the_base_already_declares_sets_the_level(hosted):
    hosted.origin.commit(pyproject("2.0.0.dev0"))
    hosted.pull_request(library("load"))
    assert hosted.run().code == 0
    assert "1 breaking change, which 2.0.0.dev0 allows" in hosted.comment
    assert hosted.run(proposed="minor").code == 1


def test_other_levels(hosted):
    hosted.pull_request(library("load", "dump"))
    assert hosted.run(proposed="major").code == 0
    assert hosted.run(proposed="patch").code == 1
    assert "2 changes that a patch release does not allow" in hosted.comment


def test_versions_from_tags_alone(empty):
    project = {"pyproject.toml": '[project]\nname = "lib"\ndynamic = ["version"]\n'}
    empty.origin.commit(library("load", "save") | project, "v1.0.0")
    empty.pull_request(library("load"))
    assert empty.run().code == 1
    assert "add the label" in empty.comment


def test_the_policy_still_counts_on_an_ordinary_pull_request(empty):
    empty.origin.commit(library("load", "save", version="0.4.0"), "v0.4.0")
    waiver = "waivers: [{symbol: lib.save, rule: member-removed, reason: Never worked.}]"
    for policy, code, words in [
        (waiver, 0, "no breaking change (1 waived)"),
        ("versioning: {zero: free, overbump: fail}", 0, "1 breaking change, which"),
        ("extends: scientific", 1, "Bring back and deprecate"),
    ]:
        empty.pull_request(library("load") | {"semverguard.yaml": policy})
        assert empty.run().code == code
        assert words in empty.comment


def test_a_pull_request_that_mends_an_unreadable_base_is_judged(hosted):
    hosted.origin.commit({"lib/__init__.py": "def load(:\n"})
    hosted.pull_request(library("load"))
    run = hosted.run()
    assert run.code == 1
    assert "its base is unreadable" in run.messages("warning")[0]


def test_a_merge_queue_is_judged_like_its_pull_request(hosted):
    hosted.origin.commit(library("load"))
    hosted.merge_group(library("load", "dump"))
    run = hosted.run()
    assert (run.code, origins(run)) == (0, {"lib.save": False, "lib.dump": True})
    assert hosted.github.writes == []


def test_a_pushed_tag_is_judged_as_the_release(hosted):
    hosted.origin.commit(library("load", version="1.1.0"))
    hosted.origin.git("tag", "-a", "-m", "Release", "v1.1.0")
    hosted.push("refs/tags/v1.1.0")
    run = hosted.run()
    assert (run.code, run.report["from"]["ref"]) == (1, "v1.0.0")
    assert "in_pull_request" not in run.report["changes"][0]
    assert hosted.github.requests == []


def test_a_first_release_passes_in_a_shallow_clone(empty):
    empty.origin.commit(library("load", version="0.1.0"))
    empty.origin.commit(library("load", "save"))
    empty.pull_request(library("save"))
    run = empty.run()
    assert run.code == 0
    assert "first release" in run.summary


def test_a_monorepo_gets_one_verdict_and_a_comment_for_each_project(empty):
    def project(name, version, source):
        files = pyproject(version, name) | {f"{name}/__init__.py": source}
        return {f"libs/{name}/{path}": text for path, text in files.items()}

    root = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'}
    old = [project(name, "1.0.0", "x = 1\n") for name in ("a", "b", "c")]
    empty.origin.commit(root | old[0] | old[1] | old[2], "a-v1.0.0", "b-v1.0.0", "c-v1.0.0")
    empty.pull_request(project("a", "2.0.0", "y = 1\n") | project("b", "1.0.0", "y = 1\n"))
    for _ in range(2):
        run = empty.run()
    assert (run.code, run.outputs["required"], run.outputs["next-version"]) == (1, "major", "")
    assert [one["verdict"] for one in run.report["projects"]] == ["pass", "fail", "pass"]
    assert run.summary.startswith("# FAIL: 1 of 3 projects fails: b.")
    assert run.annotations("error")[1].properties["file"] == "libs/b/b/__init__.py"
    first, second = (comment["body"] for comment in empty.github.comments)
    assert "PASS: `a a-v1.0.0" in first
    assert "FAIL: `b b-v1.0.0" in second
    assert empty.run(working_directory="libs/a").outputs["next-version"] == "2.0.0"


def test_a_pull_request_that_breaks_again_adds_a_break(hosted):
    def default(value):
        return {"lib/__init__.py": f"def load(a={value}): ..."}

    hosted.origin.commit(default(1) | pyproject("1.0.1"), "v1.0.1")
    hosted.origin.commit(default(2))
    hosted.pull_request(default(3))
    run = hosted.run()
    assert (run.code, origins(run)) == (1, {"lib.load": True})
