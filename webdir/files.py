"""The files that users name: reading the small ones that they write, and checking where to write."""

import difflib
import errno
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from webdir.errors import WebdirError

MAX_FILE_BYTES = 16 * 1024 * 1024


def read_text(path: Traversable) -> str:
    """The text of a file saved as UTF-8 or UTF-16, with any kind of line ending."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise WebdirError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise WebdirError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=float("inf")).best()
    if text is None:
        raise WebdirError(f"{path} is not Unicode text: save it as UTF-8")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Traversable) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Quoting the line shows what an editor may hide: curly quotes, a no-break space.
        place = re.search(r"\(at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1][:120] if place else ""
        raise WebdirError(f"{path} is not valid TOML: {error}" + (f": {line!r}" if line else "")) from error


def require_writable(folder: Path) -> None:
    """Raises OSError unless the folder, or the place where it would be made, takes new files."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        code = errno.EACCES if nearest.is_dir() else errno.ENOTDIR
        raise OSError(code, os.strerror(code))


def check_format(version: object, known: int, path: object) -> None:
    """Refuse a file of another format. People also write its number in quotes, or as 1.0."""
    if str(version) not in (f"{known}", f"{known}.0"):
        raise WebdirError(f"{path} has format {version!r}; this version of webdir reads format {known}")


def check_keys(table: Mapping[str, Any], known: Collection[str], where: str) -> None:
    """Refuse a misspelt key, which would otherwise be ignored in silence."""
    for key in table:
        if key not in known:
            close = [
                match for typed in (key, key.lower()) for match in difflib.get_close_matches(typed, known, 1, 0.72)
            ]
            hint = f"did you mean {close[0]!r}?" if close else f"known keys: {', '.join(known)}"
            raise WebdirError(f"{where}: unknown key {key!r} ({hint})")


def strings(table: Mapping[str, Any], key: str, where: str) -> tuple[str, ...]:
    """The value of a key that takes one string or a list of them."""
    value = table.get(key, [])
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item.strip() for item in values):
        raise WebdirError(f"{where}: {key} must be text or a list of texts, not {value!r}")
    return tuple(item.strip() for item in values)
