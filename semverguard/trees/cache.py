"""A bounded store of bytes by content id, which may lose anything but never gives a wrong answer.

SQLite keeps concurrent and killed runs from leaving half an entry, and a checksum over each key
and value catches damage. Whatever goes wrong, the run goes on without the cache.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

MAX_BYTES = 64 * 2**20
_KEYS_PER_QUERY = 500
_BUSY_SECONDS = 2.0
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS entries (
        key TEXT PRIMARY KEY, written REAL NOT NULL, checksum INTEGER NOT NULL, value BLOB NOT NULL
    )
"""
_EVICT = """
    DELETE FROM entries WHERE rowid IN (
        SELECT rowid FROM (
            SELECT rowid, SUM(LENGTH(value)) OVER (ORDER BY written DESC, rowid DESC) AS total
            FROM entries
        ) WHERE total > ?
    )
"""


def cache_folder() -> Path:
    if chosen := os.environ.get("SEMVERGUARD_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("semverguard", appauthor=False)


class Cache:
    def __init__(
        self, folder: Path | None = None, max_bytes: int = MAX_BYTES, name: str = "summaries"
    ) -> None:
        self._file = (folder or cache_folder()) / f"{name}-1.sqlite"
        self._max_bytes = max_bytes

    def sibling(self, name: str) -> "Cache":
        """Another store in the same folder, whose entries do not push this one's out."""
        return Cache(self._file.parent, self._max_bytes, name)

    def get_many(self, namespace: str, ids: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with self._forgiving(), closing(self._connect()) as database:
            for start in range(0, len(ids), _KEYS_PER_QUERY):
                keys = {f"{namespace}/{i}": i for i in ids[start : start + _KEYS_PER_QUERY]}
                marks = ",".join("?" * len(keys))
                query = f"SELECT key, checksum, value FROM entries WHERE key IN ({marks})"
                for key, checksum, value in database.execute(query, list(keys)):
                    if (
                        key in keys
                        and isinstance(value, bytes)
                        and _checksum(key, value) == checksum
                    ):
                        found[keys[key]] = value
        return found

    def put_many(self, namespace: str, values: Mapping[str, bytes]) -> None:
        entries = ((f"{namespace}/{content_id}", value) for content_id, value in values.items())
        rows = [(key, time.time(), _checksum(key, value), value) for key, value in entries]
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
            [[size]] = database.execute("SELECT TOTAL(LENGTH(value)) FROM entries")
            if size > self._max_bytes:
                # Making room for more than this run spares the next ones the same work.
                database.execute(_EVICT, [self._max_bytes * 3 // 4])

    def _connect(self) -> sqlite3.Connection:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._file, timeout=_BUSY_SECONDS)
        try:
            # What a power cut could damage, the checksums catch.
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_SCHEMA)
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                with suppress(OSError):
                    self._file.unlink()


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))
