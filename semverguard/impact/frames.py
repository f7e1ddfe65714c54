"""The client's variables: what each name holds, at each point of a module, class or function."""

import ast
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from semverguard.impact.values import OTHER, Mark, Probe, Value, join

Layer = dict[str, Value]


class Memory:
    """What is set in one place and read in another: attributes, globals and results.

    The client is walked twice, so that the second walk knows all that the first one saw.
    """

    def __init__(self) -> None:
        self._earlier: dict[Hashable, Value] = {}
        self._values: dict[Hashable, Value] = {}

    def note(self, owner: Hashable, name: str, value: Value) -> None:
        self._values[owner, name] = join(self._values.get((owner, name)), value)

    def recall(self, owner: Hashable, name: str) -> Value | None:
        return self._earlier.get((owner, name)) or self._values.get((owner, name))

    def start_again(self) -> None:
        self._earlier, self._values = self._values, {}


class Frame:
    """One scope. Each branch of an `if` or `try` writes to a layer, and the layers are merged."""

    def __init__(self, node: ast.AST, parent: "Frame | None", memory: Memory) -> None:
        self.node = node
        self.parent = parent
        self.names: Layer = {}
        self.result: Value | None = None  # What a function's annotation says that it returns.
        self._types: Layer = {}  # What names mean in annotations, where a type checker differs.
        self._memory = memory
        self._layers = [self.names]
        self._history: dict[str, tuple[int, Value]] = {}  # The last line, and all values joined.
        self._outer: dict[str, Frame] = {}

    def bind(self, name: str, value: Value, line: int) -> None:
        self._layers[-1][name] = value
        if name in self._outer:
            self._memory.note(self._outer[name].node, name, value)
            return
        past = self._history.get(name)
        self._history[name] = line, join(past[1] if past else None, value)
        if isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef):
            self._memory.note((self.node, "locals"), name, OTHER)

    def suppose(self, known: Layer) -> None:
        """Change what is known of names from here on, where nothing is assigned to them."""
        self._layers[-1].update(known)

    def declare_types(self, layer: Layer) -> None:
        """Take in a branch that never runs. A name that is bound at run time keeps that value."""
        for name, value in layer.items():
            if held := self._own(name):
                self._types[name] = value
                if name in self._history:
                    self._history[name] = self._history[name][0], held
            else:
                self._layers[-1][name] = value

    def type_of(self, name: str) -> Value | None:
        """What only a type checker takes the name for."""
        if name in self._history or self.parent is None:
            return self._types.get(name)
        return self.parent.type_of(name)

    def declare(self, name: str, is_global: bool) -> None:
        frame = self.parent
        while frame and frame.parent and (is_global or not frame._is_closure_for(name)):
            frame = frame.parent
        if frame:
            self._outer[name] = frame

    def read(self, name: str) -> Value | None:
        if name in self._outer:
            return self._own(name) or self._outer[name].seen_from(name, 0)
        frame: Frame | None = self
        defined_at = None  # Once a function is left behind, the order of events is not known.
        while frame:
            if frame is self or not isinstance(frame.node, ast.ClassDef):
                if value := frame.seen_from(name, defined_at):
                    return value
                if self._memory.recall((frame.node, "locals"), name):
                    return OTHER
            if isinstance(frame.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
                defined_at = frame.node.lineno
            frame = frame.parent
        return None

    def seen_from(self, name: str, line: int | None) -> Value | None:
        """The value here and now, or as a function that is defined at `line` may find it."""
        value = self._own(name)
        if line is not None and name in self._history:
            last, joined = self._history[name]
            is_flag = isinstance(value, Probe)
            value = value if value and (last <= line or is_flag) else joined
        elsewhere = self._memory.recall(self.node, name)
        return join(value, elsewhere) if elsewhere else value

    @contextmanager
    def branch(self, start: Layer | None = None) -> Iterator[Layer]:
        self._layers.append(dict(start or {}))
        try:
            yield self._layers[-1]
        finally:
            self._layers.pop()

    @contextmanager
    def assuming(self, known: Layer) -> Iterator[None]:
        """Hold what a test has shown, for as long as it holds."""
        with self.branch(known) as layer:
            yield
        self._layers[-1].update((n, v) for n, v in layer.items() if v is not known.get(n))

    def merge(self, layers: Sequence[Layer], by_release: bool = False) -> None:
        """`by_release`: the release decides which branch runs, so flags set there are probes."""
        for name in {name for layer in layers for name in layer}:
            before, merged = self._own(name), None
            for layer in layers:
                if value := layer.get(name) or before:
                    merged = join(merged, value)
            self._layers[-1][name] = (
                Probe() if by_release and merged is Mark.FLAG else merged or OTHER
            )

    def _own(self, name: str) -> Value | None:
        for layer in reversed(self._layers):
            if name in layer:
                return layer[name]
        return None

    def _is_closure_for(self, name: str) -> bool:
        return name in self._history and not isinstance(self.node, ast.ClassDef)
