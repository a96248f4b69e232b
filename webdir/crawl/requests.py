"""The request for one of a site's pages, and what the middlewares can read from it."""

import re
from dataclasses import fields
from typing import NamedTuple

from scrapy import Request

from webdir.sites.site import Site
from webdir.store.records import Fetch

# Keys of `Request.meta`. Their values are plain, since a scheduler may serialise them.
KEY = "webdir_key"
"""What the spider knows the request by."""
SITE = "webdir_site"
"""The fields of the site."""
RESUMED = "webdir_resumed"
"""Whether the store has its answer already."""
ANY_TYPE = "webdir_any_type"
"""Whether the body is wanted even if it is not HTML."""
SITEMAPS = "webdir_sitemaps"
"""Set on the way out: the sitemaps that the host's robots.txt names, as written there."""

_SITE_FIELDS = [field.name for field in fields(Site)]
_COMPRESSED_TAG = re.compile(r'-(?:gzip|br)"$')


class Trust(NamedTuple):
    """How a server's certificate is checked."""

    verify: bool = True
    ca_file: str = ""


def page_request(
    url: str, site: Site, key: str, previous: Fetch | None = None, *, is_resumed: bool = False, any_type: bool = False
) -> Request:
    """`key` is what the spider knows the request by. With `previous`, the page is asked for only if it has changed."""
    meta = {
        KEY: key,
        SITE: {name: getattr(site, name) for name in _SITE_FIELDS},
        RESUMED: is_resumed,
        ANY_TYPE: any_type,
        "dont_redirect": True,
        "handle_httpstatus_all": True,
        # With its port, which Scrapy leaves out: one server's trouble is not that of the one beside it.
        "download_slot": url.split("/")[2],
    }
    headers = conditions(previous) if previous else {}
    return Request(url, headers=headers, meta=meta, dont_filter=True)


def site_of(request: Request) -> Site | None:
    """The site that the request was made for; None for a request that the directory spider did not make."""
    return Site(**request.meta[SITE]) if SITE in request.meta else None


def site_id(request: Request) -> str:
    """The id of `site_of(request)`, which is quicker to get than the site."""
    return str(request.meta[SITE]["scope"][0]).rstrip("/")


def trust_of(request: Request) -> Trust:
    site = request.meta.get(SITE)
    return Trust(site["verify"], site["ca_file"]) if site else Trust()


def conditions(previous: Fetch) -> dict[str, str]:
    """The headers that ask for a page only if it has changed since that fetch."""
    # Apache adds a suffix to the tag of a page that it compresses, and then knows the tag only without it.
    tags = dict.fromkeys([_COMPRESSED_TAG.sub('"', previous.etag), previous.etag])
    headers = {"If-None-Match": ", ".join(tags), "If-Modified-Since": previous.last_modified}
    return {name: value for name, value in headers.items() if value}
