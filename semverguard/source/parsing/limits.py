"""Files that are too much for the parser: by their nesting, or for the memory at hand."""

from semverguard.source.summarise.summary import Problem

TOO_DEEP = Problem("it is nested too deeply", 1)
_MEMORY_PER_BYTE = 600  # About what the parser takes for the densest source.


def is_short_of_memory(source: bytes) -> bool:
    """Python's parser raises `MemoryError` for deep nesting too, and this tells the two apart."""
    try:
        bytes(len(source) * _MEMORY_PER_BYTE)  # Zeros are only reserved, and never touched.
    except MemoryError:
        return True
    return False
