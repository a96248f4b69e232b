"""From what Scrapy downloaded, or failed to, to what the store keeps."""

import codecs
import gc
import logging
import re
import string
from collections.abc import Callable
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from scrapy.http import Headers, Response
from w3lib.encoding import html_to_unicode

from webdir import urls
from webdir.crawl.budget import OverBudgetError, cpu_budget
from webdir.crawl.defaults import ROBOT_NAME
from webdir.crawl.network.causes import TOO_LARGE
from webdir.crawl.network.causes import cause as cause
from webdir.extract.document import extract_page, obey_robots
from webdir.extract.links import MAX_LINKS
from webdir.extract.markup import squeeze
from webdir.page import Page
from webdir.sites.site import Site
from webdir.store.records import Fault, Fetch

logger = logging.getLogger(__name__)

REDIRECTS = (301, 302, 303, 307, 308)
HTML_TYPES = ("text/html", "application/xhtml+xml")
MAX_TAGS = 500_000
"""A parsed tag takes a hundred times its bytes, so the limit on size alone does not bound memory."""
MAX_SECONDS = 5
LINKS_PER_SECOND = 5000
"""A page gets a second more for so many links, which take long to read without any fault of its own."""

NOT_ARCHIVED = "not archived"
"""The flag of the response that stands for a URL which an archive lacks."""

_UNKNOWN_TYPES = ("", "*/*", "unknown/unknown", "application/unknown")
_SIGNATURES = {
    b"%PDF-": "application/pdf",
    b"%!PS": "application/postscript",
    b"{\\rtf": "application/rtf",
    b"PK\x03\x04": "application/zip",
    b"\xd0\xcf\x11\xe0": "application/x-ole-storage",
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
}
# Bytes that no text has, as the WHATWG's MIME Sniffing standard lists them, and the length that it looks at.
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SNIFFED_BYTES = 1445
# A robot's name and its colon. The colon of a directive that takes a value is not that, nor is one in a time of day.
_ADDRESSEE = re.compile(r"(?:^|[,;])\s*(?!max-|unavailable_after)([a-z*][\w-]*)(?:/[\d.]+)?\s*:", re.IGNORECASE)
_NAMES_FOR_US = (ROBOT_NAME, "*", "robots")
_END_OF_MEDIA_TYPE = re.compile(r"[;,\s]")
_SLOW_DOWN = "HTTP 429, too many requests: raise DOWNLOAD_DELAY"


class Answer(NamedTuple):
    fetch: Fetch
    page: Page | None = None


def header(headers: Headers, name: str) -> str:
    return squeeze((headers.get(name) or b"").decode("latin-1"))


def _declared_type(headers: Headers) -> str:
    return _END_OF_MEDIA_TYPE.split(header(headers, "Content-Type"))[0].lower()


def is_html(headers: Headers) -> bool:
    """Whether the headers leave it possible that the body is a page."""
    media = _declared_type(headers)
    return media in HTML_TYPES or media in _UNKNOWN_TYPES


def _other_type(response: Response) -> str | None:
    """The type of a body that is no page. Scripts that send a file often name no type for it, or call it HTML."""
    if not is_html(response.headers):
        return header(response.headers, "Content-Type")
    start = response.body[:_SNIFFED_BYTES]
    for signature, media in _SIGNATURES.items():
        if start.lstrip().startswith(signature):
            return media
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    looks_binary = not is_utf16 and not start.lstrip().startswith(b"<") and _BINARY_BYTE.search(start)
    return "application/octet-stream" if looks_binary and _declared_type(response.headers) in _UNKNOWN_TYPES else None


def is_page(response: Response) -> bool:
    return response.status in (200, 203) and not _other_type(response)


def redirect_target(response: Response) -> str | None:
    if response.status not in REDIRECTS or not (location := response.headers.get("Location")):
        return None
    # Servers send raw bytes here, in any encoding, and want the same bytes back.
    target = urls.resolve(response.url, quote(location, safe=string.punctuation))
    return target and urls.without_fragment(target)


def decode(response: Response, encoding: str | None) -> tuple[str, str]:
    """The page's encoding and text, as a browser finds them. Scrapy's own guess misreads short Japanese pages."""
    declared = f"charset={encoding}" if encoding else header(response.headers, "Content-Type")
    return html_to_unicode(declared, response.body, url=response.url)


def refresh_tag(content: str) -> str:
    return f'<meta http-equiv="refresh" content="{escape(content)}">'


def read(url: str, response: Response, site: Site, is_inside: Callable[[str], bool]) -> Answer:
    fetch = Fetch(url, response.status, location=redirect_target(response) or "")
    if not is_page(response):
        fetch.error = _why_no_page(response)
        return Answer(fetch)
    if response.body.count(b"<") > MAX_TAGS:
        fetch.error = TOO_LARGE
        return Answer(fetch)
    links = min(response.body.count(b"href") + response.body.count(b"HREF"), MAX_LINKS)
    try:
        with cpu_budget(MAX_SECONDS + links // LINKS_PER_SECOND):
            encoding, html = decode(response, site.encoding)
            if refresh := response.headers.get("Refresh"):
                html += refresh_tag(refresh.decode(errors="replace"))
            page = extract_page(html, url, site=site.id, encoding=encoding, ignore=site.ignore, is_inside=is_inside)
    except OverBudgetError:
        fetch.error = Fault.PAST_LIMIT.worded("time to read")
        return Answer(fetch)
    except Exception as error:  # one unreadable page must not stall its site
        logger.debug("Could not read %s", url, exc_info=True)
        fetch.error = f"unreadable: {cause(error)}"
        return Answer(fetch)
    if site.render:
        _take_routes_for_pages(page)
    page.size = len(response.body)
    obey_headers(page, response.headers)
    fetch.etag, fetch.last_modified = header(response.headers, "ETag"), header(response.headers, "Last-Modified")
    return Answer(fetch, page)


def _why_no_page(response: Response) -> str:
    """Empty where the status says all."""
    if NOT_ARCHIVED in response.flags:
        return Fault.NOT_ARCHIVED.worded()
    if response.status in (200, 203):
        return Fault.NOT_HTML.worded(f"but {_other_type(response)}")
    return _SLOW_DOWN if response.status == 429 else ""


def _take_routes_for_pages(page: Page) -> None:
    """To a page's scripts, `#/about` is another page, and not a place on this one."""
    for link in page.links:
        if link.kind == "section" and urls.has_route(link.url):
            link.kind = "page"


def obey_headers(page: Page, headers: Headers) -> None:
    """In `X-Robots-Tag`, a robot's name holds for the directives after it, up to the next name."""
    for value in headers.getlist("X-Robots-Tag"):
        for_all, *addressed = _ADDRESSEE.split(value.decode("latin-1"))
        obey_robots(page, for_all)
        for name, directives in zip(addressed[::2], addressed[1::2], strict=True):
            if name.lower() in _NAMES_FOR_US:
                obey_robots(page, directives)


def failed(url: str, error: BaseException) -> Answer:
    """What to store of a request that got no response."""
    fetch = Fetch(url, 0, error=cause(error))
    if fetch.fault is Fault.PAST_LIMIT:
        gc.collect()  # such errors hold on to megabytes in reference cycles, and the collector counts only objects
    return Answer(fetch)
