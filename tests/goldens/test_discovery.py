import pytest

from semverguard.errors import SemverguardError
from semverguard.goldens.reader import GoldenReader
from semverguard.trees import tree as trees
from semverguard.trees.folder import FolderTree
from semverguard.trees.tree import MemoryTree
from tests.support import write

LIB = 'path: "lib"\ntf_module {\n}\n'
GRAPH = 'node {\n  name: "x"\n  op: "Const"\n}\n'
PACKAGE = {"pyproject.toml": "", "lib/__init__.py": ""}


def read(files, folder=None):
    tree = MemoryTree({name: text.encode() for name, text in files.items()}, "v1")
    return GoldenReader().read(tree, folder)


@pytest.mark.parametrize(
    ("paths", "folder", "surfaces"),
    [
        (["api/golden/lib.pbtxt"], "api/golden", [""]),
        (["x/y/v1/lib.pbtxt", "x/y/v2/lib.pbtxt"], "x/y", ["v1", "v2"]),
        (["lib.pbtxt"], ".", [""]),
        (["v1/lib.pbtxt", "v2/lib.pbtxt"], ".", ["v1", "v2"]),
        (["api/golden/lib.pbtxt", "tests/data/lib.pbtxt"], "api/golden", [""]),
        (["lib/api/golden/lib.pbtxt", "third_party/api/golden/a.pbtxt"], "lib/api/golden", [""]),
        (["tests/api/lib.pbtxt"], "tests/api", [""]),
    ],
)
def test_finds_goldens_among_other_text_protos(paths, folder, surfaces):
    others = {
        "models/graph.pbtxt": GRAPH,
        "models/cut.pbtxt": GRAPH[:-9],
        "data/empty.pbtxt": "",
        "conf/run.pbtxt": 'path: "/data"\nsteps: 3\n',
    }
    goldens = read(dict.fromkeys(paths, LIB) | others)
    assert (goldens.folder, list(goldens.api.surfaces)) == (folder, surfaces)
    assert (goldens.header, goldens.api.warnings) == (None, ())


@pytest.mark.parametrize("folder", ["tests/api/golden", "examples/demo", "lib/testdata"])
def test_fixtures_do_not_stand_for_a_python_project(folder):
    files = PACKAGE | {f"{folder}/lib.pbtxt": LIB}
    assert read(files) is None
    assert read(files, f"./{folder}/").folder == folder


def test_an_inner_project_keeps_its_goldens():
    assert read(PACKAGE | {"plugin/pyproject.toml": "", "plugin/api/golden/a.pbtxt": LIB}) is None


def test_unrelated_sets_need_a_choice():
    with pytest.raises(SemverguardError, match=r"a/api/golden, b/api/golden.*--goldens"):
        read({"a/api/golden/lib.pbtxt": LIB, "b/api/golden/lib.pbtxt": LIB})


def test_the_usual_folder_wins_with_a_warning():
    goldens = read({"api/golden/lib.pbtxt": LIB, "old/copy/lib.pbtxt": LIB})
    assert goldens.folder == "api/golden"
    assert "old/copy" in goldens.api.warnings[0]


def test_a_graph_may_lie_among_goldens():
    graphs = {f"api/golden/a.b.{n}.pbtxt": GRAPH for n in range(20)}
    goldens = read(graphs | {"api/golden/the_only_golden.pbtxt": LIB})
    assert list(goldens.api.surfaces[""]) == ["lib"]


@pytest.mark.parametrize(
    "files",
    [
        {"api/golden/lib.pbtxt": ""},
        {"api/golden/lib.pbtxt": LIB[:16]},
        {"x/v1/lib.pbtxt": LIB, "x/v2/lib.pbtxt": ""},
        {"x/a.pbtxt": LIB, "x/lib.pbtxt": 'member {\n name: "x"\n mtype: "y"\n}\n}'},
    ],
)
def test_damage_is_not_taken_for_absence(files):
    with pytest.raises(SemverguardError, match=r"lib\.pbtxt:\d"):
        read(PACKAGE | files)


def test_an_oversized_file_matters_only_among_goldens(tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "MAX_FILE_BYTES", 100)
    write(tmp_path, {"g/lib.pbtxt": LIB, "a/big.pbtxt": GRAPH * 9})
    assert GoldenReader().read(FolderTree(tmp_path, "here")).folder == "g"
    write(tmp_path, {"g/big.pbtxt": LIB * 9})
    with pytest.raises(SemverguardError, match=r"g/big\.pbtxt.*over the limit"):
        GoldenReader().read(FolderTree(tmp_path, "here"))
