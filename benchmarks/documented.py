"""Whether we call documented what Sphinx and mkdocstrings put in a library's `objects.inv`.

python -m benchmarks.documented [NAME...]     It installs each library, and builds its docs.
"""

import os
import re
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path
from typing import NamedTuple

from benchmarks.workshop import built
from semverguard.project.docs.names import Name, Names
from semverguard.project.docs.pages import read_mentions
from semverguard.project.docs.promises import Promises
from semverguard.project.docs.sources import Sources
from semverguard.source.reader import SourceReader
from semverguard.trees.tree import MemoryTree, Tree
from semverguard.wording import some

LIBRARIES = {
    "anyio": "4.9.0",
    "click": "8.1.8",
    "jinja2": "3.1.6",
    "marshmallow": "3.23.0",
    "tenacity": "9.1.2",
    "mkdocstrings": "1.0.0",
}
_LOCK = Path(__file__).parents[1] / "requirements/release-tools.lock"
# A library's own settings fetch from the network and need its themes. Only autodoc's are kept.
_CONF = """\
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
html_theme = "basic"
"""
_AUTODOC_SETTING = re.compile(r"(?ms)^autodoc_default_options = \{.*?\}")
_PLUGIN_OPTION = re.compile(rb"(?m)^ +:autosummary:\n")  # It only adds a table of contents.
_ENTRY = re.compile(r"(?m)^(\S+) py:")


class Agreement(NamedTuple):
    """Each set holds definitions, by their dotted names. Modules and dunders are left out."""

    built: set[str]  # What the real tool rendered.
    rendered: set[str]  # What we say that it renders.
    promised: set[str]  # Those of the first set that we call documented, for whatever reason.


def agreement(tree: Tree, inventory: Path) -> Agreement:
    reading = SourceReader().read([tree])[0]
    api = getattr(reading, "whole", reading)
    names, promises = Names(api), Promises(read_mentions(tree), api, Sources(tree))

    def counts(name: Name) -> bool:
        """What is not public gives no change to report, documented or not."""
        holder, _, word = name.path.rpartition(".")
        is_public = holder in names.scopes and word in names.scopes[holder].members
        return is_public and not (names.is_module(name.path) or word.startswith("_"))

    listed = _ENTRY.findall(zlib.decompress(inventory.read_bytes().split(b"\n", 4)[4]).decode())
    found = [way[-1] for path in listed for way in names.walk(path) if way[-1].path == path]
    found = list(filter(counts, found))
    return Agreement(
        {names.key(name) for name in found},
        {key for key, (name, _) in promises.reference.shown.items() if counts(name)},
        {names.key(name) for name in found if promises.of(name.path)},
    )


def build_site(python: Path, project: Path, code: Path) -> Path:
    """Run the real builder on `project`, with `code` importable, and give the inventory."""
    if (project / "mkdocs.yml").exists():
        command = ["mkdocs", "build", "--quiet", "--site-dir", "_site"]
    else:
        command = ["sphinx", "-Q", "-b", "html", "docs", "_site"]
    environment = os.environ | {"PYTHONPATH": str(code)}
    subprocess.run([python, "-m", *command], cwd=project, env=environment, check=True)
    return project / "_site/objects.inv"


def measure(name: str, version: str) -> Agreement:
    python = built("docs-tools", _install_tools) / "bin/python"
    files = _sdist(name, version)

    def build(draft: Path) -> None:
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(_PLUGIN_OPTION.sub(b"", content))
        conf = draft / "docs/conf.py" if "docs/conf.py" in files else None
        if "doc/source/conf.py" in files:
            (draft / "doc/source").rename(draft / "docs")
            conf = draft / "docs/conf.py"
        if conf:  # Sphinx imports the library, where mkdocstrings only reads it.
            code = ["--target", str(draft / "_code"), f"{name}=={version}"]
            _uv("pip", "install", "--python", python, *code)
            conf.write_text(_CONF + "".join(_AUTODOC_SETTING.findall(conf.read_text())))
        else:
            (draft / "mkdocs.yml").write_text(_offline(files["mkdocs.yml"].decode()))
        build_site(python, draft, draft / "_code")

    site = built(f"docs/{name}-{version}", build)
    return agreement(MemoryTree(files, name), site / "_site/objects.inv")


def _offline(settings: str) -> str:
    """Settings with only those options of mkdocstrings that choose the members."""
    keys = "filters|inherited_members|show_if_no_docstring|show_submodules"
    options = re.findall(rf"(?m)^ +((?:{keys}): .+)", settings)
    head = "site_name: x\nplugins:\n- mkdocstrings:\n    handlers:\n      python:\n"
    return f"{head}        paths: [src]\n        options: {{{', '.join(options)}}}\n"


def _sdist(name: str, version: str) -> dict[str, bytes]:
    def download(draft: Path) -> None:
        options = ["--quiet", "--no-deps", "--no-binary", name, "--dest", str(draft)]
        command = [sys.executable, "-m", "pip", "download", *options, f"{name}=={version}"]
        subprocess.run(command, check=True)

    [archive] = built(f"docs/{name}-{version}-sdist", download).iterdir()
    with tarfile.open(archive) as sdist:
        entries = [entry for entry in sdist if entry.isfile() and ".." not in entry.name]
        opened = ((entry.name.split("/", 1)[1], sdist.extractfile(entry)) for entry in entries)
        return {path: file.read() for path, file in opened if file}


def _install_tools(draft: Path) -> None:
    _uv("venv", "--relocatable", "--python", sys.executable, draft)
    _uv("pip", "install", "--python", draft, "--requirement", _LOCK)


def _uv(*arguments: str | Path) -> None:
    subprocess.run(["uv", "--quiet", "--no-config", *arguments], check=True)


def main(chosen: list[str]) -> int:
    print("| Library | In objects.inv | Not called documented | Called rendered, but not in it |")
    print("|---|--:|--:|--:|")
    notes, has_missed = [], False
    for name in chosen or LIBRARIES:
        found = measure(name, LIBRARIES[name])
        missed, extra = sorted(found.built - found.promised), sorted(found.rendered - found.built)
        print(f"| {name} {LIBRARIES[name]} | {len(found.built)} | {len(missed)} | {len(extra)} |")
        for what, names in (("missed", missed), ("extra", extra)):
            if names:
                notes.append(f"{name}, {what}: {some(names, 20)}")
        has_missed |= bool(missed)
    print("", *notes, sep="\n")
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
