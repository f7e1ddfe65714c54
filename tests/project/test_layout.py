import pytest

from semverguard.project.files import Project
from semverguard.project.layout import find_modules, find_packages
from semverguard.trees.tree import MemoryTree
from tests.support import pyproject

NAMED = '[project]\nname = "pkg"\n'
BESIDE = "tests/__init__.py docs/conf.py noxfile.py scripts/release.py examples/demo.py"


def project(paths, settings):
    """`settings` is pyproject.toml's text, or a mapping of files."""
    files = dict.fromkeys(paths.split(), "")
    files |= {"pyproject.toml": settings} if isinstance(settings, str) else settings
    return Project(MemoryTree({path: text.encode() for path, text in files.items()}, "v1"))


def modules(paths, settings="", names=()):
    found = project(paths, settings)
    return " ".join(
        n
        for n in find_modules(found, names)
        if any(
            f"{a}.".startswith(f"{b}.")
            for p in find_packages(found, names)
            for a, b in ((n, p), (p, n))
        )
    )


def built_by(backend):
    return f'{NAMED}[build-system]\nbuild-backend = "{backend}"\n'


@pytest.mark.parametrize(
    ("paths", "settings", "expected"),
    [
        ("pkg/__init__.py pkg/a.py", NAMED, "pkg pkg.a"),
        ("src/pkg/__init__.py", NAMED, "pkg"),
        ("lib/other/__init__.py", NAMED, "other"),
        ("python/pkg/__init__.py src/main.rs", NAMED, "pkg"),
        ("lib/__init__.py lib/a.py", "", "lib lib.a"),
        ("pkg.py test_pkg.py", NAMED, "pkg"),
        ("only.py", "", "only"),
        ("src/pkg.py", NAMED, "pkg"),
        ("pkg.pyi", built_by("maturin"), "pkg"),
        ("pkg-stubs/__init__.pyi", '[project]\nname = "pkg-stubs"', "pkg"),
        ("pkg/a.py pkg/sub/b.py", NAMED, "pkg pkg.a pkg.sub pkg.sub.b"),
        ("src/ns/pkg/__init__.py", '[project]\nname = "ns.pkg"', "ns ns.pkg"),
        (
            "ns/pkg/__init__.py util/__init__.py",
            built_by("flit").replace("pkg", "ns.pkg"),
            "ns ns.pkg",
        ),
        ("src/pkg/__init__.py src/_pkg/__init__.py src/py.py", NAMED, "_pkg pkg py"),
        ("pkg/__init__.py other/__init__.py helper.py", NAMED, "other pkg"),
        ("pkg/__init__.py other/__init__.py", built_by("hatchling.build"), "pkg"),
        ("pkg/__init__.py util/__init__.py", built_by("mesonpy"), "pkg"),
        ("pkg/__init__.py pkg/not-a-name.py pkg/x.y/z.py", NAMED, "pkg"),
        ("pkg/__init__.py pkg/fast.cpython-311-x86_64-linux-gnu.so", NAMED, "pkg pkg.fast"),
        ("pkg/__init__.py helper.py tests/a.dist-info/METADATA", NAMED, "pkg"),
        ("libs/a/pyproject.toml libs/a/a.py", NAMED, ""),
        ("pkg/__init__.py pkg/template/setup.cfg", NAMED, "pkg"),
        (
            "pkg/io/__init__.py pkg/io/fast/__init__.py pkg/io/fast/setup.py",
            NAMED,
            "pkg pkg.io pkg.io.fast pkg.io.fast.setup",
        ),
        ("ns/io/__init__.py ns/io/setup.py", {}, "ns ns.io ns.io.setup"),
        ("", NAMED, ""),
    ],
)
def test_by_convention(paths, settings, expected):
    assert modules(f"{paths} {BESIDE}", settings) == expected


