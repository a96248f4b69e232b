"""`render = true`: runs a fetched page's scripts in Chromium, through scrapy-playwright.

The browser has no network. It is handed the page, and the scripts and data that the page asks for, as Scrapy
downloads them. So scope, robots.txt, delays, certificates, proxies and size limits hold as they do elsewhere.
"""

import asyncio
import shutil
from contextlib import suppress
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings
from w3lib.encoding import http_content_type_encoding

from webdir import urls
from webdir.crawl import responses
from webdir.crawl.requests import KEY, RESUMED, site_of
from webdir.errors import WebdirError

try:
    from playwright.async_api import Error as BrowserError
    from playwright.async_api import Page, Route
    from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
except ImportError as error:
    raise WebdirError("render = true needs scrapy-playwright: install webdir[render]") from error

TABS = 4
MAX_RESOURCES = 200
SECONDS_TO_SETTLE = 10
CACHE_BYTES = 64 * 1024 * 1024

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_NO_NETWORK = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]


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
        self._settings, self._stats = crawler.settings, crawler.stats
        self._browser = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._resources = _Resources(crawler)
        self._tabs = asyncio.Semaphore(self._settings.getint("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT"))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._browser.close, signals.engine_stopped)
        return middleware

    async def process_response(self, request: Request, response: Response) -> Response:
        site = site_of(request) if KEY in request.meta and not request.meta[RESUMED] else None
        if not site or not site.render or not responses.is_page(response):
            return response
        self._stats.inc_value("webdir/render/pages")
        encoding, _ = responses.decode(response, site.encoding)
        html = HtmlResponse(response.url, headers=response.headers, body=response.body, encoding=encoding)
        async with self._tabs:
            text = await self._render(_Tab(html, self._resources))
        # In the page's own encoding, which is that of the queries in its links.
        body = text.encode(html.encoding, "xmlcharrefreplace")
        if 0 < self._settings.getint("DOWNLOAD_MAXSIZE") < len(body):
            raise IgnoreRequest(responses.TOO_LARGE)
        html.headers["Content-Type"] = f"text/html; charset={html.encoding}"
        return html.replace(body=body, request=request)

    async def _render(self, tab: "_Tab") -> str:
        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": "webdir",
            "playwright_context_kwargs": {"service_workers": "block", "user_agent": self._settings["USER_AGENT"]},
            "playwright_page_init_callback": tab.open,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
        }
        try:
            # Twice a download's time: a site's first page waits for all its scripts, at the polite pace.
            async with asyncio.timeout(2 * self._settings.getfloat("DOWNLOAD_TIMEOUT") + SECONDS_TO_SETTLE):
                await self._browser.download_request(request := Request(tab.html.url, meta=meta))
                return await tab.settled(request.meta["playwright_page"])
        except TimeoutError:
            raise IgnoreRequest(responses.TIMED_OUT) from None
        except BrowserError as error:
            raise IgnoreRequest(f"Chromium failed: {error.message.splitlines()[0]}") from error
        finally:
            await tab.close()


class _Tab:
    """Answers the browser's requests for one page."""

    def __init__(self, html: HtmlResponse, resources: "_Resources") -> None:
        self.html, self._resources = html, resources
        self._refresh = ""
        """Where a script sent the visitor, as a meta refresh: the crawl decides whether to go there."""
        self._page: Page | None = None
        self._requests = 0

    async def open(self, page: Page, _: Request) -> None:
        self._page = page
        await page.route("**", self._answer)

    async def settled(self, page: Page) -> str:
        """The page's HTML when its scripts have done. One that starts to leave never fires its load event."""
        await page.wait_for_function("document.readyState == 'complete'", timeout=0)
        with suppress(BrowserError):  # a page that polls is never idle
            await page.wait_for_load_state("networkidle", timeout=SECONDS_TO_SETTLE * 1000)
        return await page.content() + self._refresh

    async def close(self) -> None:
        if self._page:
            with suppress(BrowserError):
                await self._page.close()

    async def _answer(self, route: Route) -> None:
        request, kind = route.request, route.request.resource_type
        self._requests += 1
        with suppress(BrowserError):  # the tab may close while a download is under way
            if self._requests == 1:
                await route.fulfill(body=self.html.text, content_type="text/html; charset=utf-8")
            elif request.is_navigation_request():
                if not request.frame.parent_frame:
                    self._refresh = responses.refresh_tag(f"0; url={request.url}")
                await route.fulfill(status=204)  # the browser stays where it is
            elif kind == "stylesheet":  # some scripts wait for theirs
                await route.fulfill(content_type="text/css", body="")
            elif kind in ("script", "xhr", "fetch") and request.method == "GET" and self._requests <= MAX_RESOURCES:
                await self._pass_on(route, await self._resources.get(request.url))
            else:
                await route.abort()

    async def _pass_on(self, route: Route, response: Response | None) -> None:
        is_script = route.request.resource_type == "script"
        if not response or not (is_script or self._may_read(response)):
            return await route.abort()
        media, body = responses.header(response.headers, "Content-Type"), response.body
        if is_script:  # one that names no encoding has its page's
            encoding = http_content_type_encoding(media) or self.html.encoding
            body = TextResponse(response.url, body=body, encoding=encoding).text.encode()
            media = "text/javascript; charset=utf-8"
        return await route.fulfill(status=response.status, content_type=media, body=body)

    def _may_read(self, response: Response) -> bool:
        """The browser's rule for data from another host. Playwright waives it for answers that are handed in."""
        origin, other = ("/".join(url.split("/")[:3]) for url in (self.html.url, response.url))
        is_own = urls.location(origin) == urls.location(other)
        return is_own or responses.header(response.headers, "Access-Control-Allow-Origin") in ("*", origin)


class _Resources:
    """Scripts and data, downloaded once for all the pages that use them."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._downloads: dict[str, asyncio.Task[Response | None]] = {}
        self._bytes = 0

    async def get(self, url: str) -> Response | None:
        if url not in self._downloads:
            self._downloads[url] = asyncio.create_task(self._download(url))
        return await asyncio.shield(self._downloads[url])

    async def _download(self, url: str) -> Response | None:
        if not urls.resolve(url, url):
            return None
        try:
            response = await self._crawler.engine.download_async(Request(url, NO_CALLBACK, headers={"Accept": "*/*"}))
        except Exception:  # the page does without it, as it would in a browser
            return None
        self._bytes += len(response.body)
        if self._bytes > CACHE_BYTES:
            self._downloads.clear()
            self._bytes = 0
        return response
