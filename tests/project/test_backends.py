"""What we take a back end to ship is held against the wheel that it really builds."""

import os
import subprocess
import sys
import sysconfig

import pytest

from semverguard.project.files import Project
from semverguard.project.layout import find_modules
from semverguard.trees.archive import ArchiveTree
from semverguard.trees.folder import FolderTree
from tests.support import write

FLAT = """acme/__init__.py acme/a.py acme/a.pyi acme/dev.py acme/dev_keep.py acme/sub/__init__.py
acme/sub/deep/__init__.py acme/loose/b.py acme_cli/__init__.py acme_testing/__init__.py single.py
shared/units.py tests/__init__.py tests/test_a.py"""
SRC = """src/acme/__init__.py src/acme/dev.py src/acme/sub/__init__.py src/space/inner/__init__.py
src/single.py src/acme-stubs/__init__.pyi tests/test_a.py"""
SETUPTOOLS, HATCH, POETRY = "setuptools.build_meta", "hatchling.build", "poetry.core.masonry.api"
PDM, FLIT, UV = "pdm.backend", "flit_core.buildapi", "uv_build"
SCIKIT = "scikit_build_core.build"
FIND = "[tool.setuptools.packages.find]\n"
LISTED = '[tool.setuptools]\npackages = ["acme"]\n'
WHEEL = "[tool.hatch.build.targets.wheel]\n"
NO_CMAKE = "[tool.scikit-build]\nwheel.cmake = false\n"
CASES = [
    (SETUPTOOLS, SRC.replace("src/acme-stubs/__init__.pyi", ""), "", {}),
    (SETUPTOOLS, FLAT, LISTED, {}),
    (SETUPTOOLS, FLAT, LISTED, {"MANIFEST.in": "graft acme\nprune acme/sub/deep\n"}),
    (SETUPTOOLS, FLAT, LISTED, {"MANIFEST.in": "recursive-include acme/loose *.py\n"}),
    (SETUPTOOLS, FLAT, LISTED + 'package-data = {acme = ["sub/*.py"]}', {}),
    (
        SETUPTOOLS,
        FLAT,
        '[tool.setuptools]\npackages = ["acme.sub", "acme_testing"]\npy-modules = ["single"]',
        {},
    ),
    (SETUPTOOLS, FLAT, FIND + 'include = ["acme*"]\nexclude = ["acme.sub"]', {}),
    (SETUPTOOLS, FLAT, FIND + "namespaces = false", {}),
    (SETUPTOOLS, SRC, FIND + 'where = ["src"]\ninclude = ["space*", "acme"]', {}),
    (
        SETUPTOOLS,
        FLAT,
        '[tool.setuptools]\npackages = ["x.y"]\npackage-dir = {"x.y" = "acme/sub"}',
        {},
    ),
    (
        SETUPTOOLS,
        FLAT,
        "",
        {"setup.py": "from setuptools import *\nsetup(packages=find_packages(exclude=['*.sub*']))"},
    ),
    (
        SETUPTOOLS,
        FLAT,
        "",
        {
            "setup.cfg": "[options]\npackages = find_namespace:\n"
            "[options.packages.find]\ninclude = acme.*"
        },
    ),
    (HATCH, FLAT, "", {}),
    (HATCH, SRC, "", {".gitignore": "dev.py\n"}),
    (HATCH, SRC, WHEEL + 'artifacts = ["dev.py"]', {".gitignore": "dev.py\n"}),
    (
        HATCH,
        FLAT,
        WHEEL + 'include = ["acme*/**/*.py"]\nexclude = ["acme/dev*", "!acme/dev_keep.py"]',
        {},
    ),
    (
        HATCH,
        FLAT,
        WHEEL + 'packages = ["acme"]\nforce-include = {"shared/units.py" = "acme/units.py"}',
        {},
    ),
    (HATCH, FLAT, WHEEL + 'packages = ["acme"]\nonly-packages = true', {}),
    (HATCH, SRC, WHEEL + 'only-include = ["src/space", "src/single.py"]\nsources = ["src"]', {}),
    (HATCH, SRC, "", {"hatch.toml": '[build]\npackages = ["src/space"]'}),
    (POETRY, FLAT, '[tool.poetry]\nexclude = ["acme/dev*", "**/deep"]', {}),
    (
        POETRY,
        FLAT,
        '[tool.poetry]\ninclude = ["acme_cli", {path = "shared/*.py", format = "wheel"}]',
        {},
    ),
    (
        POETRY,
        SRC,
        '[tool.poetry]\npackages = [{include = "acme/**/*.py", from = "src", to = "n"}]',
        {},
    ),
    (PDM, FLAT, '[tool.pdm.build]\nincludes = ["acme", "acme_*"]\nexcludes = ["acme/sub"]', {}),
    (
        PDM,
        SRC,
        '[tool.pdm.build]\nincludes = ["src/acme", "src/acme/sub/*.py"]\n'
        'excludes = ["src/acme/sub"]',
        {},
    ),
    (FLIT, FLAT, "", {}),
    (FLIT, SRC, '[tool.flit.module]\nname = "space.inner"', {}),
    (
        UV,
        SRC,
        '[tool.uv.build-backend]\nwheel-exclude = ["acme/dev.py"]\nsource-exclude = ["sub"]',
        {},
    ),
    (UV, SRC, '[tool.uv.build-backend]\nmodule-name = ["acme", "space.inner"]', {}),
    (SCIKIT, SRC, NO_CMAKE + 'wheel.exclude = ["dev.py"]', {}),
    (SCIKIT, FLAT, NO_CMAKE + 'wheel.packages = ["acme/sub", "acme_cli"]', {}),
]


def contents(tree):
    return {
        name: [path and tree.read(path) for path in (files.source, files.stub)]
        for name, files in find_modules(Project(tree)).items()
    }


@pytest.mark.parametrize(("backend", "paths", "settings", "more"), CASES)
def test_the_source_has_the_modules_of_the_wheel(tmp_path, backend, paths, settings, more):
    head = f'[build-system]\nrequires = []\nbuild-backend = "{backend}"\n'
    head += '[project]\nname = "acme"\nversion = "1.0"\ndescription = "A test"\n'
    root = tmp_path / "project"
    write(root, {path: f"# {path}\n" for path in paths.split()} | more)
    write(root, {"pyproject.toml": head + settings})
    from_source = contents(FolderTree(root, "source"))
    build = f"import {backend} as backend; backend.build_wheel({str(tmp_path)!r})"
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    subprocess.run(
        [sys.executable, "-c", build], cwd=root, env=os.environ | {"PATH": path}, check=True
    )
    [wheel] = tmp_path.glob("*.whl")
    assert from_source == contents(ArchiveTree(wheel)) != {}
