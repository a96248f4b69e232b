"""From what Scrapy downloaded, or failed to, to what the store keeps."""

import string
from collections.abc import Callable
from urllib.parse import quote

from scrapy.http import Headers, HtmlResponse, Response

from webdir import urls
from webdir.crawl.extract import extract_page, obey_robots
from webdir.crawl.markup import squeeze
from webdir.page import Page
from webdir.runs import Fetch
from webdir.sites import Site

REDIRECTS = (301, 302, 303, 307, 308)
HTML_TYPES = ("text/html", "application/xhtml+xml", "")


def header(headers: Headers, name: str) -> str:
    return squeeze((headers.get(name) or b"").decode("latin-1"))


def is_html(headers: Headers) -> bool:
    return header(headers, "Content-Type").partition(";")[0].strip().lower() in HTML_TYPES


def redirect_target(response: Response) -> str | None:
    if response.status not in REDIRECTS or not (location := response.headers.get("Location")):
        return None
    # Servers send raw bytes here, in any encoding, and want the same bytes back.
    target = urls.resolve(response.url, quote(location, safe=string.punctuation))
    return target and urls.without_fragment(target)


def fetch_of(url: str, response: Response) -> Fetch:
    fetch = Fetch(url, response.status, location=redirect_target(response) or "")
    fetch.etag, fetch.last_modified = header(response.headers, "ETag"), header(response.headers, "Last-Modified")
    if response.status == 200 and not is_html(response.headers):
        fetch.error = f"not HTML but {header(response.headers, 'Content-Type')}"
    return fetch


def failed_fetch(url: str, error: BaseException) -> Fetch:
    return Fetch(url, 0, error=squeeze(str(error)) or type(error).__name__)


def page_of(url: str, response: Response, site: Site, is_inside: Callable[[str], bool]) -> Page | None:
    if response.status != 200 or not is_html(response.headers):
        return None
    html = HtmlResponse(response.url, headers=response.headers, body=response.body, encoding=site.encoding)
    page = extract_page(html.text, url, site=site.id, encoding=html.encoding, ignore=site.ignore, is_inside=is_inside)
    page.size = len(response.body)
    for value in response.headers.getlist("X-Robots-Tag"):
        agent, colon, directives = value.decode("latin-1").partition(":")
        if not colon or "," in agent or agent.strip().lower() == "webdir":
            obey_robots(page, f"{agent} {directives}")
    return page


def conditions(previous: Fetch | None) -> dict[str, str]:
    """The headers that ask for a page only if it has changed since that fetch."""
    headers = {"If-None-Match": previous.etag, "If-Modified-Since": previous.last_modified} if previous else {}
    return {name: value for name, value in headers.items() if value}
