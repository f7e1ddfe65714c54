import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from semverguard.trees.cache import Cache

ENTRIES = {f"id{number}": bytes([number]) * 3000 for number in range(100)}
WRITER = """
import pathlib, sys
from semverguard.trees.cache import Cache
cache = Cache(pathlib.Path(sys.argv[1]))
entries = {f"id{number}": bytes([number]) * 3000 for number in range(100)}
for _ in range(20):
    cache.put_many("n", entries)
    assert cache.get_many("n", list(entries)).items() <= entries.items()
"""
# It kills itself inside the transaction, once SQLite has had to spill pages into the file.
KILLED_WRITER = """
import os, pathlib, signal, sys
from semverguard.trees.cache import Cache
class Dying(Cache):
    def _connect(self):
        database = super()._connect()
        database.execute("PRAGMA cache_size = 2")
        def die(statement):
            if "TOTAL" in statement:
                os.kill(os.getpid(), signal.SIGKILL)
        database.set_trace_callback(die)
        return database
Dying(pathlib.Path(sys.argv[1])).put_many("n", {f"id{n}": b"half" * 900 for n in range(100)})
"""


def filled(folder):
    Cache(folder).put_many("n", ENTRIES)
    [file] = folder.iterdir()
    return file


def stored(folder):
    return Cache(folder).get_many("n", list(ENTRIES))


def test_entries_come_back_under_their_own_namespace_only(tmp_path):
    filled(tmp_path)
    assert stored(tmp_path) == ENTRIES
    assert Cache(tmp_path).get_many("other", list(ENTRIES)) == {}


def test_the_oldest_entries_make_room(tmp_path):
    cache = Cache(tmp_path, max_bytes=30_000)
    for key, value in ENTRIES.items():
        cache.put_many("n", {key: value})
    kept = stored(tmp_path)
    assert "id99" in kept
    assert sum(map(len, kept.values())) <= 30_000
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 100_000


def test_concurrent_runs_see_only_whole_entries(tmp_path):
    runs = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path]) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert stored(tmp_path) == ENTRIES


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_in_mid_write_leaves_the_earlier_entries(tmp_path):
    file = filled(tmp_path)
    killed = subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path])
    assert killed.returncode == -signal.SIGKILL
    assert b"half" in file.read_bytes()
    assert stored(tmp_path) == ENTRIES


@pytest.mark.parametrize("seed", range(30))
def test_damage_loses_entries_but_changes_none(tmp_path, seed):
    rng, file = random.Random(seed), filled(tmp_path)
    content = bytearray(file.read_bytes())
    for _ in range(rng.choice((1, 30, 3000))):
        content[rng.randrange(rng.choice((200, len(content))))] = rng.randrange(256)
    file.write_bytes(content[: rng.choice((len(content), len(content) // 2))])
    assert stored(tmp_path).items() <= ENTRIES.items()
    for _ in range(2):  # The first write may be the one that finds the damage.
        Cache(tmp_path).put_many("n", ENTRIES)
    assert stored(tmp_path) == ENTRIES


def test_a_value_under_another_key_is_not_served(tmp_path):
    with closing(sqlite3.connect(filled(tmp_path))) as database, database:
        database.execute("DELETE FROM entries WHERE key = 'n/id1'")
        database.execute("UPDATE entries SET key = 'n/id1' WHERE key = 'n/id2'")
    assert ENTRIES.keys() - stored(tmp_path).keys() == {"id1", "id2"}


def test_a_read_only_cache_is_read_and_left_alone(tmp_path, monkeypatch):
    file = filled(tmp_path)
    before, connect = file.read_bytes(), sqlite3.connect
    # Permissions do not bind root, so SQLite is told what it would find out on such a disk.
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **rest: connect(f"file:{path}?mode=ro", uri=True, **rest)
    )
    Cache(tmp_path).put_many("n", {"id1": b"other"})
    assert stored(tmp_path) == ENTRIES
    assert file.read_bytes() == before


def test_a_folder_that_cannot_be_made_is_an_empty_cache(tmp_path):
    (tmp_path / "file").touch()
    Cache(tmp_path / "file/cache").put_many("n", ENTRIES)
    assert stored(tmp_path / "file/cache") == {}
