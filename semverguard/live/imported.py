"""One release, laid out in a folder of its own and imported from there."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from semverguard.live.inspector import with_types_read
from semverguard.live.process import Answer, ChildEndedError, Failure, ask_child
from semverguard.model.api import Api

TIME_LIMIT = 120  # Seconds, for each process.
# All that the code gets of our environment: what a Python needs to start and find its libraries.
_PASSED_ON = {"PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "PYTHONPATH", "PYTHONHOME"}
_PASSED_ON |= {"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "CONDA_PREFIX", "PYTHONUSERBASE"}
_PASSED_ON |= {"SYSTEMROOT", "WINDIR", "PATHEXT", "USERPROFILE", "APPDATA", "TEMP", "TMP"}


class Imported:
    """What importing shows. The folder must stay for as long as names are asked for."""

    def __init__(
        self,
        folder: Path,
        packages: Collection[str],
        modules: Collection[str],
        python: Path,
        dependencies: Sequence[Path],
        answers: dict[str, Answer],
    ) -> None:
        """`packages` are those of either side, and `modules` the public ones of this side.

        `answers` keeps what this release has answered, since a pull request's check asks again.
        """
        self._python, self._answers = python, answers
        self._request = {
            "packages": [name for name in packages if name in modules],
            "folders": [str(folder)],
            "own": list(packages),
            "modules": list(modules),
            "dependencies": list(map(str, dependencies)),
        }
        self.trouble: str | None = None  # Why nothing at all was seen, with the cure.
        answer = Answer()
        try:
            answer = self._ask({})
        except ChildEndedError as ended:
            cause = ended.cause or f"it took over {TIME_LIMIT} s"
            if ended.was_importing and ended.cause:
                answer.failures[ended.module] = Failure(cause)
            self.trouble = (
                f"importing stopped at {ended.module or 'its start'}: {cause}. "
                "Mend that module, or list it as `private` in [tool.semverguard]"
            )
        surface = {path: with_types_read(scope) for path, scope in answer.scopes.items()}
        self.api = Api("python", {"": surface})
        self.failures: Mapping[str, Failure] = answer.failures
        self.extension_suffixes = answer.extension_suffixes

    def has(self, ways: Mapping[str, str]) -> Mapping[str, bool | None]:
        """Whether each name can be had in its way, as `live.probe.is_there` tells."""
        try:
            return self._ask({"asked": ways}).presence if ways and self.api.surfaces[""] else {}
        except ChildEndedError:
            return {}

    def _ask(self, more: Mapping[str, object]) -> Answer:
        request = {**self._request, **more}
        key = ascii({**request, "folders": None})
        if key not in self._answers:
            environment = {name: os.environ[name] for name in _PASSED_ON.intersection(os.environ)}
            self._answers[key] = ask_child(request, self._python, TIME_LIMIT, environment)
        return self._answers[key]
