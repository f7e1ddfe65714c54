import pytest

from tests.support import golden, pyproject, run

BOTH, ONE = golden("load path", "save path"), golden("load path")


def check(repo, *options):
    return repo.run("check", "--format", "json", *options).json


def sides(repo, *options):
    report = check(repo, *options)
    return report["from"]["ref"], report["to"]["version"], report["verdict"]


@pytest.fixture
def released(repo):
    repo.commit(BOTH | pyproject("1.0.0"), "v1.0.0")
    repo.commit(ONE | pyproject("1.1.0"), "v1.1.0")
    return repo


def test_a_clean_tree_at_a_tag_is_that_release(released):
    released.write({"report.txt": "", "env/pyvenv.cfg": "", "env/site.py": ""})
    assert sides(released) == ("v1.0.0", "1.1.0", "fail")


@pytest.mark.parametrize("edit", [pyproject("1.1.0", "other"), {"new.py": ""}])
def test_a_changed_tree_at_a_tag_follows_that_release(released, edit):
    released.write(edit)
    report = check(released)
    assert (report["from"]["ref"], report["to"]["commit"]) == ("v1.1.0", None)
    assert "still 1.1.0" in report["reason"]


def test_a_sparse_checkout_removes_nothing(released):
    released.commit(pyproject("1.1.1"))
    released.git("sparse-checkout", "set", "docs")
    assert sides(released) == ("v1.1.0", "1.1.1", "pass")


def test_a_tag_that_is_not_the_declared_version_warns(released):
    assert check(released)["warnings"] == []
    released.commit({}, "v2.0.0")
    assert check(released)["warnings"] == ["the tag is v2.0.0, but pyproject.toml declares 1.1.0."]


def test_the_baseline_is_final_and_not_above_the_proposal(released):
    released.commit({}, "v1.2.0rc1")
    released.commit({}, "v1.1.0.post1")
    released.commit({}, "v2.0.0")
    released.commit()
    assert sides(released, "--proposed", "1.2.0")[0] == "v2.0.0"  # Its users would get this code.
    released.git("switch", "-qc", "maintenance", "v1.1.0.post1")
    released.commit()
    assert sides(released, "--proposed", "1.2.0")[0] == "v1.1.0.post1"
    released.git("switch", "-qc", "older", "v1.0.0")
    released.commit()
    assert sides(released, "--proposed", "1.0.1")[0] == "v1.0.0"


def test_a_tag_on_a_release_branch_counts(repo):
    repo.commit(BOTH, "v1.0.0")
    repo.git("switch", "-qc", "r1.1")
    repo.commit({"NOTES": ""}, "v1.1.0")
    repo.git("switch", "-q", "main")
    repo.commit()
    assert sides(repo, "--proposed", "minor") == ("v1.1.0", "1.2.0", "pass")


def test_a_maintenance_branch_without_a_version_keeps_to_its_series(repo):
    repo.commit(ONE, "v1.0.0")
    repo.commit(BOTH, "v1.1.0")
    repo.git("switch", "-qc", "maintenance", "v1.0.0")
    repo.commit({}, "v1.0.1")
    repo.commit()
    assert sides(repo) == ("v1.0.1", None, "pass")


def test_an_untagged_baseline_has_the_version_of_the_release_before_it(repo):
    repo.commit(BOTH, "v1.4.0")
    repo.commit()
    repo.commit(ONE)
    assert repo.run("next", "--from", "HEAD~1").out == "2.0.0\n"


def test_a_floating_tag_takes_the_declared_version(repo):
    repo.commit(BOTH | pyproject("1.4.2"), "v1")
    repo.commit(pyproject("1.4.3"))
    assert check(repo, "--from", "v1")["from"]["version"] == "1.4.2"


def test_a_baseline_without_a_version(repo):
    repo.commit(BOTH)
    repo.commit(ONE)
    assert sides(repo, "--from", "HEAD~1", "--proposed", "major")[2] == "pass"
    assert repo.run("check", "--from", "HEAD~1", "--proposed", "2.0").code == 2
    assert repo.run("next", "--from", "HEAD~1").code == 2


def test_a_frozen_release_is_compared_with_its_last_candidate(released):
    released.commit(pyproject("2.0.0rc1"), "v2.0.0rc1")
    released.commit(BOTH | pyproject("2.0.0"))
    assert sides(released) == ("v1.1.0", "2.0.0", "pass")
    released.commit({"semverguard.yaml": "versioning: {prerelease: frozen}"})
    assert sides(released) == ("v2.0.0rc1", "2.0.0", "fail")


