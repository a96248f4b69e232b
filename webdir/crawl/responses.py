"""From what Scrapy downloaded, or failed to, to what the store keeps."""

import gc
import logging
import re
import string
from collections.abc import Callable
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from scrapy import exceptions
from scrapy.http import Headers, Response
from w3lib.encoding import html_to_unicode

from webdir import urls
from webdir.crawl.budget import OverBudgetError, cpu_budget
from webdir.crawl.defaults import ROBOT_NAME
from webdir.crawl.requests import conditions as conditions
from webdir.extract.document import extract_page, obey_robots
from webdir.extract.markup import squeeze
from webdir.page import Page
from webdir.sites.site import Site
from webdir.store.records import Fault, Fetch

logger = logging.getLogger(__name__)

REDIRECTS = (301, 302, 303, 307, 308)
HTML_TYPES = ("text/html", "application/xhtml+xml", "")
MAX_TAGS = 500_000
"""A parsed tag takes a hundred times its bytes, so the limit on size alone does not bound memory."""
MAX_SECONDS = 5

TIMED_OUT = Fault.TIMED_OUT.worded()
TOO_LARGE = Fault.PAST_LIMIT.worded("page size")

_CAUSES: dict[type[BaseException], str] = {
    exceptions.DownloadTimeoutError: TIMED_OUT,
    exceptions.DownloadCancelledError: TOO_LARGE,
    exceptions.CannotResolveHostError: "host not found",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.ResponseDataLossError: "connection lost",
    exceptions.DownloadFailedError: "connection lost",
}
# These come wrapped in one of the above, or in IgnoreRequest, and only their text tells them apart.
_CAUSES_BY_TEXT = {
    re.compile("certificate verify failed|VerificationError"): Fault.CERTIFICATE.worded("could not be verified"),
    re.compile("SSL routines"): "no secure connection could be made",
    re.compile("exceeded DOWNLOAD_MAXSIZE"): TOO_LARGE,
}
# The colon of a directive that takes a value is not that of a robot's name.
_ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:", re.IGNORECASE)
_END_OF_MEDIA_TYPE = re.compile(r"[;,\s]")


class Answer(NamedTuple):
    fetch: Fetch
    page: Page | None = None


def header(headers: Headers, name: str) -> str:
    return squeeze((headers.get(name) or b"").decode("latin-1"))


def is_html(headers: Headers) -> bool:
    return _END_OF_MEDIA_TYPE.split(header(headers, "Content-Type"))[0].lower() in HTML_TYPES


def is_page(response: Response) -> bool:
    return response.status in (200, 203) and is_html(response.headers)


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
        if response.status == 200:
            fetch.error = Fault.NOT_HTML.worded(f"but {header(response.headers, 'Content-Type')}")
        return Answer(fetch)
    if response.body.count(b"<") > MAX_TAGS:
        fetch.error = TOO_LARGE
        return Answer(fetch)
    try:
        with cpu_budget(MAX_SECONDS):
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
    page.size = len(response.body)
    obey_headers(page, response.headers)
    fetch.etag, fetch.last_modified = header(response.headers, "ETag"), header(response.headers, "Last-Modified")
    return Answer(fetch, page)


def obey_headers(page: Page, headers: Headers) -> None:
    for value in headers.getlist("X-Robots-Tag"):
        directives = value.decode("latin-1")
        addressee = _ADDRESSEE.match(directives)
        if not addressee:
            obey_robots(page, directives)
        elif addressee[1].lower() == ROBOT_NAME:
            obey_robots(page, directives[addressee.end() :])


def failed(url: str, error: BaseException) -> Answer:
    """What to store of a request that got no response."""
    fetch = Fetch(url, 0, error=cause(error))
    if fetch.fault is Fault.PAST_LIMIT:
        gc.collect()  # such errors hold on to megabytes in reference cycles, and the collector counts only objects
    return Answer(fetch)


def cause(error: BaseException) -> str:
    """Why a request failed, in a few words."""
    text = str(error)
    for pattern, words in _CAUSES_BY_TEXT.items():
        if pattern.search(text):
            return words
    return _CAUSES.get(type(error)) or squeeze(text) or type(error).__name__
