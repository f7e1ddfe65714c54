import pytest

from tests.support import pyproject, run

BOTH, ONE = "def load(path): ...\ndef save(path): ...\n", "def load(path): ...\n"
ROOT = {"pyproject.toml": '[tool.semverguard]\nprojects = ["libs/*"]\n'}
LENIENT = "rules: {member-removed: minor}\n"


def member(name, version, source=BOTH, folder=None, more=""):
    folder = folder or f"libs/{name}"
    return {
        f"{folder}/pyproject.toml": pyproject(version, name)["pyproject.toml"] + more,
        f"{folder}/src/{name}/__init__.py": source,
    }


def verdicts(repo, *options):
    report = repo.run("check", "--format", "json", *options).json
    return {one["project"]: (one["from"]["ref"], one["verdict"]) for one in report["projects"]}


@pytest.fixture
def mono(repo):
    repo.commit(ROOT | member("a", "1.0.0"), "a-v1.0.0")
    repo.commit(member("b", "4.0.0"), "b-v4.0.0")
    repo.commit(member("a", "1.1.0", ONE) | member("b", "5.0.0", ONE))
    return repo


def test_one_run_has_one_exit_code(mono):
    result = mono.run("check", "--format", "json")
    assert (result.code, list(result.json)) == (1, ["schema", "verdict", "projects"])
    assert result.json["projects"][1] == (
        run(mono.path / "libs/b", "check", "--format", "json").json
    )
    assert verdicts(mono) == {"a": ("a-v1.0.0", "fail"), "b": ("b-v4.0.0", "pass")}
    assert mono.run("check").out.endswith("FAIL   1 of 2 projects fails: a.\n")
    mono.write(member("a", "2.0.0", ONE))
    result = mono.run("check")
    assert (result.code, result.out.splitlines()[-1]) == (0, "PASS   All 2 projects pass.")


def test_next_gives_a_line_for_each_project(mono):
    assert mono.run("next") == (0, "a 2.0.0\nb 5.0.0\n", "")
    assert run(mono.path / "libs/b", "next").out == "5.0.0\n"


def test_a_project_without_a_policy_has_the_roots_wherever_it_is_run(mono):
    mono.write({"semverguard.yaml": LENIENT})
    assert (mono.run("check").code, run(mono.path / "libs/a", "check").code) == (0, 0)
    assert "policy semverguard.yaml\n" in mono.run("check", "--all").out
    mono.write({"libs/a/semverguard.yaml": ""})
    assert "waive it in libs/a/semverguard.yaml." in mono.run("check").out
    assert (mono.run("check").code, run(mono.path / "libs/a", "check").code) == (1, 1)


def test_a_shared_waiver_is_not_called_unused_in_the_other_projects(mono):
    waiver = "waivers: {symbol: a.save, rule: member-removed, reason: Unused.}"
    mono.write({"semverguard.yaml": waiver})
    result = mono.run("check")
    assert result.code == 0
    assert "is unused" not in result.out


def test_a_new_project_is_a_first_release_though_the_others_have_tags(mono):
    mono.commit(member("c", "0.1.0"))
    mono.commit(member("b", "5.0.0"), "b-v5.0.0")
    assert verdicts(mono)["c"] == (None, "pass")
    assert verdicts(mono, "--from", "b-v4.0.0")["c"] == (None, "pass")


def test_a_tag_of_unknown_spelling_is_not_taken_for_anothers(mono):
    mono.commit(member("c", "0.1.0"), "sea-0.1.0")
    mono.commit(member("c", "0.1.0", ONE))
    result = mono.run("check")
    assert result.code == 2
    assert result.err.startswith("libs/c: no tag is an earlier final release of c: there are sea-")


def test_projects_that_are_released_together_share_the_tags(repo):
    repo.commit(ROOT | member("a", "1.0.0") | member("b", "1.0.0"), "v1.0.0")
    repo.commit(member("a", "1.1.0", ONE) | member("b", "1.1.0") | member("c", "1.1.0"))
    assert verdicts(repo) == {"a": ("v1.0.0", "fail"), "b": ("v1.0.0", "pass"), "c": (None, "pass")}


def test_a_project_with_versions_of_its_own_starts_at_the_first_tag_that_held_one(repo):
    repo.commit(ROOT | member("a", "3.0.0") | member("b", "0.4.0"), "v3.0.0")
    repo.commit(member("a", "3.1.0") | member("b", "0.4.0", ONE), "v3.1.0")
    repo.commit(member("b", "0.4.1", ONE))
    b = repo.run("check", "--format", "json").json["projects"][1]
    assert (b["from"]["ref"], b["from"]["version"], b["next_version"]) == (
        "v3.0.0",
        "0.4.0",
        "0.5.0",
    )


def test_a_project_may_stay_in_beta_over_the_repositorys_releases(repo):
    repo.commit(ROOT | member("a", "0.45b0"), "v1.24.0")
    repo.commit(member("a", "0.46b0.dev0", ONE))
    assert verdicts(repo) == {"a": ("v1.24.0", "pass")}


def test_tags_may_leave_out_the_name_that_the_projects_share(repo):
    repo.commit(ROOT | member("top_core", "2.0.0"), "core-v2.0.0")
    repo.commit(member("top_core", "2.1.0", ONE), "v7.0.0")
    assert verdicts(repo) == {"top_core": ("core-v2.0.0", "fail")}


