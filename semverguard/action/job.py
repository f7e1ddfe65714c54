"""The Action's inputs, as the runner hands them to a step."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.wording import quoted

Environment = Mapping[str, str]


class Inputs(NamedTuple):
    old: str | None
    new: str | None
    proposed: str | None
    policy: str | None
    packages: tuple[str, ...]
    goldens: str | None
    folder: Path
    first_release: bool
    comment: bool
    fail: bool
    token: str | None
    confirm: bool
    python: str | None  # What runs the Action itself, if the job names it.


def read_inputs(environment: Environment) -> Inputs:
    def text(name: str) -> str | None:
        variable = f"SEMVERGUARD_INPUT_{name.upper().replace('-', '_')}"
        return environment.get(variable, "").strip() or None

    def switch(name: str, default: bool) -> bool:
        word = text(name) or str(default)
        if word.lower() not in ("true", "false"):
            raise SemverguardError(f"the input {name} is {quoted(word)}. Give true or false.")
        return word.lower() == "true"

    return Inputs(
        old=text("from"),
        new=text("to"),
        proposed=text("proposed"),
        policy=text("policy"),
        packages=tuple((text("packages") or "").replace(",", " ").split()),
        goldens=text("goldens"),
        folder=Path(environment["GITHUB_WORKSPACE"], text("working-directory") or "."),
        first_release=switch("first-release", False),
        comment=switch("comment", True),
        fail=switch("fail", True),
        token=text("token"),
        confirm=switch("confirm", False),
        python=text("python"),
    )
