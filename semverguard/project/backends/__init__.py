"""What each build back end puts into a wheel, and where it finds the version."""

from semverguard.project.backends import (
    flit,
    hatch,
    maturin,
    meson,
    pdm,
    poetry,
    scikit_build,
    setuptools,
    uv,
)
from semverguard.project.backends.protocol import Backend
from semverguard.project.files import Project

_BACKENDS: tuple[Backend, ...] = (
    setuptools,
    hatch,
    poetry,
    pdm,
    flit,
    uv,
    maturin,
    scikit_build,
    meson,
)


def backend_of(project: Project) -> Backend:
    """The one that is named. For a wrapper or an old project, the one that has settings."""
    named = str(project.setting("build-system", "build-backend"))
    for backend in _BACKENDS:
        if named.startswith(backend.MODULES):
            return backend
    if "setup.py" in project.tree.paths and named == "None":
        return setuptools
    configured = (b for b in _BACKENDS if any(project.tool(t) is not None for t in b.TABLES))
    return next(configured, setuptools)
