"""Wording and printing what the commands say."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TextIO


def did_you_mean(typed: str, known: Mapping[str, str] | Iterable[str], cutoff: float = 0.6) -> str:
    """The end of a message about a name that matches nothing, or "" where no known name is close.

    A mapping gives, for each name that may be typed, what to write in its place.

    >>> did_you_mean("Titel", ["title", "name"])
    " (did you mean 'title'?)"
    >>> did_you_mean("Photo", {"Photos": "gallery", "Venue": "venue"})
    " (did you mean 'gallery'?)"
    """
    meanings = known if isinstance(known, Mapping) else {name: name for name in known}
    lowered = {name.casefold(): meant for name, meant in meanings.items()}
    close = get_close_matches(typed.strip().casefold(), lowered, n=1, cutoff=cutoff)
    return f" (did you mean {lowered[close[0]]!r}?)" if close else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show(text: str, stream: TextIO) -> None:
    """Print, with `?` for what the stream cannot encode, such as Japanese in a Western Windows's log file."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)
