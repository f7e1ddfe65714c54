import shutil

import pytest

from tests.support import GOLDEN, golden, pyproject, run, write

BOTH = {"lib/__init__.py": "def load(): ...\ndef save(): ...\n"}
ONE = {"lib/__init__.py": "def load(): ...\n"}


def outline(result):
    report = result.json
    return report["source"], [(change["rule"], change["symbol"]) for change in report["changes"]]


def check(repo):
    return repo.run("check", "--from", "v1.0.0", "--format", "json")


def test_goldens_are_read_where_both_sides_have_them(repo):
    repo.commit(BOTH | golden("load"), "v1.0.0")
    repo.commit(ONE | golden("load", "dump"))
    assert outline(check(repo)) == ("goldens", [("member-added", "lib.dump")])


@pytest.mark.parametrize("has_lost_them", [False, True])
def test_source_is_read_where_one_side_has_no_goldens(repo, has_lost_them):
    repo.commit(BOTH | (golden("load") if has_lost_them else {}), "v1.0.0")
    repo.commit(ONE | ({GOLDEN: None} if has_lost_them else golden("load")))
    result = check(repo)
    assert outline(result) == ("python", [("member-removed", "lib.save")])
    assert ("v1.0.0 has goldens" in str(result.json["warnings"])) == has_lost_them


def test_our_goldens_must_be_fresh_and_lead_to_real_lines(repo):
    repo.write(BOTH)
    assert repo.run("snapshot").code == 0
    repo.commit({}, "v1.0.0")
    repo.write(ONE)
    stale = check(repo)
    assert (stale.code, "semverguard snapshot" in stale.err) == (2, True)
    repo.run("snapshot")
    fresh = check(repo)
    assert outline(fresh) == ("goldens", [("member-removed", "lib.save")])
    assert fresh.json["changes"][0]["location"]["path"] == "lib/__init__.py"


def test_what_our_goldens_name_counts_beside_what_ships(repo):
    other = {"other/__init__.py": "def run(): ..."}
    repo.write(BOTH | other | pyproject("1.0.0", "other"))
    repo.run("snapshot", "--package", "lib")
    repo.commit({}, "v1.0.0")
    repo.write(ONE | {"other/__init__.py": ""})
    repo.run("snapshot")
    lost = [("member-removed", "lib.save"), ("member-removed", "other.run")]
    assert outline(check(repo)) == ("goldens", lost)


def test_our_goldens_do_not_pass_for_a_package_that_is_gone(repo):
    repo.write(BOTH)
    repo.run("snapshot")
    repo.commit({}, "v1.0.0")
    repo.write({"lib/__init__.py": None})
    lost = check(repo)
    assert (lost.code, "has lost the source" in lost.err) == (2, True)
    assert repo.run("diff", "v1.0.0", "./api").code == 0
    repo.write({"renamed/__init__.py": BOTH["lib/__init__.py"]})
    assert repo.run("snapshot", "--package", "renamed").code == 0
    assert ("member-removed", "lib") in outline(check(repo))[1]


def test_a_misspelt_package_is_not_skipped(repo):
    repo.commit(ONE, "v1.0.0")
    result = repo.run("diff", "v1.0.0", "HEAD", "--package", "lib", "--package", "lbi")
    assert (result.code, '"lbi"' in result.err) == (2, True)


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [({}, ONE, "member-added"), (ONE, {"lib/__init__.py": None}, "member-removed")],
)
def test_a_package_that_plainly_came_or_went(repo, before, after, rule):
    repo.commit({"README": ""} | before, "v1.0.0")
    repo.commit(after)
    assert outline(check(repo)) == ("python", [(rule, "lib")])


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({}, {}, "no goldens and no Python package in v1.0.0 or working tree"),
        (golden("load"), {GOLDEN: None}, "v1.0.0 has goldens but working tree has none"),
        (ONE, {"lib/__init__.py": None, "tests/test_a.py": ""}, "package in working tree"),
    ],
)
def test_nothing_to_compare_is_never_a_pass(repo, before, after, said):
    repo.commit({"README": ""} | before, "v1.0.0")
    repo.commit(after)
    result = check(repo)
    assert (result.code, result.out) == (2, "")
    assert said in result.err


@pytest.mark.parametrize(
    ("inner", "source"), [("", "goldens"), (GOLDEN, "goldens"), ("lib", "python")]
)
def test_diff_of_paths_needs_no_repository(tmp_path, inner, source):
    write(tmp_path / "a", BOTH | golden("load", "save"))
    write(tmp_path / "b", ONE | golden("load"))
    result = run(tmp_path, "diff", f"a/{inner}", f"b/{inner}", "--format", "json")
    assert (result.code, "verdict" in result.json) == (0, False)
    assert outline(result) == (source, [("member-removed", "lib.save")])


def test_a_wheel_or_an_sdist_is_a_baseline_with_its_own_version(repo, tmp_path):
    metadata = "Metadata-Version: 2.1\nName: lib\nVersion: 1.4.0\n"
    write(tmp_path / "wheel", BOTH | {"lib-1.4.0.dist-info/METADATA": metadata})
    write(tmp_path / "sdist/lib-1.4.0", BOTH | {"PKG-INFO": metadata})
    zipped = shutil.make_archive(tmp_path / "lib", "zip", tmp_path / "wheel")
    wheel = shutil.move(zipped, tmp_path / "lib-1.4.0-py3-none-any.whl")
    sdist = shutil.make_archive(tmp_path / "lib-1.4.0", "gztar", tmp_path / "sdist")
    repo.commit(ONE | pyproject("1.5.0"))
    for archive in (wheel, sdist):
        report = repo.run("check", "--from", archive, "--format", "json").json
        assert (report["from"]["version"], report["next_version"]) == ("1.4.0", "2.0.0")


def test_a_name_that_is_both_ref_and_folder_is_the_ref_and_says_so(repo):
    repo.commit(golden("load"), "api")
    [warning] = repo.run("diff", "api", "HEAD", "--format", "json").json["warnings"]
    assert "./api" in warning
    assert repo.run("diff", "./api", "HEAD", "--format", "json").json["from"]["commit"] is None
