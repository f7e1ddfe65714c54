import pytest

from tests.commands.test_monorepo import ONE, ROOT, member
from tests.support import pyproject

OLD = """
def load(path, mode): ...
def save(path): ...
class Base:
    def close(self): ...
class Reader(Base): ...
"""
NEW = "def load(path): ...\ndef dump(path): ...\nclass Base: ...\nclass Reader(Base): ...\n"
HOSTILE = 'a: "b" `c` | <script>\n::error::x\r\n# @name ##[error]\\ \u2028 \x1b[0m'


@pytest.fixture
def broken(repo):
    repo.commit({"lib.py": OLD} | pyproject("1.0.0"), "v1.0.0")
    repo.commit({"lib.py": NEW} | pyproject("1.1.0"))
    return repo


def policy(repo, name="semverguard.yaml"):
    return (repo.path / name).read_text()


def test_only_the_blocking_changes_are_waived_and_only_once(broken):
    changes = broken.run("check", "--format", "json").json["changes"]
    assert {c["symbol"] for c in changes if not c["blocking"]} == {"lib.dump"}
    result = broken.run("check", "--waive", "Unused")
    assert (result.code, result.err) == (0, "Added 3 waivers to semverguard.yaml.\n")
    tail = '    release: "1.1.0"\n    reason: Unused\n'
    written = (
        "extends: default\n\nwaivers:\n"
        f"  - symbol: lib.Base.close\n    rule: member-removed\n    also: true\n{tail}"
        f"  - symbol: lib.load\n    rule: parameter-removed\n    parameter: mode\n{tail}"
        f"  - symbol: lib.save\n    rule: member-removed\n{tail}"
    )
    assert policy(broken) == written
    again = broken.run("check", "--waive", "Another")
    assert (again.code, again.out, policy(broken)) == (0, result.out, written)
    assert "no waiver was added" in again.err
    broken.write({"lib.py": NEW.replace("load(path)", "load()")})
    assert broken.run("check").code == 1


@pytest.mark.parametrize("options", [["--proposed", "minor"], ["--proposed", "1.0.0"]])
def test_a_release_without_a_number_yet_ties_no_waiver(broken, options):
    assert broken.run("check", "--waive", "Unused", "--symbol", "lib.*", *options).code == 0
    assert "release" not in policy(broken)
    assert broken.run("check", "--proposed", "1.7.0").code == 0


def test_a_hostile_reason_stays_text(broken):
    report = broken.run("check", "--waive", HOSTILE, "--format", "json")
    assert report.json["changes"][0]["waiver"]["reason"] == HOSTILE
    for out in (report.out, broken.run("check").out):
        assert not any(sign in out for sign in ("##[", "\x1b", "\n::"))


def test_a_lack_of_notice_is_waived_even_in_a_major_release(broken):
    broken.write({"gate/p.yaml": "extends: scientific # Ours\n"} | pyproject("2.0.0"))
    assert broken.run("check", "--policy", "gate/p.yaml", "--waive", "Unsafe").code == 0
    assert policy(broken, "gate/p.yaml").startswith("extends: scientific # Ours\n\nwaivers:")
    assert "lib.load" not in policy(broken, "gate/p.yaml")


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["--waive", " "], 2, "needs a reason"),
        (["--waive", "Why", "--policy", "strict"], 2, 'Write "extends: strict"'),
        (["--waive", "Why", "--from", "v1.0.0", "--proposed", "0.9"], 1, "no waiver was added"),
    ],
)
def test_nothing_is_written_where_no_waiver_would_help(broken, options, code, said):
    result = broken.run("check", *options)
    assert (result.code, broken.git("status", "--short")) == (code, "")
    assert said in result.err


def test_in_a_monorepo_each_waiver_goes_where_its_project_reads(repo):
    own = {"libs/b/semverguard.yaml": "", "semverguard.yaml": "# Shared\n"}
    repo.commit(ROOT | own | member("a", "1.0") | member("b", "1.0") | member("c", "1.0"), "v1.0")
    repo.commit(member("a", "1.1", ONE) | member("b", "1.1", ONE) | member("c", "1.1", ONE))
    result = repo.run("check", "--waive", "Unused")
    assert (result.code, result.err) == (
        0,
        "Added 2 waivers to semverguard.yaml.\nAdded 1 waiver to libs/b/semverguard.yaml.\n",
    )


def test_a_waiver_for_one_base_class_does_not_cover_another(repo):
    bases = "class A: ...\nclass B: ...\n"
    repo.commit({"lib.py": f"{bases}class C(A, B): ..."} | pyproject("1.0.0"), "v1.0.0")
    repo.write({"lib.py": f"{bases}class C(A): ..."} | pyproject("1.0.1"))
    assert repo.run("check", "--waive", "Unused").code == 0
    assert 'to: "without lib.B"' in policy(repo)
    repo.write({"lib.py": f"{bases}class C: ..."})
    assert repo.run("check").code == 1
    # As earlier releases wrote it.
    repo.write({"semverguard.yaml": policy(repo).replace('    to: "without lib.B"\n', "")})
    assert repo.run("check").code == 0


def test_a_waiver_with_no_release_lapses_with_the_one_that_ships_it(repo):
    both, less = {"lib.py": "a = b = 1\n"}, {"lib.py": "a = 1\n"}
    repo.commit(both | pyproject("1.0.0"), "v1.0.0")
    repo.write(less)
    assert repo.run("check", "--waive", "Unused").code == 0
    repo.commit(pyproject("1.0.1"), "v1.0.1")
    assert repo.run("check").code == 0
    repo.commit(both | pyproject("1.1.0"), "v1.1.0")
    repo.commit(less | pyproject("1.1.1"))
    assert repo.run("check").code == 1
    # As earlier releases wrote it.
    repo.write({"semverguard.yaml": policy(repo).replace('    baseline: "1.0.0"\n', "")})
    assert repo.run("check").code == 0
