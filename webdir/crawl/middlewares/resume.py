"""Keeps off the network the requests that an interrupted run had already made."""

from scrapy import Request
from scrapy.http import Response

from webdir.crawl.meta import RESUMED


class ResumeMiddleware:
    """Answers with an empty response, and the spider then takes the real answer from the store."""

    def process_request(self, request: Request) -> Response | None:
        return Response(request.url, flags=["resumed"]) if request.meta.get(RESUMED) else None
