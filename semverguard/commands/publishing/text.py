"""What to paste before each upload, with the indent of the file that it goes into."""

from collections.abc import Iterator, Mapping, Sequence

from semverguard.commands.publishing.bumps import Fields
from semverguard.commands.publishing.placement import CHECKOUT, CHECKOUT_VERSION, JOB, Place
from semverguard.errors import SemverguardError
from semverguard.policy.document import parse
from semverguard.policy.edit import scalar


def advice_for(place: Place, path: str) -> Iterator[str]:
    """`path` is the workflow's, as the reader would type it."""
    job = place.job
    if place.is_unread:
        yield f"{path} may publish: its job {job.name} calls {place.tool}"
    else:
        yield f"{path} releases in its job {job.name}, with {place.tool}."
    if place.steps:
        yield from _paste(place)
    else:
        yield "  The gate stands before it."
    if place.outlasts_failure:
        passed = f"needs.{JOB}.result == 'success'" if place.is_own_job else "success()"
        yield f"  The upload's `if` lets it run after a failure. Add `&& {passed}` to it."


def _paste(place: Place) -> Iterator[str]:
    job, step = place.job, place.step
    if place.is_own_job or step is None:
        yield f"  Nothing gates it, and it has no checkout. Put this job above line {job.line}:"
        pasted = _indented(list(_job(place)), job.indent)
    else:
        these = "these steps" if len(place.steps) > 1 else "this step"
        yield f"  Nothing gates it. Put {these} above line {step.line}:"
        pasted = _indented(list(_steps(place.steps)), step.indent)
    yield from ("", *pasted, "")
    if place.is_own_job:
        yield f"  Then make {job.name} wait for it, with `needs: {_listed([*job.needs, JOB])}`."
    if place.is_unnumbered:
        yield "  No tag or file names the version here. Give it as the input `proposed`."
    if place.is_numbered_by_commits:
        yield '  After a refusal, declare the break: git commit --allow-empty -m "feat!: ..."'
    if place.is_tagged_first:
        yield "  Delete a tag that the gate refuses, or the next release is compared with it."


def _job(place: Place) -> Iterator[str]:
    yield f"{JOB}:"
    if place.needs:
        yield f"  needs: {_listed(place.needs)}"
    yield from _indented(list(_fields({"if": place.job.condition})), 2)
    yield "  runs-on: ubuntu-latest"
    yield "  permissions: {contents: read}"
    yield "  steps:"
    yield from _indented(list(_steps(place.steps)), 4)


def _steps(steps: Sequence[Fields]) -> Iterator[str]:
    for step in steps:
        first, *rest = _fields(step)
        yield f"- {first}"
        yield from _indented(rest, 2)


def _fields(fields: Mapping[str, str | dict[str, str]]) -> Iterator[str]:
    """Empty ones are left out."""
    for key, value in fields.items():
        if isinstance(value, dict):
            if inner := list(_fields(value)):
                yield from (f"{key}:", *_indented(inner, 2))
        elif "\n" in value:
            yield from (f"{key}: |-", *_indented(value.split("\n"), 2))
        elif value == CHECKOUT:
            yield f"{key}: {value} # {CHECKOUT_VERSION}"
        elif value:
            yield f"{key}: {value if _is_plain(value) else scalar(value)}"


def _is_plain(text: str) -> bool:
    """Whether YAML reads it back with no quotes around it."""
    try:
        [item] = parse(f"- {text}".encode(), "").sequence()
    except (SemverguardError, ValueError):
        return False
    return item.value == text and text.isprintable()


def _listed(names: Sequence[str]) -> str:
    return f"[{', '.join(names)}]"


def _indented(lines: Sequence[str], width: int) -> list[str]:
    return [" " * width + line for line in lines]
