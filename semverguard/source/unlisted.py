"""What modules bind without making it public. It is rarely asked for, and worked out only then."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Form, Member, Scope, Surface
from semverguard.source.depth import long_chains

if TYPE_CHECKING:
    from semverguard.source.resolve.surface import SurfaceBuilder

_Value = TypeVar("_Value")


class Unlisted:
    """It has a builder of its own, so that it answers alike whether or not the rest was cached."""

    def __init__(
        self, surface: Surface, new_builder: Callable[[], "SurfaceBuilder"], side: str
    ) -> None:
        self._side = side
        self._new_builder = new_builder
        completed = {
            scope: replace(scope, importable=self._names_of(scope))
            for scope in surface.values()
            if scope.form is Form.MODULE
        }
        self.surface = {path: completed.get(scope, scope) for path, scope in surface.items()}
        self.classes = _Lazy(lambda: self._builder.classes_met, self._class_at)

    @cached_property
    def _builder(self) -> "SurfaceBuilder":
        return self._new_builder()

    def _names_of(self, scope: Scope) -> Mapping[str, Member]:
        module = scope.origin or ""

        def find(name: str) -> Member | None:
            with long_chains(self._side):
                return None if name in scope.members else self._builder.bound(module, name)

        return _Lazy(lambda: self._builder.bound_names(module), find)

    def _class_at(self, origin: str) -> Scope | None:
        with long_chains(self._side):
            return self._builder.class_at(origin)


class _Lazy(Mapping[str, _Value], Generic[_Value]):
    def __init__(
        self, candidates: Callable[[], Iterable[str]], find: Callable[[str], _Value | None]
    ) -> None:
        self._candidates = candidates
        self._find = find

    def __getitem__(self, key: str) -> _Value:
        found = self._find(key)
        if found is None:
            raise KeyError(key)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    @cached_property
    def _keys(self) -> list[str]:
        return [key for key in dict.fromkeys(list(self._candidates())) if self._is_readable(key)]

    def _is_readable(self, key: str) -> bool:
        try:
            return key in self
        except SemverguardError:
            return False  # It comes from a broken file that holds no API.
