"""The request for one of a site's pages, and what the middlewares can read from it."""

from dataclasses import fields

from scrapy import Request

from webdir.crawl import responses
from webdir.crawl.meta import ERRAND, RENDER, RESUMED
from webdir.sites.site import Site
from webdir.store.records import Fetch

SITE = "webdir_site"
"""The key in `Request.meta` of the site's fields. They are plain values, since a scheduler may serialise them."""

_SITE_FIELDS = [field.name for field in fields(Site)]


def page_request(url: str, site: Site, key: str, previous: Fetch | None = None, *, is_resumed: bool = False) -> Request:
    """`key` is what the spider knows the request by. With `previous`, the page is asked for only if it has changed."""
    meta = {
        ERRAND: key,
        SITE: {name: getattr(site, name) for name in _SITE_FIELDS},
        RESUMED: is_resumed,
        "dont_redirect": True,
        "handle_httpstatus_all": True,
        # With its port, which Scrapy leaves out: one server's trouble is not that of the one beside it.
        "download_slot": url.split("/")[2],
    }
    if site.render and not is_resumed:
        meta[RENDER] = site.encoding
    headers = responses.conditions(previous) if previous else {}
    return Request(url, headers=headers, meta=meta, dont_filter=True)


def site_of(request: Request) -> Site | None:
    """The site that the request was made for; None for a request that the directory spider did not make."""
    return Site(**request.meta[SITE]) if SITE in request.meta else None
