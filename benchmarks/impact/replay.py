"""Run experiments on the installed release: `python -m benchmarks.impact.replay REQUEST ANSWER`.

An outcome is "ok", "fails: ...", or "skipped: ..." where the use itself was never reached.
After "ok" comes, for a call, the parameter that each positional argument lands in.
"""

import inspect
import json
import pkgutil
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.accuracy.probe.bytecode import stored_on_self

Experiment = dict[str, Any]


def outcome(experiment: Experiment) -> str:
    names: dict[str, Any] = {}
    try:
        exec(experiment.get("given", ""), names)
        holder = pkgutil.resolve_name(experiment.get("member", "sys.path").rpartition(".")[0])
    except Exception as error:
        return f"skipped: {error!r}"
    try:
        if "member" in experiment:
            return _on_holder(holder, experiment["member"].rpartition(".")[2], experiment)
        if "run" in experiment:
            exec(experiment["run"], names)
            return "ok"
        value = eval(experiment["read"], names)
        return _call(value, experiment["call"]) if "call" in experiment else "ok"
    except Exception as error:
        return f"fails: {error!r}"


def _on_holder(holder: Any, name: str, experiment: Experiment) -> str:
    if "defines" in experiment:
        heir = type("Heir", (holder,), dict.fromkeys(experiment["defines"]))
        return f"fails: {name} is abstract" if name in heir.__abstractmethods__ else "ok"  # type: ignore[attr-defined]
    is_class = isinstance(holder, type)
    is_stored = is_class and any(name in stored_on_self(cls) for cls in holder.__mro__)
    if is_stored and not hasattr(holder, name):
        return "ok"
    value = getattr(holder, name)
    if "override" in experiment:
        return _override(value, eval(experiment["override"]))
    if "call" not in experiment:
        return "ok"
    call = experiment["call"]
    needs_instance = is_class and inspect.isfunction(inspect.getattr_static(holder, name, None))
    receivers = needs_instance and not call["unbound"]
    return _call(value, call | {"positional": call["positional"] + receivers})


def _call(function: Callable[..., object], call: Experiment) -> str:
    positional, keywords = [None] * call["positional"], dict.fromkeys(call["keywords"])
    if not callable(function):
        raise TypeError("it is not callable")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return "ok"
    try:
        (signature.bind_partial if call["unpacks"] else signature.bind)(*positional, **keywords)
    except TypeError:
        # A decorator may take what the signature does not, so the call is really made.
        try:
            function(*positional, **keywords)
        except Exception as error:
            if isinstance(error, TypeError) and "argument" in str(error):
                raise
        return "ok"
    places = [p.name for p in signature.parameters.values() if p.kind < p.VAR_POSITIONAL]
    others = [name for name in signature.parameters if name not in places[: len(positional)]]
    return f"ok {' '.join(places[: len(positional)])} | {' '.join(others)}"


def _override(base: Callable[..., object], override: Callable[..., object]) -> str:
    """Call the override as the base demands to be called."""
    required = [p for p in inspect.signature(base).parameters.values() if p.default is p.empty]
    places = [p.name for p in required if p.kind < p.VAR_POSITIONAL]
    override(*places, **{p.name: None for p in required if p.kind is p.KEYWORD_ONLY})
    return f"ok {' '.join(places)} | "


def _stay_inside(event: str, _: object) -> None:
    if event.startswith(("socket.connect", "socket.bind", "subprocess.", "os.system")):
        raise PermissionError(f"{event} is not allowed while replaying")


def main() -> None:
    request, answer = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    sys.addaudithook(_stay_inside)
    warnings.simplefilter("ignore")
    exec(request["setup"], {})
    answer.write_text(json.dumps(list(map(outcome, request["experiments"]))))


if __name__ == "__main__":
    main()
