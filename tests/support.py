"""What tests share: throw-away git repositories, tiny goldens, and a way to run the command."""

import contextlib
import io
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

GOLDEN = "api/golden/lib.pbtxt"


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def run(folder, *arguments):
    """Run the command in this process, as if from a shell in `folder`."""
    from semverguard.cli import main

    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    return Result(code, out.getvalue(), err.getvalue())


def write(root, files):
    """Write text or bytes to each path under `root`. None deletes the file."""
    for name, content in files.items():
        path = Path(root, name)
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)


class Repo:
    """A new git repository. `options` go to `git init`."""

    def __init__(self, path, *options):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", *options)

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", "-C", self.path, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def write(self, files):
        write(self.path, files)

    def commit(self, files=None, *tags, message="Work"):
        """Write `files`, commit everything, and tag the commit. Returns its id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        for tag in tags:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments):
        return run(self.path, *arguments)


def pyproject(version, name="lib"):
    return {"pyproject.toml": f'[project]\nname = "{name}"\nversion = "{version}"\n'}


def golden(*functions):
    """The golden of a module `lib`. A function is its name, then its parameters: "load path"."""
    methods = ""
    for name, *parameters in map(str.split, functions):
        argspec = f"args={parameters}, varargs=None, keywords=None, defaults=None"
        methods += f'  member_method {{\n    name: "{name}"\n    argspec: "{argspec}"\n  }}\n'
    return {GOLDEN: f'path: "lib"\ntf_module {{\n{methods}}}\n'}
