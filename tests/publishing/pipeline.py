"""Runs a user's whole workflow against the mock of GitHub. Only our Action and `run` are real."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests.action.mock_github import REPOSITORY
from tests.action.runner import read_outputs
from tests.publishing.support import TOOLS

# What would install, build or upload. Building is not what is tested here.
_PROGRAMS = {"pipx": "", "pip": "", "twine": 'echo > "$UPLOADED"'}
_IDLE = ("actions/upload-artifact", "actions/download-artifact", "actions/setup-python")


class Pipeline:
    """One run of a workflow. `stand_ins` maps an action to a function from inputs to outputs."""

    def __init__(self, hosted, text, ref="refs/heads/main", inputs=None, stand_ins=None):
        self.hosted, self.log, self.gates, self.has_failed = hosted, "", [], False
        self._ref, self._stand_ins = ref, stand_ins or {}
        self._event = "push" if inputs is None else "workflow_dispatch"
        self._folder = Path(tempfile.mkdtemp(dir=hosted.folder))
        for name, script in _PROGRAMS.items():
            (self._folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (self._folder / name).chmod(0o755)
        hosted.origin.git("config", "receive.denyCurrentBranch", "updateInstead")
        self._values = {f"inputs.{name}": value for name, value in (inputs or {}).items()} | {
            "github.ref": ref,
            "github.repository": REPOSITORY,
            "github.ref_type": "tag" if ref.startswith("refs/tags/") else "branch",
        }
        waiting, passed = yaml.load(text, yaml.BaseLoader)["jobs"], set()
        while ready := [name for name, job in waiting.items() if _needs(job) <= passed]:
            if self._job(ready[0], waiting.pop(ready[0])):
                passed.add(ready[0])

    @property
    def has_uploaded(self):
        return (self._folder / "uploaded").exists()

    def _job(self, name, job):
        if not self._holds(job):
            return False
        self.hosted.workspace = None
        self._values = {k: v for k, v in self._values.items() if not k.startswith("steps.")}
        for step in job["steps"]:
            if self._holds(step):
                code, outputs = self._step(step)
                if code:
                    self.has_failed = True
                    return False
                prefix = f"steps.{step.get('id')}.outputs"
                self._values |= {f"{prefix}.{key}": value for key, value in outputs.items()}
        for key, value in job.get("outputs", {}).items():
            self._values[f"needs.{name}.outputs.{key}"] = self._expand(value)
        return True

    def _step(self, step):
        action = step.get("uses", "").partition("@")[0]
        given = {key: self._expand(value) for key, value in step.get("with", {}).items()}
        if "run" in step:
            env = {key: self._expand(value) for key, value in step.get("env", {}).items()}
            return self._shell(self._expand(step["run"]), env)
        if action.endswith("/semverguard") or action == "./":
            assert self.hosted.workspace, "the Action needs a checkout"
            self.gates.append(self.hosted.run(**given))
            self.log += self.gates[-1].log
            return self.gates[-1].code, self.gates[-1].outputs
        if action == "python-semantic-release/python-semantic-release":
            return self._semantic_release(given)
        if action == "actions/checkout":
            self._check_out(given)
        elif action == "pypa/gh-action-pypi-publish":
            (self._folder / "uploaded").touch()
        elif action not in _IDLE:
            return 0, self._stand_ins[action](given)
        return 0, {}

    def _check_out(self, given):
        self.hosted.event(self._event, {"ref": self._ref}, self._ref)
        if ref := given.get("ref"):
            self.hosted.check_out(self.hosted.origin.git("rev-parse", "--symbolic-full-name", ref))
            self.hosted._ref = self._ref  # GITHUB_REF stays the event's.
        git = self.hosted.workspace.git
        git("config", "remote.origin.pushurl", str(self.hosted.origin.path))
        if given.get("fetch-depth") == "0":
            git("fetch", "-q", "--tags", "--unshallow", "origin")
        if self._ref.startswith("refs/heads/") and not given.get("ref"):
            git("switch", "-qC", self._ref.removeprefix("refs/heads/"))

    def _semantic_release(self, given):
        """What its action runs, except that git does the pushing and no GitHub release is made."""
        is_dry = given.get("no_operation_mode") == "true"
        options = "--no-push --no-vcs-release --skip-build"
        script = f"semantic-release {'--noop' if is_dry else ''} version {options}"
        return self._shell(script if is_dry else f"{script}\ngit push -q --tags origin HEAD", {})

    def _shell(self, script, env):
        outputs = self._folder / "outputs"
        outputs.write_text("")
        path = os.pathsep.join(filter(None, [str(self._folder), TOOLS, os.environ["PATH"]]))
        own = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
        own |= {"PATH": path, "GITHUB_OUTPUT": str(outputs), "RUNNER_TEMP": str(self._folder)}
        own |= {"UPLOADED": str(self._folder / "uploaded"), "GH_TOKEN": "unused"}
        workspace = self.hosted.workspace.path if self.hosted.workspace else self._folder
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=workspace,
            env=own | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log += done.stdout
        return done.returncode, read_outputs(outputs.read_text())

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self._values.get(match[1], ""), text)

    def _holds(self, part):
        """Knows a bare value, and its comparison with a literal."""
        if "if" not in part:
            return True
        name, sign, literal = re.fullmatch(r"([\w.-]+)(?: ([=!]=) '(.*)')?", part["if"]).groups()
        value = self._values.get(name, "")
        return value == literal if sign == "==" else value != (literal or "")


def _needs(job):
    needs = job.get("needs", [])
    return {needs} if isinstance(needs, str) else set(needs)
