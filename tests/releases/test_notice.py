import pytest

from tests.support import golden, pyproject, run

MARK = "@deprecated('Use load.')\n"
PLAIN = "from warnings import deprecated\n__all__ = ['load', 'Old']\ndef load(): ...\n"
OLD = "class Old:\n    def run(self): ...\n"
GONE = "__all__ = ['load']\ndef load(): ...\n"


def library(text):
    return {"lib/__init__.py": text}


def history(repo, deprecated_in, last=GONE, policy="extends: scientific", proposed="1.4.0"):
    for version in ("1.1.0", "1.2.0", "1.2.1", "1.3.0", "1.3.1"):
        mark = MARK if deprecated_in and version >= deprecated_in else ""
        files = library(PLAIN + mark + OLD) | pyproject(version) | {"semverguard.yaml": policy}
        repo.commit(files, f"v{version}")
    repo.commit(library(last) | pyproject(proposed))
    return repo.run("check", "--format", "json").json


@pytest.mark.parametrize(
    ("since", "counted_from", "releases", "verdict"),
    [
        ("1.1.0", "1.1.0", 3, "pass"),
        ("1.2.0", "1.2.0", 2, "pass"),
        ("1.2.1", "1.2.1", 1, "fail"),
        ("1.3.1", "1.3.1", 0, "fail"),
        (None, None, 0, "fail"),
    ],
)
def test_a_name_may_go_after_two_minor_releases(repo, since, counted_from, releases, verdict):
    report = history(repo, since)
    [removal] = report["changes"]
    assert removal["notice"] == {"since": counted_from, "releases": releases, "needed": 2}
    assert report["verdict"] == verdict
    assert report["next_version"] == ("1.4.0" if verdict == "pass" else None)


def test_no_version_makes_up_for_too_little_notice(repo):
    assert history(repo, "1.3.0", proposed="2.0.0")["verdict"] == "fail"
    assert "deprecated since 1.3.0: 1 minor release" in repo.run("check").out
    result = repo.run("next")
    assert (result.code, result.out, "lib.Old" in result.err) == (1, "", True)


def test_too_little_notice_does_not_hide_another_break(repo):
    report = history(repo, None, last=GONE.replace("load()", "load(path)"))
    assert report["advice"][-1].endswith("besides that 1 change needs a major one.")


def test_a_member_of_a_deprecated_class_had_notice(repo):
    report = history(repo, "1.2.0", last=PLAIN + MARK + "class Old: ...")
    assert (report["verdict"], report["required"]) == ("pass", "minor")


def test_notice_alone_does_not_lower_the_level(repo):
    report = history(repo, "1.2.0", policy="deprecation: {notice: 2}")
    assert (report["verdict"], report["next_version"]) == ("fail", "2.0.0")


@pytest.mark.parametrize(
    "exemption",
    [
        "overrides: [{symbols: [lib.Old], max: minor}]",
        "waivers: [{symbol: lib.Old, rule: member-removed, reason: Unsafe.}]",
    ],
)
def test_an_exempt_name_needs_no_notice(repo, exemption):
    assert history(repo, None, policy=f"extends: scientific\n{exemption}")["verdict"] == "pass"


def test_a_shallow_clone_does_not_pass_for_a_short_history(repo, tmp_path):
    history(repo, "1.1.0")
    repo.git("clone", "-q", "--depth=3", repo.path.as_uri(), tmp_path / "shallow")
    result = run(tmp_path / "shallow", "check")
    assert (result.code, "fetch-depth" in result.err) == (2, True)


def test_goldens_that_record_no_deprecation_need_a_major_and_say_why(repo):
    repo.commit(golden("load", "save"), "v1.0.0")
    repo.commit(golden("load"))
    report = repo.run("check", "--policy", "scientific", "--format", "json").json
    assert report["next_version"] == "2.0.0"
    assert "deprecation.notice was not checked" in report["warnings"][0]


def test_since_names_the_patch_release_that_deprecated_it(repo):
    plain = {"lib.py": "def old(): ...\n"}
    marked = {"lib.py": "import warnings\n@warnings.deprecated('No')\ndef old(): ...\n"}
    for version, files in (("1.0", plain), ("1.0.1", plain), ("1.0.2", marked), ("1.0.3", marked)):
        repo.commit(files, f"v{version}")
    repo.commit(marked, "v1.1.0")
    repo.commit({"lib.py": ""})
    [change] = repo.run("check", "--policy", "scientific", "--format", "json").json["changes"]
    assert change["notice"] == {"since": "1.0.2", "releases": 1, "needed": 2}


WARNS = "    if mode is not None:\n        warnings.warn('It has no effect.', DeprecationWarning)\n"


def parameter_history(repo, deprecated_in, policy="extends: scientific"):
    for version in ("1.1.0", "1.2.0", "1.3.0"):
        warning = WARNS if deprecated_in and version >= deprecated_in else ""
        text = f"import warnings\ndef load(path, mode=None):\n{warning}    return path\n"
        repo.commit(
            library(text) | pyproject(version) | {"semverguard.yaml": policy}, f"v{version}"
        )
    repo.commit(library("def load(path):\n    return path\n") | pyproject("1.4.0"))
    return repo.run("check", "--format", "json").json


@pytest.mark.parametrize(
    ("since", "verdict", "next_version"),
    [("1.2.0", "pass", "1.4.0"), ("1.3.0", "fail", "2.0.0"), (None, "fail", "2.0.0")],
)
def test_a_parameter_may_go_after_two_minor_releases(repo, since, verdict, next_version):
    report = parameter_history(repo, since)
    assert (report["verdict"], report["next_version"]) == (verdict, next_version)


@pytest.mark.parametrize(
    ("since", "notice", "verdict"), [("1.3.0", 0, "pass"), (None, 0, "fail"), ("1.3.0", 2, "fail")]
)
def test_a_parameters_warning_is_notice_under_the_calendar(repo, since, notice, verdict):
    policy = f"versioning: {{scheme: calendar}}\ndeprecation: {{notice: {notice}}}"
    assert parameter_history(repo, since, policy)["verdict"] == verdict


def test_the_changelog_and_the_history_tell_of_a_parameters_warning(repo):
    parameter_history(repo, "1.2.0")
    assert 'had been deprecated since 1.2.0: "It has no effect."' in repo.run("changelog").out
    life = repo.run("history", "--symbol", "lib.load").out
    assert "parameter mode deprecated: It has no effect." in life
