import pytest

from semverguard.errors import SemverguardError
from tests.project.test_layout import project


@pytest.mark.parametrize(
    "settings",
    [
        '\ufeff[project]\r\nname = "pkg"\r\nrequires-python = ">=3.9"\r\n',
        '[tool.poetry]\nname = "pkg"\n[tool.poetry.dependencies]\npython = "^3.9"',
        {"setup.cfg": "[metadata]\nname = pkg\n[options]\npython-requires = >=3.9"},
        {"setup.py": "NAME = 'pkg'\nsetup(name=NAME, python_requires='>=3.9', version=f())"},
        {"pkg-1.dist-info/METADATA": "Name: pkg\nRequires-Python: >=3.9\n\nName: other"},
        {"PKG-INFO": "Name: pkg\nRequires-Python: >=3.9\n"},
    ],
)
def test_the_name_and_the_python_that_it_needs(settings):
    found = project("", settings)
    assert (found.name, found.requires_python) == ("pkg", ">=3.9")


@pytest.mark.parametrize(
    "settings",
    [
        "project = 3",
        "[project]\nname = 3",
        {"setup.py": "NAME = 'a'\nif old:\n    NAME = 'b'\nsetup(name=NAME)"},
        {"setup.py": "setup(**settings())"},
    ],
)
def test_what_cannot_be_told_is_none(settings):
    assert project("", settings).name is None


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("[project]\nname = pkg", r"pyproject.toml:2: \(in v1\) is not valid TOML"),
        ("a = " + "[" * 5000, r"pyproject.toml: \(in v1\) is nested too deeply"),
        ("a = " + "9" * 5000, r"pyproject.toml: \(in v1\) is not valid TOML"),
        ({"setup.cfg": "name = pkg"}, r"setup.cfg: \(in v1\) cannot be read"),
    ],
    ids=["toml", "nested", "long number", "cfg"],
)
def test_a_broken_file_is_named(settings, said):
    with pytest.raises(SemverguardError, match=said):
        _ = project("", settings).name