TWO = "code/a/__init__.py code/a/sub/__init__.py code/b/__init__.py decoy/__init__.py"
WHEEL = "[tool.hatch.build.targets.wheel]\n"
FIND_CFG = (
    "[options]\npackage_dir =\n  =code\npackages = find:\n[options.packages.find]\nwhere=code\n"
)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('[tool.setuptools.packages.find]\nwhere = ["code"]', "a a.sub b"),
        ('[tool.setuptools.packages.find]\nwhere = ["code"]\ninclude = ["a*"]', "a a.sub"),
        ('[tool.setuptools.packages.find]\nwhere = ["code"]\nexclude = ["*.sub"]', "a b"),
        ('[tool.setuptools]\npackage-dir = {c = "code/a"}', "c c.sub"),
        ('[tool.setuptools]\npackages = ["b"]\npackage-dir = {"" = "code"}', "b"),
        ({"setup.cfg": FIND_CFG + "exclude =\n  b\n"}, "a a.sub"),
        ({"setup.cfg": "\ufeff" + FIND_CFG.replace("\n", "\r\n")}, "a a.sub b"),
        ({"setup.py": "setup(packages=find_packages('code', ['a', 'a.*']))"}, "b"),
        ({"setup.py": "P = ['b']\nsetuptools.setup(packages=P, package_dir={'': 'code'})"}, "b"),
        ({"setup.py": "def f():\n k = dict(package_dir={'c': 'code/b'})\n setup(**k)"}, "c"),
        ({"setup.py": "k = {'package_dir': {'c': 'code/b'}}\nsetup(**k)"}, "c"),
        ({"setup.py": "print 'Python 2'"}, "decoy"),
        (WHEEL + 'packages = ["code/b"]', "b"),
        (WHEEL + 'packages = ["code/a"]\nexclude = ["sub/"]', "a"),
        (WHEEL + 'packages = ["code/a"]\nexclude = ["/sub"]', "a a.sub"),
        (WHEEL + 'packages = ["code/a"]\nexclude = ["sub", "!*.py"]', "a a.sub"),
        (WHEEL + 'only-include = ["code/b"]\nsources = ["code"]', "b"),
        (WHEEL + 'include = ["/code/b/**/*.py", "*.md"]\nsources = ["code"]', "b"),
        (WHEEL + 'only-include = ["code/b"]\nsources = {"code/b" = "ns/c"}', "ns ns.c"),
        (WHEEL + "bypass-selection = true", ""),
        ('[tool.poetry]\npackages = [{include = "b", from = "code"}]', "b"),
        ('[tool.poetry]\npackages = [{include = "b/**/*.py", from = "code", to = "n"}]', "n n.b"),
        ('[tool.poetry]\npackages = [{include = "a", from = "code"}]\nexclude = ["**/sub"]', "a"),
        ('[tool.poetry]\npackages = [{include = "code", format = "sdist"}]', "decoy"),
        ('[tool.pdm.build]\npackage-dir = "code"\nincludes = ["code/b/"]', "b"),
        ('[tool.uv.build-backend]\nmodule-root = "code"\nmodule-name = ["b"]', "b"),
        ('[tool.maturin]\npython-source = "code"\nmodule-name = "b._fast"', "b"),
        ('[tool.scikit-build]\nwheel.packages = ["code/b"]', "b"),
        ('[tool.flit.module]\nname = "code.b"', "code code.b"),
        ('[project]\nimport-names = ["code.b; private"]', "code code.b"),
        ("[tool.setuptools]\npackages = 3\n[tool.poetry]\npackages = [1]\n[tool.hatch]", "decoy"),
    ],
)
def test_as_the_back_end_is_told(settings, expected):
    assert modules(f"{TWO} {BESIDE}", settings) == expected


@pytest.mark.parametrize(
    "settings",
    [
        '[tool.poetry]\npackages = [{include = "**/*.py", from = "src"}]',
        '[tool.pdm.build]\nincludes = ["src"]',
        WHEEL + 'include = ["/src"]\nsources = ["src"]',
    ],
)
def test_a_source_root_is_no_package(settings):
    assert modules("src/pkg/__init__.py src/__init__.py", settings) == "pkg"


def test_a_package_may_be_the_projects_own_folder():
    assert modules("__init__.py a.py", '[tool.setuptools]\npackage-dir = {p = "."}') == "p p.a"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("b", "b"), ("a.sub", "a a.sub"), ("odd/place/c", "c"), ("tests", "tests"), ("gone", "")],
)
def test_packages_that_are_asked_for(name, expected):
    paths = "src/a/__init__.py src/a/sub/__init__.py src/b.py odd/place/c/__init__.py"
    assert modules(f"{paths} {BESIDE}", names=[name]) == expected


def test_a_package_hides_a_module_of_its_name_and_keeps_its_stub():
    found = project("pkg/__init__.py pkg/a.py pkg/a/__init__.py pkg/a/__init__.pyi", NAMED)
    files = find_modules(found)["pkg.a"]
    assert (files.source, files.stub) == ("pkg/a/__init__.py", "pkg/a/__init__.pyi")


def test_a_move_between_layouts_is_no_change(repo):
    places = ["lib.py", "lib/__init__.py", "src/lib/__init__.py", "python/lib/__init__.py"]
    for patch, place in enumerate(places):
        gone = dict.fromkeys(places[:patch][-1:])
        repo.commit(gone | {place: "def f(): ..."} | pyproject(f"1.0.{patch}"), f"v1.0.{patch}")
        report = repo.run("check", "--format", "json").json
        assert (report["changes"], report["symbols_checked"]) == ([], 2)
