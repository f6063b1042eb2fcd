"""One name for the contents of some files."""

import hashlib
from pathlib import Path

BLOCK_BYTES = 1 << 20


def digest(*files: Path) -> str:
    """Changes whenever a byte of the files does, and not when they are moved or copied."""
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(BLOCK_BYTES):
                total.update(block)
    return total.hexdigest()
