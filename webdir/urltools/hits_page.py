"""The meta-search view: grouped hits as one self-contained page."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import unquote

from webdir.errors import WebdirError
from webdir.helpers.templating import html_environment
from webdir.urltools.categorized import CategorizedHit, by_levels, by_waterfall
from webdir.urltools.printing import printable

MAX_HITS = 50_000

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*:)?//", re.IGNORECASE)


def render(hits: Iterable[CategorizedHit], grouping: str) -> Iterator[str]:
    """`grouping` is `waterfall` or `levels`."""
    shown = list(islice(hits, MAX_HITS + 1))
    if len(shown) > MAX_HITS:
        raise WebdirError(f"a page holds at most {MAX_HITS:,} hits: use --format csv or jsonl")
    environment = html_environment()
    environment.keep_trailing_newline = True
    environment.filters.update(href=_href, readable=lambda url: printable(unquote(url)), printable=printable)
    groups = by_waterfall(shown) if grouping == "waterfall" else by_levels(shown)
    return environment.get_template("hits.html").generate(groups=groups, total=len(shown), grouping=grouping)


def _href(url: str) -> str:
    """Where a click may lead: nowhere, for a scheme such as `javascript://`."""
    scheme = _SCHEME.match(url)
    if scheme is None or not scheme[1]:
        return f"http://{url.removeprefix('//')}"
    return url if scheme[1].lower() in ("http:", "https:", "ftp:") else ""
