"""fastcore's `@patch_to(Table)`, and its `@patch` above a function that takes `self: Table`."""

from semverguard.model.types import Named, union_members
from semverguard.source import conventions
from semverguard.source.libraries.protocol import Expression, Library, Patch
from semverguard.source.summarise.summary import Function


class Fastcore(Library):
    origins = frozenset({"fastcore.*.patch", "fastcore.*.patch_to", *conventions.PATCHERS})

    def patch(self, decorator: Expression, function: Function) -> Patch | None:
        is_method = {"as_prop", "set_prop"}.isdisjoint(decorator.keywords)
        if decorator.origin.endswith("patch_to"):
            return Patch([each.written for each in decorator.arguments[:1]], is_method)
        parameters = function.signature.parameters if function.signature else ()
        if decorator.arguments or not (parameters and parameters[0].annotation):
            return None  # Such as `mock.patch("os.getcwd")`.
        classes = union_members(parameters[0].annotation)
        return Patch([each.origin for each in classes if isinstance(each, Named)], is_method)


LIBRARY = Fastcore()
