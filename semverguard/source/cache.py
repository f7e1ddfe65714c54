"""A resolved surface as the cache holds it, and the version of the code that made it."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from semverguard.model.api import Member, Scope, Surface

HIDDEN = "<handed out> "
ECLIPSED = "<behind a class> "
SCRIPT = "<module of a script> "
UNPARSED = "<stub that does not parse> "
_ENCODER, _DECODER = msgspec.msgpack.Encoder(), msgspec.msgpack.Decoder(Member)


class _Stored(msgspec.Struct, array_like=True):
    """Members and scopes stand once each, however many names they have."""

    members: list[bytes]
    scopes: list[bytes]  # Rows. One at a time, they take far less memory than all at once.
    paths: dict[str, int]


_ROW = msgspec.msgpack.Decoder(tuple[Scope, list[str], list[int]])  # Members' names and numbers.


def encode_surface(surface: Surface, known: dict[bytes, Member] | None = None) -> bytes:
    """Its members are noted in `known`, for `decode_surface`."""
    scopes = {scope: number for number, scope in enumerate(dict.fromkeys(surface.values()))}
    members = {id(member): member for scope in scopes for member in scope.members.values()}
    numbers = {identity: number for number, identity in enumerate(members)}
    rows = (
        (
            replace(scope, members={}, lines={}, importable={}),
            list(scope.members),
            [numbers[id(member)] for member in scope.members.values()],
        )
        for scope in scopes
    )
    texts = list(map(_ENCODER.encode, members.values()))
    if known is not None:
        known.update(zip(texts, members.values(), strict=True))
    paths = {path: scopes[scope] for path, scope in surface.items()}
    return msgspec.msgpack.encode(_Stored(texts, list(map(_ENCODER.encode, rows)), paths))


def decode_surface(encoded: bytes, known: dict[bytes, Member] | None = None) -> Surface:
    """The surface, without its modules' `importable`.

    Through `known`, two sides share the members that they have alike, which then compare at once.
    """
    known = {} if known is None else known
    stored = msgspec.msgpack.decode(encoded, type=_Stored)
    texts = stored.members
    fresh = [text for text in texts if text not in known]
    known.update(zip(fresh, map(_DECODER.decode, fresh), strict=True))
    member_at = list(map(known.__getitem__, texts)).__getitem__
    scopes = [
        replace(scope, members=dict(zip(names, map(member_at, numbers), strict=True)))
        for scope, names, numbers in map(_ROW.decode, stored.scopes)
    ]
    return {path: scopes[number] for path, number in stored.paths.items()}


@cache
def extractor_id() -> str:
    """Changes with the Python, and with any edit to the code that reads source."""
    folder = Path(__file__).parent
    digest = hashlib.sha256(f"{sys.version} {msgspec.__version__}".encode())
    for file in sorted([*folder.rglob("*.py"), *folder.with_name("model").glob("*.py")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
