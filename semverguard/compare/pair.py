"""The two APIs of one comparison, with all that may be asked about their classes and types."""

from functools import cached_property

from semverguard.compare.class_index import ClassIndex
from semverguard.compare.subtypes import Subtyping


class ApiPair(ClassIndex):
    @cached_property
    def subtyping(self) -> Subtyping:
        return Subtyping(self)
