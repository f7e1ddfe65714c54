"""Naming users' files, and writing them without ever leaving half of one."""

import contextlib
import os
from pathlib import Path

from semverguard.errors import SemverguardError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step. A link stays a link, and a file keeps its owner and mode."""
    target = path.resolve()
    draft = target.with_name(f".semverguard-{os.urandom(6).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        if target.exists():
            former = target.stat()
            with contextlib.suppress(OSError, AttributeError):  # Only root may, and only on Unix.
                os.chown(draft, former.st_uid, former.st_gid)
            draft.chmod(former.st_mode)
        draft.replace(target)
    except OSError as error:
        raise SemverguardError(
            f"cannot be written ({error.strerror}). Check the path and its permissions.", str(path)
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def relative_path(path: str | os.PathLike[str], start: str | os.PathLike[str] = ".") -> str:
    """`path` as seen from `start`, with "/". One on another drive of Windows stays absolute."""
    try:
        found = os.path.relpath(path, start)
    except ValueError:
        found = os.fspath(path)
    return found.replace(os.path.sep, "/")
