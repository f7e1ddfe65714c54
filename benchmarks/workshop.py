"""The work folder: installed releases, the peers, and git repositories. Each is made once."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import Distribution
from pathlib import Path
from typing import Any

WORK = Path(tempfile.gettempdir()) / "semverguard-benchmarks"
PEERS = ("griffe==2.4.1", "protobuf")

Files = Mapping[str, bytes]


def product() -> list[str]:
    """The command under test: $SEMVERGUARD, or the one installed beside this interpreter."""
    if command := os.environ.get("SEMVERGUARD"):
        return shlex.split(command)
    return [str(Path(sys.executable).with_name("semverguard"))]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def built(name: str, build: Callable[[Path], object]) -> Path:
    """The folder of that name. It is built elsewhere, so an interrupted run leaves no half."""
    folder = WORK / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            build(draft)
            if not folder.exists():  # Else another thread was first.
                draft.rename(folder)
    return folder


def remembered(name: str, compute: Callable[[], object]) -> Any:
    """The JSON value of that name, computed on first use."""
    folder = built(name, lambda draft: (draft / "value.json").write_text(json.dumps(compute())))
    return json.loads((folder / "value.json").read_text())


def install(name: str, version: str, requires: Sequence[str] = ()) -> Path:
    """A folder that holds one release's wheel and its dependencies."""
    wanted = ["--only-binary", name, f"{name}=={version}", *requires]
    return built(
        f"installs/{name}-{version}-{digest(*requires)}",
        lambda draft: _uv("pip", "install", "--python", sys.executable, "--target", draft, *wanted),
    )


def environment(name: str, versions: Sequence[str], requires: Sequence[str] = ()) -> Path:
    """The interpreter of an environment that has the dependencies of all of these releases."""

    def build(draft: Path) -> None:
        _uv("venv", "--relocatable", "--python", sys.executable, draft)
        for version in versions:
            wanted = ["--only-binary", name, f"{name}=={version}", *requires]
            _uv("pip", "install", "--python", draft, *wanted)
        _uv("pip", "uninstall", "--python", draft, name)

    return built(f"environments/{name}-{digest(*versions, *requires)}", build) / "bin" / "python"


def peer_python() -> Path:
    """The interpreter of an environment that holds the peers, compiled to bytecode."""

    def build(draft: Path) -> None:
        _uv("venv", "--relocatable", "--python", sys.executable, draft)
        _uv("pip", "install", "--compile-bytecode", "--python", draft, *PEERS)

    return built(f"peers-{digest(*PEERS)}", build) / "bin" / "python"


def _uv(*arguments: str | Path) -> None:
    subprocess.run(["uv", "--quiet", "--no-config", *arguments], check=True)


def source_paths(name: str, site: Path) -> list[str]:
    """The modules that came in the distribution's own wheel."""
    (distribution,) = Distribution.discover(name=name, path=[str(site)])
    paths = (path.as_posix() for path in distribution.files or ())
    return [p for p in paths if p.endswith((".py", ".pyi", ".so", "py.typed")) and p[:4] != "bin/"]


def wheel_repository(name: str, versions: Sequence[str], requires: Sequence[str] = ()) -> Path:
    """A repository with each release's source under the tag `v<version>`."""

    def releases() -> Iterator[tuple[str, Files]]:
        for version in versions:
            site = install(name, version, requires)
            files = source_paths(name, site)  # Of a compiled module, only the name matters.
            yield (
                f"v{version}",
                {p: b"" if p.endswith(".so") else (site / p).read_bytes() for p in files},
            )

    return repository("-".join([name, *versions]), releases)


def repository(name: str, releases: Callable[[], Iterator[tuple[str, Files]]]) -> Path:
    """A repository with one tagged commit for each release, and the last one checked out."""

    def build(draft: Path) -> None:
        stream = b"".join(_commit(tag, files) for tag, files in releases())
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=draft, check=True)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=draft, input=stream, check=True)
        subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=draft, check=True)

    return built(f"repositories/{name}", build)


def _commit(tag: str, files: Files) -> bytes:
    entries = (
        b"M 644 inline %b\ndata %d\n%b\n" % (path.encode(), len(body), body)
        for path, body in files.items()
    )
    return (
        b"commit refs/heads/main\ncommitter benchmark <> 0 +0000\ndata 0\ndeleteall\n"
        + b"".join(entries)
        + b"reset refs/tags/%b\nfrom refs/heads/main\n\n" % tag.encode()
    )
