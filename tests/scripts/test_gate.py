import re

import pytest

from tests.support import pyproject, write

WAIVER = "waivers:\n- {symbol: lib, rule: option-removed, parameter: tool/--old, reason: Unused.}\n"


def release(version, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    start = "import argparse, other\ndef main():\n    parser = argparse.ArgumentParser()\n"
    project = pyproject(version)["pyproject.toml"] + '[project.scripts]\ntool = "lib._cli:main"\n'
    return {
        "pyproject.toml": project,
        "lib/__init__.py": "def load(): ...\n",
        "lib/_cli.py": f"{start}{body}    parser.parse_args()\n",
    }


@pytest.fixture
def lost(repo):
    repo.commit(release("1.0.0", "parser.add_argument('--old')"), "v1.0.0")
    repo.commit(release("1.0.1"))
    return repo


def test_a_lost_option_is_refused_until_it_is_waived_or_the_policy_allows_it(lost):
    result = lost.run("check", "--format", "json")
    assert (result.code, result.json["changes"][0]["witness"]) == (1, "tool --old 1")
    for policy in (WAIVER, "rules: {option-removed: patch}"):
        lost.commit({"semverguard.yaml": policy})
        assert lost.run("check").code == 0


def test_it_reaches_the_changelog_and_the_history(lost):
    assert "Option `--old` of `tool` removed" in lost.run("changelog").out
    lost.commit(release("2.0.0"), "v2.0.0")
    assert "major" in lost.run("history").out


@pytest.mark.parametrize(("text", "code"), [("'Shown.'", 1), ("argparse.SUPPRESS", 0)])
def test_help_counts_as_documentation(repo, text, code):
    policy = {"semverguard.yaml": "undocumented: patch"}
    repo.commit(release("1.0.0", f"parser.add_argument('--old', help={text})") | policy, "v1.0.0")
    repo.commit(release("1.0.1"))
    assert repo.run("check").code == code


def test_what_cannot_be_read_is_not_called_removed(lost):
    lost.commit(release("1.0.1", "other.extend(parser)"))
    report = lost.run("check", "--format", "json").json
    assert [change["rule"] for change in report["changes"]] == ["unverifiable"]
    assert report["verdict"] == "incomplete"


def test_goldens_record_it_and_earlier_ones_are_not_stale(repo):
    repo.commit(release("1.0.0", "parser.add_argument('--old')"))
    repo.run("snapshot")
    golden = repo.path / "api/golden/lib.pbtxt"
    today = golden.read_text()
    repo.commit({}, "v1.0.0")
    repo.commit(release("1.0.1"))
    assert repo.run("snapshot", "--check").code == 1

    earlier = re.sub(r"(?s)script \{.*?\n\}\n", "", re.sub(r"revision: \d+", "revision: 2", today))
    assert "--old" not in earlier
    write(repo.path, {"then/lib.pbtxt": earlier, "now/lib.pbtxt": today})
    assert repo.run("diff", "then", "now", "--format", "json").json["changes"] == []
    assert repo.run("diff", "now", "then", "--format", "json").json["changes"] == []
    repo.commit(
        release("1.0.1", "parser.add_argument('--old')") | {"api/golden/lib.pbtxt": earlier}
    )
    repo.commit(release("2.0.0"))
    assert repo.run("check").code == 0
