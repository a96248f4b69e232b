"""A site's crawl without Scrapy's engine or a server, so that a test of its logic takes milliseconds."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from scrapy.http import Response

from tests.support import Reply
from webdir.analysis.graph import site_graph
from webdir.analysis.health import crawl_status
from webdir.crawl import responses
from webdir.crawl.checks import Probe
from webdir.crawl.responses import Answer
from webdir.crawl.site_crawler import SiteCrawler
from webdir.sites.site import Site, SiteIndex, scope_of
from webdir.store.database import Store
from webdir.store.records import Fetch
from webdir.store.selection import read_sites

START = "http://a.test/"
NOT_FOUND = Reply("Not found", 404)
SECTIONS = ("program", "venue", "sponsors")


@dataclass
class Failure:
    """A request that gets no response."""

    error: str


def page(title, *links, menu=SECTIONS, base="/", text=None, head="", body=""):
    """A page of a small conference, with its menu."""
    items = "".join(f'<li><a href="{base}{name}">{name}</a></li>' for name in menu)
    anchors = " ".join(link if link.startswith("<") else f'<a href="{link}">more</a>' for link in links)
    text = f"All about {title}." if text is None else text
    return f"<head><title>{title}</title>{head}</head><nav><ul>{items}</ul></nav><p>{text}</p>{body}<p>{anchors}</p>"


def conference(base="/"):
    return {base: page("Home", base=base)} | {base + name: page(name.title(), base=base) for name in SECTIONS}


@dataclass
class Web:
    """`routes` go by URL, or by path and query. `front` is asked first, and `fallback` last; both get the URL."""

    store: object
    routes: dict = field(default_factory=dict)
    front: object = None
    fallback: object = field(default_factory=lambda: NOT_FOUND)
    sitemaps: tuple = ()
    asked: list = field(default_factory=list)

    def crawl(self, url=START, others=(), filed=(), **settings):
        site = replace(Site((url,), (scope_of(url),), max_pages=200), **settings)
        index = SiteIndex([site, *(Site((other,), (scope_of(other),)) for other in others)])
        self.asked = []
        with Store(self.store, create=True) as store:
            store.list_sites([site])
            crawler, under_way = SiteCrawler(site, store, index, filed), []
            crawler.sitemaps.update(dict.fromkeys(self.sitemaps))
            while not crawler.is_over:
                under_way += iter(lambda: crawler.next_request(2), None)
                request = under_way.pop(0)
                for fetch, found, _ in crawler.receive(request, self._answer(request, crawler)):
                    store.add(crawler.history.run, fetch, found)
            assert not under_way
            crawler.history.run.closed = True
            crawler.finish()
        [self.site] = read_sites([self.store])
        self.outcome = crawler.history.run.outcome
        self.status, self.note, self.crawled = crawl_status(site_graph(self.site))
        self.titles = sorted({found.title for found in self.site.pages})
        return self

    def _answer(self, request, crawler):
        url = request.url
        self.asked.append(url)
        path = url.removeprefix(f"{urlsplit(url).scheme}://{urlsplit(url).netloc}")
        reply = (self.front and self.front(url)) or self.routes.get(url) or self.routes.get(path) or self.fallback
        reply = reply(url) if callable(reply) else reply
        if isinstance(reply, Failure):
            return Answer(Fetch(url, 0, error=reply.error))
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8"} | reply.headers
        if isinstance(request, Probe):
            request.body = body
        return responses.read(url, Response(url, reply.status, headers, body), crawler.site, crawler.owns)
