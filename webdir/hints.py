"""What a name that matches nothing may have meant."""

from collections.abc import Mapping
from difflib import get_close_matches


def did_you_mean(typed: str, meanings: Mapping[str, str], cutoff: float = 0.6) -> str:
    """The end of a message, or nothing. `meanings` has what to write in place of each text that may be typed.

    >>> did_you_mean("Photo", {"Photos": "gallery", "Venue": "venue"})
    " (did you mean 'gallery'?)"
    """
    lowered = {text.casefold(): meant for text, meant in meanings.items()}
    close = get_close_matches(typed.strip().casefold(), lowered, n=1, cutoff=cutoff)
    return f" (did you mean {lowered[close[0]]!r}?)" if close else ""
