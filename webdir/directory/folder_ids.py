"""Making folder ids, which are also file names and parts of URLs."""

import hashlib
import re
import unicodedata
from collections.abc import Container
from itertools import count

MAX_ID_LENGTH = 60
MAX_SLUG_LENGTH = 40

_ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def is_id(text: str) -> bool:
    return len(text) <= MAX_ID_LENGTH and bool(_ID.fullmatch(text))


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()


def discovered_id(name: str, taken: Container[str] = ()) -> str:
    """The name's words and a hash of it. The hash keeps it apart from every key that a vocabulary has or will have.

    >>> discovered_id("Café & Bar")[:-4], discovered_id("業績")[:-4]
    ('cafe-bar-', 'folder-')
    """
    ids = (f"{_slug(name) or 'folder'}-{digest(f'{attempt} {name}')[:4]}" for attempt in count())
    return next(id_ for id_ in ids if id_ not in taken)


def chosen_id(text: str) -> str:
    """The id for a folder that the editor adds."""
    if is_id(text):
        return text
    return _slug(text) if text.isascii() and _slug(text) else discovered_id(text)


def _slug(name: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:MAX_SLUG_LENGTH].rstrip("-")
