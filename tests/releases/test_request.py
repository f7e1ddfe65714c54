import pytest

from semverguard.commands.check import check_release
from semverguard.releases.readers import Readers
from semverguard.releases.request import Request
from tests.support import GOLDEN, golden, pyproject, run

BOTH, ONE = golden("load path", "save path"), golden("load path")
LENIENT = "rules: {member-removed: minor}"


def under(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


def settings(text, version="1.1.0"):
    return {"pyproject.toml": pyproject(version)["pyproject.toml"] + f"[tool.semverguard]\n{text}"}


@pytest.fixture
def broken(repo):
    repo.commit(BOTH | pyproject("1.0.0"), "v1.0.0")
    repo.commit(ONE | pyproject("1.1.0"))
    return repo


def test_each_project_of_a_repository_has_its_own_tags_version_and_policy(repo):
    for name, version in (("a", "1.0.0"), ("b", "4.0.0")):
        repo.commit(under(f"libs/{name}", BOTH | pyproject(version, name)), f"{name}-v{version}")
    repo.commit(under("libs/a", ONE | pyproject("1.1.0", "a")))
    repo.commit(under("libs/b", ONE | pyproject("4.1.0", "b") | {"semverguard.yaml": LENIENT}))
    readers = Readers()
    a, b = (
        check_release(Request.at(repo.path / folder, readers=readers))
        for folder in ("libs/a/api/golden", "libs/b")
    )
    assert (a.old.ref, a.verdict, b.old.ref, b.verdict) == ("a-v1.0.0", "fail", "b-v4.0.0", "pass")
    assert a.changes[0].location.path == f"libs/a/{GOLDEN}"


def test_a_project_file_above_the_repository_is_not_its_root(repo, tmp_path):
    (tmp_path / "pyproject.toml").write_text("")
    repo.write({"docs/a.md": ""})
    assert Request.at(repo.path / "docs").root == repo.path.resolve()


def test_options_start_at_the_current_folder_and_settings_at_the_root(broken):
    broken.write({"api/lenient.yaml": LENIENT})
    inside = broken.path / "api"
    assert run(inside, "check", "--policy", "lenient.yaml", "--goldens", "golden").code == 0
    broken.write(settings('policy = "api/lenient.yaml"\ngoldens = "./api/golden/"'))
    assert run(inside, "check").code == 0
    assert run(inside, "check", "--policy", "default").code == 1


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (settings('tag_pattern = "x"'), 'Did you mean "tag-pattern"?'),
        (settings('tag-pattern = "v*"'), "needs one {version}"),
        (settings('packages = "lib"'), "needs a list"),
        (settings("goldens = true"), "needs some text"),
        (settings('goldens = "nowhere"'), "nowhere: holds no goldens"),
        (settings('policy = "gone.yaml"'), "gone.yaml cannot be read"),
        (settings('version-file = "gone.txt"'), "gone.txt: no such file"),
        (settings('version-file = "a.py"') | {"a.py": "V = f()"}, "spells out no version"),
        ({"semverguard.yml": LENIENT}, "Rename it to semverguard.yaml"),
        ({"pyproject.toml": "[project"}, "not valid TOML"),
    ],
)
def test_bad_settings(broken, files, said):
    broken.write(files)
    result = broken.run("check")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_the_report_says_when_the_policy_is_not_the_baselines(repo):
    def warnings():
        return repo.run("check", "--from", "v1.0.0", "--format", "json").json["warnings"]

    repo.commit(BOTH | {"semverguard.yaml": f"{LENIENT}\nignore: []\n"}, "v1.0.0")
    repo.write({"semverguard.yaml": f"\ufeff{LENIENT}\r\nignore: []\r\n"})
    assert warnings() == []
    repo.write({"semverguard.yaml": "ignore: [lib]"})
    assert warnings() == ["the policy semverguard.yaml differs from the one at v1.0.0."]
    repo.write({"semverguard.yaml": None} | settings('packages = ["lib"]'))
    assert ["had a semverguard.yaml" in w or "[tool." in w for w in warnings()] == [True, True]
