"""A repository on the mock GitHub, with its pull requests, events and checkouts."""

import json
import tempfile
from pathlib import Path

from tests.action.mock_github import REPOSITORY, TOKEN, GitHub, basic
from tests.action.runner import Runner
from tests.support import Repo, pyproject


def library(*functions, version=None):
    """A package `lib`. A function is its name, or its name and parameters: "load(path)"."""
    heads = (name if "(" in name else f"{name}()" for name in functions)
    files = {"lib/__init__.py": "".join(f"def {head}: ...\n" for head in heads)}
    return files | (pyproject(version) if version else {})


class Hosted:
    def __init__(self, folder):
        self.folder = folder
        self.github = GitHub(folder / "server")
        self.origin = Repo(folder / "server" / REPOSITORY)
        self.origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.runner = Runner(folder, TOKEN)
        self.workspace = None
        self.attempt = 1
        self._event = None
        self._ref = None

    def close(self):
        self.github.shutdown()
        self.github.server_close()

    @property
    def comment(self):
        [comment] = self.github.comments
        return comment["body"]

    def pull_request(
        self,
        files,
        *,
        fork=False,
        event="pull_request",
        meanwhile=None,
        title='Tidy "up" $(touch title)',
        labels=(),
        branch="tidy",
        message="Work",
    ):
        """Opens or replaces pull request 7, and checks out what that event does by default."""
        git = self.origin.git
        base = git("rev-parse", "main")
        git("switch", "-q", "--detach", "main")
        head = self.origin.commit(files, message=message)
        git("update-ref", "refs/pull/7/head", head)
        git("switch", "-q", "main")
        if meanwhile:
            self.origin.commit(meanwhile)
        git("switch", "-q", "--detach", "main")
        git("merge", "-q", "--no-ff", "-m", f"Merge {head} into {base}", head)
        git("update-ref", "refs/pull/7/merge", "HEAD")
        git("switch", "-q", "main")
        source = _repository("visitor/lib" if fork else REPOSITORY, fork)
        pull = {
            "number": 7,
            "state": "open",
            "title": title,
            "labels": [{"name": label} for label in labels],
            "body": None,
            "merged": False,
            "head": {"ref": branch, "sha": head, "repo": source},
            "base": {"ref": "main", "sha": base, "repo": _repository(REPOSITORY)},
        }
        self.github.pulls[7] = json.loads(json.dumps(pull))
        self.github.is_read_only = fork and event == "pull_request"
        self._event = event, {"action": "synchronize", "number": 7, "pull_request": pull}
        self.check_out("refs/pull/7/merge" if event == "pull_request" else "refs/heads/main")

    def merge_group(self, files, message="Work"):
        base = self.origin.git("rev-parse", "main")
        ref = f"refs/heads/gh-readonly-queue/main/pr-7-{base}"
        self.origin.git("switch", "-q", "-C", ref.removeprefix("refs/heads/"))
        group = {"head_sha": self.origin.commit(files, message=message), "head_ref": ref}
        group["head_commit"] = {"message": message}
        self.origin.git("switch", "-q", "main")
        group |= {"base_sha": base, "base_ref": "refs/heads/main"}
        self._event = "merge_group", {"action": "checks_requested", "merge_group": group}
        self.check_out(ref)

    def push(self, ref="refs/heads/main"):
        after = self.origin.git("rev-parse", ref)
        self.event("push", {"ref": ref, "before": "0" * 40, "after": after, "commits": []}, ref)

    def event(self, name, payload, ref="refs/heads/main"):
        self._event = name, payload
        self.check_out(ref)

    def check_out(self, ref):
        """As actions/checkout does: one commit, and no tag but the one that was pushed."""
        self.workspace = Repo(tempfile.mkdtemp(dir=self.folder, prefix="work space "))
        self._ref = ref
        git = self.workspace.git
        commit = self.origin.git("rev-parse", f"{ref}^{{commit}}")
        local = ref.replace("refs/heads/", "refs/remotes/origin/").replace(
            "/pull/", "/remotes/pull/"
        )
        git("remote", "add", "origin", f"{self.github.url}/{REPOSITORY}")
        git("config", self._header, f"AUTHORIZATION: basic {basic(TOKEN)}")
        git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{commit}:{local}")
        git("switch", "-q", "--detach", commit)

    def drop_credentials(self):
        self.workspace.git("config", "--unset", self._header)

    def run(self, **inputs):
        """Runs the Action. In an input's name, write `_` for `-`, and `from_` for `from`."""
        name, payload = self._event
        event = Path(self.folder, "event.json")
        sender = {"login": "visitor", "type": "User"}
        payload = payload | {"repository": _repository(REPOSITORY), "sender": sender}
        event.write_text(json.dumps(payload))
        variables = {
            "GITHUB_API_URL": self.github.api,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_REF": self._ref,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ATTEMPT": str(self.attempt),
            "GITHUB_RUN_ID": "42",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_WORKSPACE": str(self.workspace.path),
        }
        named = {key.rstrip("_").replace("_", "-"): value for key, value in inputs.items()}
        return self.runner.run(variables, named)

    @property
    def _header(self):
        return f"http.{self.github.url}/.extraheader"


def _repository(name, fork=False):
    owner, short = name.split("/")
    return {"name": short, "full_name": name, "fork": fork, "owner": {"login": owner}}
