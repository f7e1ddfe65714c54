"""The libraries under study, and what each release is like once imported."""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import workshop

from .probe.facts import Facts

_HERE = Path(__file__).parent
# A changed probe gives other answers, so its source is part of the cache's key.
_PROBE = workshop.digest(*(path.read_bytes() for path in sorted(_HERE.glob("probe/*.py"))))


class Library(NamedTuple):
    name: str
    releases: Sequence[str]
    requires: Sequence[str] = ()
    setup: str = ""
    set: str = "core"


def libraries() -> list[Library]:
    tables = tomllib.loads((_HERE / "libraries.toml").read_text())
    return [Library(name, **table) for name, table in tables.items()]


class Release:
    """One installed release. It is imported in a subprocess, and every answer is kept."""

    def __init__(self, library: Library, version: str) -> None:
        self.library, self.version = library, version
        self.site = workshop.install(library.name, version, library.requires)
        self._store = f"facts/{self.site.name}-{workshop.digest(_PROBE, library.setup)}"
        self._file = workshop.WORK / self._store / "facts.json"
        self._facts = json.loads(self._file.read_text()) if self._file.exists() else {}

    @cached_property
    def modules(self) -> list[str]:
        paths = workshop.source_paths(self.library.name, self.site)
        stems = (path.removesuffix(".py") for path in paths if path.endswith(".py"))
        return sorted(stem.removesuffix("/__init__").replace("/", ".") for stem in stems)

    @cached_property
    def census(self) -> Any:
        return workshop.remembered(f"{self._store}/census", self._ask)

    def learn(self, names: Iterable[str]) -> None:
        """Look up many names in one import."""
        if missing := sorted({name for name in names if name not in self._facts}):
            self._facts.update(self._ask(names=missing))
            self._file.parent.mkdir(parents=True, exist_ok=True)
            draft = self._file.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(self._facts))
            draft.replace(self._file)

    def __getitem__(self, name: str) -> Facts:
        self.learn([name])
        facts: Facts = self._facts[name]
        return facts

    def has_after_import(self, name: str) -> bool:
        """Whether importing the name's parent, and nothing else, is enough to reach it."""
        return bool(self._ask(alone=name.rsplit(".", 1)))

    def _ask(self, **request: list[str]) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            question, answer = Path(scratch, "question.json"), Path(scratch, "answer.json")
            context = {"setup": self.library.setup, "modules": self.modules}
            question.write_text(json.dumps(context | request))
            path = os.pathsep.join([str(self.site), str(_HERE)])
            result = subprocess.run(
                [sys.executable, "-S", "-m", "probe", question, answer],
                cwd=scratch,
                env={"PYTHONPATH": path, "PYTHONHASHSEED": "0", "HOME": scratch, "TMPDIR": scratch},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
            )
            if not answer.exists():
                raise RuntimeError(f"cannot probe {self.site.name}:\n{result.stderr[-2000:]}")
            return json.loads(answer.read_text())
