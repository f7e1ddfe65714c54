"""Runs the steps of action.yml as GitHub's runner would. Other actions have stand-ins."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))


class Command(NamedTuple):
    name: str
    properties: dict
    data: str


class Run(NamedTuple):
    code: int
    outputs: dict
    summary: str
    log: str

    @property
    def report(self):
        return json.loads(Path(self.outputs["report"]).read_bytes())

    def annotations(self, severity):
        return [command for command in commands_in(self.log) if command.name == severity]

    def messages(self, severity):
        return [command.data for command in self.annotations(severity)]


def commands_in(log):
    """The workflow commands that the runner would obey, in the present and the older syntax."""
    commands, resume = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        match = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line)
        match = match or re.search(r"##\[([\w-]+) ?(.*?)\](.*)", line)
        if match is None:
            continue
        name, listed, data = match.groups()
        if resume:
            resume = None if name == resume else resume
        elif name == "stop-commands":
            resume = data
        else:
            pairs = (pair.split("=", 1) for pair in listed.split(",") if pair)
            commands.append(Command(name, {k: unquote(v) for k, v in pairs}, unquote(data)))
    assert resume is None
    return commands


def read_outputs(text):
    outputs, lines = {}, iter(text.split("\n"))
    for line in filter(None, lines):
        name, sign, rest = re.fullmatch(r"([\w-]+)(=|<<)(.*)", line).groups()
        outputs[name] = rest if sign == "=" else "\n".join(iter(lines.__next__, rest))
    return outputs


class Runner:
    """One job after another. Only the store of caches outlives a job."""

    def __init__(self, folder, token):
        self.folder = folder
        self.caches = {}
        self.installs = False  # The install step needs a package registry.
        self.has_setup_python = True
        self._token = token

    def run(self, variables, inputs):
        assert inputs.keys() <= ACTION["inputs"].keys()
        job = Path(tempfile.mkdtemp(dir=self.folder, prefix="job "))
        values = {"github.token": self._token, "runner.temp": str(job), "runner.os": "Linux"}
        for name, declared in ACTION["inputs"].items():
            default = _expand(declared.get("default", ""), values)
            values[f"inputs.{name}"] = inputs.get(name, default)
        summary = job / "summary"
        summary.touch()
        variables = variables | {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_STEP_SUMMARY": str(summary),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(job),
        }
        code, log = 0, ""
        for step in ACTION["runs"]["steps"]:
            if not (_holds(step["if"], values) if "if" in step else code == 0):
                continue
            if "uses" in step:
                given = {key: _expand(str(value), values) for key, value in step["with"].items()}
                outputs = self._stand_in(step["uses"].split("@")[0], given)
            elif step["id"] == "install" and not (self.installs or inputs.get("python")):
                outputs = {"python": sys.executable}
            else:
                own = {name: _expand(value, values) for name, value in step["env"].items()}
                code, printed, outputs = _shell(_expand(step["run"], values), variables | own, job)
                log += printed
            values |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}
        outputs = {name: _expand(one["value"], values) for name, one in ACTION["outputs"].items()}
        return Run(code, outputs, summary.read_text(encoding="utf-8"), log)

    def _stand_in(self, action, given):
        if action == "actions/setup-python":
            assert given["update-environment"] == "False"
            assert self.has_setup_python
            return {"python-path": sys.executable}
        if action == "actions/cache/save":
            assert given["key"] not in self.caches
            self.caches[given["key"]] = shutil.copytree(given["path"], self.folder / given["key"])
            return {}
        assert action == "actions/cache/restore"
        for key in reversed(self.caches):
            if key.startswith(given["restore-keys"]):
                shutil.copytree(self.caches[key], given["path"])
                return {"cache-matched-key": key}
        return {}


def _shell(script, variables, job):
    outputs = job / "outputs"
    outputs.write_bytes(b"")
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=variables["GITHUB_WORKSPACE"],
        env=os.environ | variables | {"GITHUB_OUTPUT": str(outputs)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.returncode, done.stdout.decode(), read_outputs(outputs.read_bytes().decode())


def _expand(text, values):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: _value(match[1], values), text)


def _value(name, values):
    return values.get(name, "") if name.startswith("steps.") else values[name]


def _holds(condition, values):
    if is_empty := re.fullmatch(r"\$\{\{ (\S+) == '' \}\}", condition):
        return not _value(is_empty[1], values)
    status, name = re.fullmatch(r"\$\{\{ (\S+) && (\S+) \}\}", condition).groups()
    assert status == "!cancelled()"
    return bool(_value(name, values))
