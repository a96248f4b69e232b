"""A cookie jar for each site, which lasts for one crawl.

Scrapy's own middleware downloads the list of public suffixes, keeps any number of cookies, and keeps those by which a
link such as `?lang=de` would change all later pages.
"""

import re
import urllib.request
from collections import defaultdict
from dataclasses import dataclass, field
from email.message import Message
from http.cookiejar import Cookie, CookieJar
from types import SimpleNamespace
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from webdir.crawl.requests import ANY_TYPE, KEY, SITE, site_id

MAX_JAR_BYTES = 6000
"""Servers refuse a header of over 8 KB, and some sites set a new cookie with each answer."""

_GIVEN = "webdir_given_cookies"
_SESSION_VALUE = re.compile(r"(?=[a-z]*\d)[a-z\d]{16}|[\da-f]{8}(-[\da-f]{4}){3}-", re.IGNORECASE)
_SESSION_NAME = r"[\w.-]{0,30}(?:sid|sess|token)[\w.-]{0,30}"
_LANGUAGE_NAME = re.compile("lang|locale|lng|i18n", re.IGNORECASE)
_CONSENT = ("yes", "true", "ok", "on")


@dataclass(slots=True)
class _SiteCookies:
    jar: CookieJar = field(default_factory=CookieJar)
    has_page: bool = False
    """Whether the site has given a page, and so has let the crawl in."""


class CookiesMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._sites: dict[str, _SiteCookies] = defaultdict(_SiteCookies)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if not (site := self._site(request)) or not (len(site.jar) or request.cookies):
            return
        # A retry is a copy, and so has the header that was made here for its original.
        given = request.meta.setdefault(_GIVEN, _given_cookies(request))
        carrier = urllib.request.Request(request.url)
        site.jar.add_cookie_header(carrier)
        header = "; ".join(filter(None, [given, carrier.get_header("Cookie")]))
        request.headers["Cookie"] = header.encode("latin-1", "replace") or None

    def process_response(self, request: Request, response: Response) -> Response:
        if not (site := self._site(request)):
            return response
        is_visit = KEY in request.meta and not request.meta[ANY_TYPE]
        for cookie in _cookies_of(response, request, site.jar):
            if not (site.has_page and _is_choice(cookie, request.url)):
                site.jar.set_cookie_if_ok(cookie, urllib.request.Request(request.url))
                _trim(site.jar)
        site.has_page |= is_visit and response.status in (200, 304)
        if not is_visit or not len(site.jar):
            return response
        if "Location" in response.headers:
            _clean_location(response, request, site.jar)
        return self._without_session_ids(response, site.jar) if response.status == 200 else response

    def _site(self, request: Request) -> _SiteCookies | None:
        if SITE not in request.meta or request.meta.get("dont_merge_cookies"):
            return None
        return self._sites[site_id(request)]

    def _without_session_ids(self, response: Response, jar: CookieJar) -> Response:
        """Until its cookie has come back, a server may also write the session's id into each link."""
        body = response.body
        for name, value in _sessions(jar):
            body = _without_parameter(body, name, value)
        if body == response.body:
            return response
        self._crawler.stats.inc_value("webdir/cookies/pages_with_session_ids")
        return response.replace(body=body)


def _given_cookies(request: Request) -> str:
    """Those that the user's settings or middlewares put on the request."""
    if isinstance(request.cookies, dict):
        pairs = list(request.cookies.items())
    else:
        pairs = [(cookie["name"], cookie["value"]) for cookie in request.cookies]
    headers = [header.decode("latin-1") for header in request.headers.getlist("Cookie")]
    return "; ".join(headers + [f"{_text(name)}={_text(value)}" for name, value in pairs])


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def _cookies_of(response: Response, request: Request, jar: CookieJar) -> list[Cookie]:
    """Those that the response sets. Those that it revokes are taken out of the jar."""
    if not (lines := response.headers.getlist("Set-Cookie")):
        return []
    headers = Message()
    for line in lines:
        headers["Set-Cookie"] = line.decode("latin-1")
    answer: Any = SimpleNamespace(info=lambda: headers)
    return list(jar.make_cookies(answer, urllib.request.Request(request.url)))


def _is_choice(cookie: Cookie, url: str) -> bool:
    """Whether the cookie remembers a language, or a view that the URL picks: `?view=print` sets `view=print`."""
    if _LANGUAGE_NAME.search(cookie.name):
        return True
    value = (cookie.value or "").lower()
    words = re.findall("[a-z]+", url.partition("//")[2].partition("/")[2].lower())
    return value in words and value not in _CONSENT


def _trim(jar: CookieJar) -> None:
    cookies = list(jar)
    while sum(len(cookie.name) + len(cookie.value or "") + 3 for cookie in cookies) > MAX_JAR_BYTES:
        oldest = cookies.pop(0)
        jar.clear(oldest.domain, oldest.path, oldest.name)


def _sessions(jar: CookieJar) -> list[tuple[str, str]]:
    """The names and values of the cookies that look like a session's id."""
    return [(cookie.name, cookie.value) for cookie in jar if cookie.value and _SESSION_VALUE.search(cookie.value)]


def _clean_location(response: Response, request: Request, jar: CookieJar) -> None:
    """Takes a new session's id out of a redirect. A server that has had the cookie and still wants the id gets it."""
    sent = request.headers.get("Cookie") or b""
    for name, value in _sessions(jar):
        if value.encode("latin-1") not in sent:
            response.headers["Location"] = _without_parameter(response.headers["Location"] or b"", name, value)


def _without_parameter(html: bytes, name: str, value: str) -> bytes:
    """Takes the value out of the URLs in which it stands under the cookie's name, or under a name for sessions."""
    if value.encode("latin-1") not in html:
        return html
    pair = f"(?:{re.escape(name)}|{_SESSION_NAME})={re.escape(value)}"
    before_another = rf"(?<=\?){pair}&(?:amp;|#0?38;)?"
    elsewhere = rf"(?:&amp;|&#0?38;|[?&;]){pair}"
    for pattern in before_another, elsewhere:
        html = re.sub(pattern.encode("latin-1"), b"", html, flags=re.IGNORECASE)
    return html
