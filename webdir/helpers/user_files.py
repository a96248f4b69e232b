"""Reading the small files that users write."""

import re
import tomllib
from importlib.resources.abc import Traversable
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
