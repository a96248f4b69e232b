"""`WEBDIR_ARCHIVE`: answers every request from saved copies of the sites, with no network and no delay."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from webdir import urls
from webdir.crawl.archives.capture import Capture
from webdir.crawl.archives.mirror import MirrorArchive
from webdir.crawl.archives.warc import WARC_ENDINGS, WarcArchive
from webdir.crawl.network.causes import TOO_LARGE
from webdir.crawl.responses import NOT_ARCHIVED
from webdir.errors import WebdirError
from webdir.options import Options


class Archives:
    """All that the user named. Records come before a mirror's files, since they have the headers."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._records, self._mirrors = WarcArchive(), MirrorArchive()
        for path in paths:
            try:
                self._add(path)
            except OSError as error:
                raise WebdirError(f"cannot read the archive {path}: {error.strerror}") from error

    def _add(self, path: Path) -> None:
        if not path.is_dir():
            self._records.add(path)
            return
        files = [file for file in sorted(path.iterdir()) if file.name.lower().endswith((*WARC_ENDINGS, ".wacz"))]
        for file in files:
            self._records.add(file)
        if not self._mirrors.add(path) and not files:
            raise WebdirError(f"the archive {path} holds no WARC or WACZ file, and no folder named after a host")

    def get(self, url: str, max_bytes: int) -> Capture | None:
        return self._records.get(url, max_bytes) or self._mirrors.get(url, max_bytes)

    def close(self) -> None:
        self._records.close()


class ArchiveMiddleware:
    def __init__(self, crawler: Crawler, archives: Archives) -> None:
        self._crawler, self._archives = crawler, archives
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE") or 1 << 30

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler, Archives(Options.from_settings(crawler.settings).archive))
        crawler.signals.connect(middleware._archives.close, signals.engine_stopped)
        return middleware

    def process_request(self, request: Request) -> Response:
        request.meta["dont_retry"] = True
        url = request.url.partition("#")[0]
        capture = self._archives.get(urls.resolve(url, url) or url, self._max_size + 1)
        # A robots.txt that was failing on that day did not stop the archiver, and is no reason to stop now.
        is_failed_robots = capture and request.meta.get("dont_obey_robotstxt") and capture.status >= 400
        if not capture or is_failed_robots:
            self._crawler.stats.inc_value("webdir/archive/missing")
            return Response(url, status=404, flags=[NOT_ARCHIVED])
        if len(capture.body) > self._max_size:
            raise IgnoreRequest(TOO_LARGE)
        if capture.is_cut_short:
            raise IgnoreRequest("its copy in the archive is cut short")
        self._crawler.stats.inc_value("webdir/archive/found")
        headers = Headers()
        for name, value in capture.headers:
            headers.appendlist(name, value)
        response_class = responsetypes.from_args(headers=headers, url=url, body=capture.body)
        return response_class(url, status=capture.status, headers=headers, body=capture.body)
