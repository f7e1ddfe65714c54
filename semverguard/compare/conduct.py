"""The former name of `function_bodies`, until its importers have moved."""

from semverguard.compare.function_bodies import body_facts as conduct_facts
from semverguard.compare.function_bodies import disabled_facts

__all__ = ["conduct_facts", "disabled_facts"]