def test_a_workspace_member_that_ships_no_code_is_left_out(mono):
    meta = {"libs/all/pyproject.toml": pyproject("1.0.0", "all")["pyproject.toml"]}
    mono.write({"pyproject.toml": WORKSPACE} | meta)
    assert list(verdicts(mono)) == ["a", "b"]


@pytest.mark.parametrize("tag", ["v1.0.0", "a-v1.0.0"])
@pytest.mark.parametrize("before", [".", "old/a"])
def test_a_project_is_followed_to_the_folder_that_it_had(repo, tag, before):
    repo.commit(member("a", "1.0.0", folder=before), tag)
    repo.git("rm", "-rq", ".")
    repo.commit(ROOT | member("a", "1.1.0", ONE))
    [report] = repo.run("check", "--format", "json").json["projects"]
    assert [change["symbol"] for change in report["changes"]] == ["a.save"]


def test_a_move_does_not_make_a_first_release(repo):
    repo.commit(member("a", "1.0.0", folder="."), "py-1.0.0")
    repo.git("rm", "-rq", ".")
    repo.commit(ROOT | member("a", "1.1.0", ONE))
    assert "there are py-1.0.0" in repo.run("check").err


WORKSPACE = '[tool.uv.workspace]\nmembers = ["libs/*", "docs"]\nexclude = ["libs/c"]\n'
BUILT = '[build-system]\nbuild-backend = "hatchling.build"\n'


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        (WORKSPACE, ["a", "b"]),
        (pyproject("1.0.0", "top")["pyproject.toml"] + WORKSPACE, ["a", "b"]),
        (pyproject("1.0.0", "top")["pyproject.toml"] + WORKSPACE + BUILT, ["top", "a", "b"]),
        (WORKSPACE + '[tool.semverguard]\nprojects = ["libs/*", "!libs/a"]', ["b", "c"]),
        ('[tool.semverguard]\nprojects = ["./libs/b/", "**/a"]', ["a", "b"]),
    ],
)
def test_which_folders_are_projects(mono, root, expected):
    private = member("docs", "0", folder="docs", more="[tool.uv]\npackage = false\n")
    others = {"top/__init__.py": "", "libs/notes/a.md": "", ".venv/a/setup.py": ""}
    mono.write({"pyproject.toml": root} | private | member("c", "0.1.0") | others)
    assert list(verdicts(mono, "--first-release")) == expected


def test_a_workspace_with_one_distribution_is_a_single_project(repo):
    private = member("docs", "0", folder="docs", more='classifiers = ["Private :: Do Not Upload"]')
    repo.commit(member("a", "1.0.0", folder=".", more=WORKSPACE + BUILT) | private)
    assert repo.run("check", "--format", "json").json["project"] == "a"


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        ({"pyproject.toml": '[tool.semverguard]\nprojects = ["lib/*"]'}, [], "matches no folder"),
        ({"pyproject.toml": '[tool.semverguard]\nprojects = ["../*"]'}, [], "matches no folder"),
        ({"pyproject.toml": '[tool.semverguard]\nprojects = ["!libs/*"]'}, [], "leaves out all"),
        ({"pyproject.toml": '[tool.semverguard]\nprojects = "libs"'}, [], "needs a list"),
        ({"libs/b/semverguard.yaml": "\nrule: {}"}, [], "libs/b/semverguard.yaml:2: unknown key"),
        ({"semverguard.yaml": "\nrule: {}"}, [], "semverguard.yaml:2: unknown key"),
        ({"libs/b/pyproject.toml": "[project"}, [], "libs/b/pyproject.toml: "),
        ({"libs/b/src/b/__init__.py": "def ("}, [], "libs/b/src/b/__init__.py:1: "),
        ({}, ["--package", "a"], "--package and --goldens are for one project"),
        ({}, ["--from", "libs/a"], "libs/a: is a side of one project"),
    ],
)
def test_errors_say_which_project(mono, files, options, said):
    mono.write(files)
    result = mono.run("check", *options)
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(said) or result.err.startswith("pyproject.toml: [tool.")
    assert said in result.err


def test_a_root_that_uv_builds_without_a_build_system(mono):
    root = pyproject("1.0.0", "top")["pyproject.toml"] + WORKSPACE + "[tool.uv]\npackage = true\n"
    mono.write({"pyproject.toml": root, "src/top/__init__.py": ONE})
    assert list(verdicts(mono, "--first-release")) == ["top", "a", "b"]


def test_members_that_are_left_out_are_named(mono):
    workspace = '[tool.uv.workspace]\nmembers = ["libs/*", "examples/*"]\n'
    mono.write(
        {"pyproject.toml": pyproject("1.0.0", "top")["pyproject.toml"] + workspace}
        | {"libs/all/pyproject.toml": pyproject("1.0.0", "all")["pyproject.toml"]}
        | member("app", "1.0.0", more="[tool.uv]\npackage = false\n")
        | member("shop", "1.0.0", folder="examples/shop")
    )
    [warning] = mono.run("check", "--format", "json").json["projects"][0]["warnings"]
    assert warning.startswith(
        "not checked: top (no build system), examples/shop (an example), "
        "libs/all (no Python package), libs/app (package = false)."
    )


def test_a_member_beside_the_one_distribution_is_named(repo):
    root = pyproject("1.0.0", "top")["pyproject.toml"] + WORKSPACE + BUILT
    app = member("app", "1.0.0", more="[tool.uv]\npackage = false\n")
    repo.commit({"pyproject.toml": root, "top/__init__.py": ONE} | app)
    assert "not checked: libs/app (package = false)" in repo.run("check").out
