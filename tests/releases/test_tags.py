import pytest

from semverguard.releases.tags import ReleaseTags


def versions(names, project="my-lib", **options):
    tags = ReleaseTags({name: name for name in names}, project, **options)
    return [str(tag.version) for tag in tags.ordered]


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("v1.2.3", "1.2.3"),
        ("V1.2", "1.2"),
        ("v1", "1"),
        ("1.2.3", "1.2.3"),
        ("my-lib-1.2", "1.2"),
        ("My_Lib/v1.2.3", "1.2.3"),
        ("my-lib==1.2.3", "1.2.3"),
        ("rel_1_2_3", "1.2.3"),
        ("rel_2_0_0b1", "2.0.0b1"),
        ("release-1.2.3", "1.2.3"),
        ("v2.16.0-rc0", "2.16.0rc0"),
        ("v1.2.3+cpu", "1.2.3"),
        ("v1.2.3.post1", "1.2.3.post1"),
    ],
)
def test_spellings(name, version):
    assert versions([name]) == [version]


def test_other_tags_are_skipped():
    others = ["8.0.x", "nightly", "other-1.2", "my-lib-extra-1.0", "20240101", "2024-01", "v"]
    assert versions(others) == []


def test_a_pattern_replaces_the_usual_spellings():
    assert versions(["v1.0", "py(1.1)", "py(x)"], pattern="py({version})") == ["1.1"]


def test_a_project_in_a_subfolder_prefers_its_own_tags():
    assert versions(["v9.0", "core-v1.0", "libs/core/v1.1"], prefix="libs/core/") == ["1.0", "1.1"]
    assert versions(["v9.0", "other-v1.0"], prefix="libs/core/") == ["9.0"]


def test_a_floating_tag_has_its_commits_exact_version():
    commits = {"v1": "b", "v1.4": "b", "v1.4.2": "b", "v1.0.0": "a", "v2": "c", "v3.0.1": "c"}
    tags = ReleaseTags(commits, "lib")
    assert str(tags.find("v1", "b").version) == "1.4.2"
    assert str(tags.find("refs/tags/v2", "c").version) == "2"
    assert [tag.name for tag in tags.finals] == ["v1.0.0", "v1.4.2", "v2", "v3.0.1"]


def test_a_release_outranks_the_candidate_on_its_commit():
    tags = ReleaseTags({"v1.5": "a", "v1.5.0rc1": "a"}, "lib")
    assert tags.find("HEAD", "a").name == "v1.5"
    assert tags.find("v1.5.0rc1", "a").name == "v1.5.0rc1"