def test_a_frozen_candidate_is_no_baseline_once_its_release_is_out(released):
    released.commit({"semverguard.yaml": "versioning: {prerelease: frozen}"})
    released.commit(pyproject("2.0.0rc1"), "v2.0.0rc1")
    released.commit(pyproject("2.0.0rc2"), "v2.0.0rc2")
    released.commit(pyproject("2.0.0"))
    assert sides(released)[0] == "v2.0.0rc2"
    released.commit({}, "v2.0.0")
    released.commit({"README": "More."})
    assert sides(released)[0] == "v2.0.0"
    released.commit(pyproject("2.0.0.post1"))
    assert sides(released)[0] == "v2.0.0"


def test_a_first_release_passes_before_and_after_it_is_tagged(repo):
    repo.write(BOTH | pyproject("0.1.0"))
    assert sides(repo) == (None, "0.1.0", "pass")
    repo.commit({}, "v0.1.0")
    assert "first release" in check(repo)["reason"]
    repo.commit(ONE | pyproject("0.2.0"), "v0.2.0")
    assert sides(repo, "--to", "v0.1.0") == (None, "0.1.0", "pass")


@pytest.mark.parametrize(
    ("before", "tags", "after", "cure"),
    [
        (pyproject("0.1.0"), [], pyproject("3.2.0"), "git fetch --tags"),
        ({}, [], {}, "git fetch --tags"),
        ({}, ["build-7"], pyproject("1.0.0"), "tag-pattern"),
        ({}, ["v1.0.0rc1"], pyproject("1.0.0"), "--from v1.0.0rc1"),
    ],
)
def test_any_other_missing_baseline_cannot_be_checked(repo, before, tags, after, cure):
    repo.commit(BOTH | before, *tags)
    repo.commit(ONE | after)
    result = repo.run("check")
    assert (result.code, cure in result.err) == (2, True)
    assert repo.run("check", "--first-release").code == 0


def test_a_forgotten_first_release_flag_opens_nothing(released):
    assert released.run("check", "--first-release").code == 1


def test_a_version_below_every_tag_fails(released):
    released.commit(pyproject("0.9.0"))
    assert "goes down" in check(released)["reason"]


@pytest.mark.parametrize("options", [[], ["--from", "v1.0.0"], ["--first-release"]])
def test_a_shallow_clone(released, tmp_path, options):
    released.git("clone", "-q", "--depth=1", released.path.as_uri(), tmp_path / "shallow")
    result = run(tmp_path / "shallow", "check", *options)
    assert (result.code, "fetch-depth: 0" in result.err) == (2, True)


@pytest.mark.parametrize("floating", ["v1", "v1.4"])
def test_a_floating_tag_that_moved_past_a_release_names_no_version(repo, floating):
    repo.commit(golden("load path"), "v1.0.0")
    repo.commit(golden("load path", "save path"), "v1.4.0")
    repo.commit(golden("load path"), floating)
    report = repo.run("check", "--to", floating, "--format", "json").json
    assert (report["from"]["ref"], report["to"]["version"]) == ("v1.4.0", None)
    assert (report["verdict"], report["next_version"]) == ("fail", "2.0.0")
    repo.commit()
    assert repo.run("check", "--format", "json").json["from"]["ref"] == "v1.4.0"


def test_a_short_tag_before_its_patches_is_a_release(repo):
    repo.commit(golden("load path"), "1.4")
    repo.commit(golden("load path"), "1.4.1")
    report = repo.run("check", "--to", "1.4.1", "--format", "json").json
    assert report["from"]["ref"] == "1.4"


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_what_a_sparse_checkout_leaves_out_is_not_removed(repo, index):
    modules = {f"lib/{name}.py": "def f(): ..." for name in ("__init__", "a", "b", "far/c")}
    repo.commit(modules | pyproject("1.0.0") | {"lib/near/d.py": ""}, "v1.0.0")
    repo.git("sparse-checkout", "set", index, "lib/near")
    assert not (repo.path / "lib/far").exists()
    repo.write({"lib/a.py": None})
    changes = repo.run("check", "--format", "json").json["changes"]
    assert [change["symbol"] for change in changes] == ["lib.a"]
