"""`render = true`: runs a fetched page's scripts in Chromium, through scrapy-playwright.

The browser has no network. It is handed the page, and the scripts and data that the page asks for, as Scrapy
downloads them. So scope, robots.txt, delays, certificates, proxies and size limits hold as they do elsewhere.
"""

import asyncio
import codecs
import re
import shutil
from collections.abc import Coroutine
from contextlib import suppress
from importlib.resources import files
from typing import Any, Self, TypeVar

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings

from webdir import urls
from webdir.crawl import responses
from webdir.crawl.middlewares.stopping import abandon
from webdir.crawl.network import causes
from webdir.crawl.requests import ANY_TYPE, KEY, RESUMED, SITE, site_id, site_of, trust_of
from webdir.errors import WebdirError
from webdir.helpers import internals

try:
    from playwright.async_api import Error as BrowserError
    from playwright.async_api import Page, Route
    from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
except ImportError as error:
    raise WebdirError("render = true needs scrapy-playwright: install webdir[render]") from error

TABS = 4
MAX_RESOURCES = 200
SECONDS_TO_START = 60
"""A busy machine is slow to start the browser, and that must not count against the first page."""
SECONDS_TO_SETTLE = 10
CACHE_BYTES = 64 * 1024 * 1024

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_NO_NETWORK = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
_SHOWN_HTML = files(__package__).joinpath("shown_html.js").read_text(encoding="utf-8")
# Of the headers of a page's request, these are the browser's own, or belong to a cache that the crawl does not have.
_SET_BY_CRAWL = re.compile("user-agent|cookie|host|connection|accept-encoding|accept-language|sec-.*|if-.*|proxy-.*")
_LANGUAGE_TAG = re.compile("[a-zA-Z]{2,3}(-[a-zA-Z0-9]+)*")
_WEB_NAMES = {
    "big5hkscs": "big5",
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "iso2022_jp": "iso-2022-jp",
    "iso2022_jp_ext": "iso-2022-jp",
    "mac-cyrillic": "x-mac-cyrillic",
    "mac-roman": "macintosh",
    "utf-16-be": "utf-16be",
    "utf-16-le": "utf-16le",
    "utf-8-sig": "utf-8",
}

_T = TypeVar("_T")


def enable_rendering(settings: BaseSettings) -> None:
    if "asyncio" not in (settings["TWISTED_REACTOR"] or ""):
        raise WebdirError("render = true needs Scrapy's asyncio reactor: leave TWISTED_REACTOR at its default")
    launch = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    programs = [launch["executable_path"]] if "executable_path" in launch else _PROGRAMS
    if not (program := next(filter(None, map(shutil.which, programs)), None)):
        raise WebdirError(f"render = true needs Chromium, and {programs[0]} was not found")
    launch |= {"executable_path": program, "args": [*launch.get("args", ()), *_NO_NETWORK]}
    settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", launch, settings.getpriority("PLAYWRIGHT_LAUNCH_OPTIONS") or "addon")
    settings.set("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT", TABS, "addon")
    settings.setdefault_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", RenderMiddleware, 540)


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._settings = crawler, crawler.settings
        self._browser = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._has_started = False
        self._resources = _Resources(crawler)
        self._tabs = asyncio.Semaphore(self._settings.getint("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT"))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._browser.close, signals.engine_stopped)
        return middleware

    async def process_response(self, request: Request, response: Response) -> Response:
        is_visit = KEY in request.meta and not request.meta[RESUMED] and not request.meta[ANY_TYPE]
        site = site_of(request) if is_visit else None
        if not site or not site.render or not responses.is_page(response):
            return response
        encoding, _ = responses.decode(response, site.encoding)
        # The request's URL, since the response's has lost its route.
        html = HtmlResponse(request.url, headers=response.headers, body=response.body, encoding=encoding)
        async with self._tabs:
            self._abandon_if_closing(request)
            text = await self._render(_Tab(html, request, self._resources), request)
        self._abandon_if_closing(request)  # some of its scripts may have been dropped
        self._crawler.stats.inc_value("webdir/render/pages")
        # In the page's own encoding, which is that of the queries in its links.
        body = text.encode(html.encoding, "xmlcharrefreplace")
        if 0 < self._settings.getint("DOWNLOAD_MAXSIZE") < len(body):
            raise IgnoreRequest(causes.TOO_LARGE)
        html.headers["Content-Type"] = f"text/html; charset={html.encoding}"
        return html.replace(body=body, request=request)

    def _abandon_if_closing(self, request: Request) -> None:
        if internals.is_closing(self._crawler):
            abandon(request)

    async def _render(self, tab: "_Tab", request: Request) -> str:
        # Scripts choose a language by the browser's, so each language has its own context.
        asked = _LANGUAGE_TAG.match(responses.header(request.headers, "Accept-Language"))
        locale = asked[0] if asked else None
        context = {"service_workers": "block", "user_agent": self._settings["USER_AGENT"], "locale": locale}
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": f"webdir-{locale}" if locale else "webdir",
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": tab.open,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
        }
        opening = asyncio.ensure_future(self._browser.download_request(Request(tab.html.url, meta=meta)))
        opening.add_done_callback(lambda task: task.cancelled() or task.exception())  # it may fail after the timeout
        # Twice a download's time: a site's first page waits for all its scripts, at the polite pace.
        seconds = 2 * self._settings.getfloat("DOWNLOAD_TIMEOUT") + SECONDS_TO_SETTLE
        try:
            async with asyncio.timeout(seconds if self._has_started else seconds + SECONDS_TO_START):
                await asyncio.shield(opening)  # scrapy-playwright's own thread cannot be cancelled
                self._has_started = True
                return await tab.settled()
        except TimeoutError:
            raise IgnoreRequest(causes.TIMED_OUT) from None
        except BrowserError as error:
            raise IgnoreRequest(f"Chromium failed: {error.message.splitlines()[0]}") from error
        finally:
            await tab.close()


