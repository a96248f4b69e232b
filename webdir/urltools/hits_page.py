"""The meta-search view: grouped hits as one self-contained page."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import islice
from urllib.parse import unquote

from webdir.categories.matches import Match, matches
from webdir.errors import WebdirError
from webdir.helpers.templating import html_environment
from webdir.urltools.categorized import CategorizedHit, SkippedInput, by_levels, by_waterfall
from webdir.urltools.printing import printable

MAX_HITS = 50_000

_INTERFACE: dict[str, str] = tomllib.loads(files("webdir.templates").joinpath("strings/en.toml").read_text("utf-8"))
_WORDING = tomllib.loads(files(__package__).joinpath("hits_page.toml").read_text("utf-8"))
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*:)?//", re.IGNORECASE)


def render(hits: Iterable[CategorizedHit], skipped: SkippedInput, *, by_level: bool, explain: bool) -> Iterator[str]:
    """`skipped` fills while `hits` is read. With `explain`, each reason also names its rule."""
    shown = list(islice(hits, MAX_HITS + 1))
    if len(shown) > MAX_HITS:
        raise WebdirError(f"a page holds at most {MAX_HITS:,} hits: use --format csv or jsonl")
    environment = html_environment()
    environment.keep_trailing_newline = True
    environment.filters.update(
        href=_href,
        readable=lambda url: printable(unquote(url)),
        printable=printable,
        category_name=_category_name,
        dimension_name=_INTERFACE.get,
        reason=_reason,
    )
    return environment.get_template("hits.html").generate(
        groups=by_levels(shown) if by_level else by_waterfall(shown),
        total=len(shown),
        skipped=skipped,
        by_level=by_level,
        explain=explain,
    )


def _category_name(category: str) -> str:
    """`Article: news` for `article/news`. The names are those of the published site."""
    main, _, finer = category.partition("/")
    name = _INTERFACE[f"category_{main}"]
    return f"{name}: {finer.replace('-', ' ')}" if finer else name


def _reason(each: CategorizedHit, dimension: str) -> str:
    if dimension == "bibliographic" and each.type_is_borrowed:
        return "the other links in its list"
    hit = each.hit
    found = matches(each.categories, dimension, hit.url, title=hit.page_title, snippet=hit.snippet, size=hit.size)
    return printable(", ".join(dict.fromkeys(map(_worded, found))))


def _worded(match: Match) -> str:
    field, value = match
    whole_phrase: str | None = _WORDING["whole"].get(field, {}).get(value)
    if whole_phrase:
        return whole_phrase
    if field in ("name_concept", "directory_concept"):
        value = _WORDING["concepts"][value]
    return str(_WORDING["fields"][field].format(value))


def _href(url: str) -> str:
    """Where a click may lead: nowhere, for a scheme such as `javascript://`."""
    scheme = _SCHEME.match(url)
    if scheme is None or not scheme[1]:
        return f"http://{url.removeprefix('//')}"
    return url if scheme[1].lower() in ("http:", "https:", "ftp:") else ""
