"""Checking a place that a user has named for output, before any work is done."""

import errno
import os
from pathlib import Path


def require_writable(folder: Path) -> None:
    """Raises OSError unless the folder, or the place where it would be made, takes new files."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        code = errno.EACCES if nearest.is_dir() else errno.ENOTDIR
        raise OSError(code, os.strerror(code))
