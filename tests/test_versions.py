import pytest
from packaging.version import Version

from semverguard.versions import bumped, parse_version, spell, step


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("v1", "1.0.0"),
        ("3.3", "3.3"),
        (" 2.16.0-RC0\n", "2.16.0rc0"),
        ("1.0.0+cpu", "1.0.0"),
        ("1!2", "1!2.0.0"),
        ("2rc1", "2rc1"),
    ],
)
def test_spelling(text, spelled):
    assert spell(parse_version(text)) == spelled


@pytest.mark.parametrize("text", ["", "8.0.x", "1.0.0-SNAPSHOT", "9" * 5000])
def test_what_is_no_version(text):
    assert parse_version(text) is None


@pytest.mark.parametrize(
    ("old", "new", "level"),
    [
        ("1.2.3", "1.2.4", "patch"),
        ("1.2.3", "1.2.3.1", "patch"),
        ("1.2.3", "1.4.1", "minor"),
        ("1.2", "1.2.0.post1", "none"),
        ("1.2.3", "2.0.0rc1", "major"),
        ("2024.1", "1!1.1", "major"),
    ],
)
def test_step(old, new, level):
    assert step(Version(old), Version(new)) == level


@pytest.mark.parametrize(
    ("old", "patch", "minor", "major"),
    [
        ("1.2.3", "1.2.4", "1.3.0", "2.0.0"),
        ("3.3", "3.3.1", "3.4.0", "4.0.0"),
        ("1.2.3.4", "1.2.3.5", "1.3.0", "2.0.0"),
        ("1.5.0rc1", "1.5.0", "1.5.0", "2.0.0"),
        ("1.5.1.dev0", "1.5.1", "1.6.0", "2.0.0"),
        ("1.5.0.post1.dev0", "1.5.1", "1.6.0", "2.0.0"),
        ("1!0.2", "1!0.2.1", "1!0.3.0", "1!1.0.0"),
    ],
)
def test_bumped(old, patch, minor, major):
    found = [str(bumped(Version(old), level)) for level in ("patch", "minor", "major")]
    assert found == [patch, minor, major]