async def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, _T]) -> _T:
    """On Windows, scrapy-playwright drives the browser from a loop of its own, in another thread than Scrapy's."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class _Tab:
    """Answers the browser's requests for one page. `settled` and `close` are for Scrapy's loop to call."""

    def __init__(self, html: HtmlResponse, request: Request, resources: "_Resources") -> None:
        self.html, self._request, self._resources = html, request, resources
        self._refresh = ""
        """Where a script sent the visitor, as a meta refresh: the crawl decides whether to go there."""
        self._scrapy_loop = self._browser_loop = asyncio.get_running_loop()
        self._page: Page | None = None
        self._requests = 0

    async def open(self, page: Page, _: Request) -> None:
        self._browser_loop, self._page = asyncio.get_running_loop(), page
        await page.route("**", self._answer)

    async def settled(self) -> str:
        """The page's HTML when its scripts have done."""
        assert self._page
        return await _run_on(self._browser_loop, self._read(self._page))

    async def close(self) -> None:
        if self._page:
            with suppress(BrowserError):
                await _run_on(self._browser_loop, self._page.close())

    async def _read(self, page: Page) -> str:
        # Not the load event, which a page that starts to leave never fires.
        await page.wait_for_function("document.readyState == 'complete'", timeout=0)
        with suppress(BrowserError):  # a page that polls is never idle
            await page.wait_for_load_state("networkidle", timeout=SECONDS_TO_SETTLE * 1000)
        html: str = await page.evaluate(_SHOWN_HTML) or await page.content()
        return html + self._refresh

    async def _answer(self, route: Route) -> None:
        request, kind = route.request, route.request.resource_type
        self._requests += 1
        with suppress(BrowserError):  # the tab may close while a download is under way
            if self._requests == 1:
                # In its own encoding, which a script without one of its own is then read in.
                media = f"text/html; charset={_web_name(self.html.encoding)}"
                await route.fulfill(body=self.html.body, content_type=media)
            elif request.is_navigation_request():
                if not request.frame.parent_frame:
                    self._refresh = responses.refresh_tag(f"0; url={request.url}")
                await route.fulfill(status=204)  # the browser stays where it is
            elif kind == "stylesheet":  # some scripts wait for theirs
                await route.fulfill(content_type="text/css", body="")
            elif kind in ("script", "xhr", "fetch") and request.method == "GET" and self._requests <= MAX_RESOURCES:
                await self._pass_on(route)
            else:
                await route.abort()

    async def _pass_on(self, route: Route) -> None:
        url, is_script = route.request.url, route.request.resource_type == "script"
        headers = {"accept": "*/*"} | {
            name: value for name, value in route.request.headers.items() if not _SET_BY_CRAWL.fullmatch(name)
        }
        if not is_script and not self._is_own(url):
            headers["origin"] = _origin(self.html.url)
        download = self._resources.get(url, headers, self._request, is_shared=is_script)
        response = await _run_on(self._scrapy_loop, download)
        if not response or not (is_script or self._may_read(response)):
            return await route.abort()
        media = responses.header(response.headers, "Content-Type")
        if is_script:  # servers give scripts all manner of types
            media = "; ".join(["text/javascript", *media.split(";")[1:]])
        return await route.fulfill(status=response.status, content_type=media, body=response.body)

    def _is_own(self, url: str) -> bool:
        return urls.location(_origin(url)) == urls.location(_origin(self.html.url))

    def _may_read(self, response: Response) -> bool:
        """The browser's rule for data from another host. Playwright waives it for answers that are handed in."""
        allowed = responses.header(response.headers, "Access-Control-Allow-Origin")
        return self._is_own(response.url) or allowed in ("*", _origin(self.html.url))


def _origin(url: str) -> str:
    return "/".join(url.split("/")[:3])


def _web_name(encoding: str) -> str:
    """The name under which browsers know one of Python's encodings."""
    name = codecs.lookup(encoding).name
    return _WEB_NAMES.get(name, name.replace("_", "-"))


class _Resources:
    """Scripts and data, downloaded once for all the pages that ask for them in the same way."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._downloads: dict[tuple[object, ...], asyncio.Task[Response | None]] = {}
        self._bytes = 0

    async def get(self, url: str, headers: dict[str, str], page: Request, *, is_shared: bool) -> Response | None:
        """What `is_shared` serves every site. Data may depend on a site's cookies and language."""
        deciding = frozenset(item for item in headers.items() if item[0] != "referer")
        key = (url, trust_of(page)) if is_shared else (url, deciding, site_id(page))
        if key not in self._downloads:
            self._downloads[key] = asyncio.create_task(self._download(url, headers, page))
        return await asyncio.shield(self._downloads[key])

    async def _download(self, url: str, headers: dict[str, str], page: Request) -> Response | None:
        if not urls.resolve(url, url):
            return None
        request = Request(url, NO_CALLBACK, headers=headers, meta={SITE: page.meta[SITE]})
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception:  # the page does without it, as it would in a browser
            self._crawler.stats.inc_value("webdir/render/failed_resources")
            return None
        self._bytes += len(response.body)
        if self._bytes > CACHE_BYTES:
            self._downloads.clear()
            self._bytes = 0
        return response
