"""The pages that a site's sitemaps list."""

import zlib
from collections.abc import Callable, Iterable
from gzip import GzipFile
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from webdir import urls
from webdir.crawl.checks import Check, Probe
from webdir.sites.site import Site
from webdir.store.records import Fault

MAX_REQUESTS = 30
MAX_BYTES = 50 * 1024 * 1024
"""What the sitemap protocol allows a file when it is unpacked."""

_GZIP_MARK = b"\x1f\x8b"


class SitemapFinding(NamedTuple):
    pages: list[str]
    unread: int
    """How many of the site's own sitemaps did not answer, were damaged or were past a limit."""


def read_sitemaps(
    site: Site, start_url: str, named: Iterable[str], wants: Callable[[str], bool], max_pages: int
) -> Check[SitemapFinding]:
    """`named` are the sitemaps that robots.txt names. Reading stops once `max_pages` are found that `wants` takes."""
    host = urls.location(start_url).partition("/")[0] + "/"

    def may_ask(url: str) -> bool:
        return site.covers(url) or urls.location(url).startswith(host)

    declared = dict.fromkeys(filter(may_ask, _resolved(start_url, named)))
    waiting = list(declared)
    if not any(map(site.covers, waiting)):
        waiting += _usual_places(site, start_url, host)
    asked: set[str] = set()
    pages: dict[str, None] = {}
    unread = 0
    while waiting and len(asked) < MAX_REQUESTS and len(pages) < max_pages:
        # A host that many sites share may have hundreds of sitemaps, so those in the site's own folders come first.
        url = next(filter(site.covers, waiting), waiting[0])
        waiting.remove(url)
        asked.add(url)
        fetch, _ = yield (probe := Probe(url, wants_body=True))
        is_index, entries = _parse(probe.body) if fetch.status == 200 else (False, None)
        if fetch.location:
            is_index, entries = True, [fetch.location]
        if entries is None:
            is_gone = fetch.status in (404, 410) or (fetch.status == 200 and not probe.body.startswith(_GZIP_MARK))
            unread += url in declared and site.covers(url) and not is_gone and fetch.fault is not Fault.ROBOTS
        elif is_index:
            for other in filter(may_ask, _resolved(url, entries)):
                if other not in declared and other not in asked and len(waiting) < MAX_REQUESTS * 100:
                    declared[other] = None
                    waiting.append(other)
        else:
            for page in filter(wants, _resolved(url, entries)):
                pages[page] = None
                if len(pages) >= max_pages:
                    break
    if len(pages) < max_pages:
        unread += sum(map(site.covers, waiting))
    return SitemapFinding(list(pages), unread)


def _usual_places(site: Site, start_url: str, host: str) -> list[str]:
    """`sitemap.xml` in the outermost folder of the site that holds its start page."""
    place = f"{urls.location(start_url)}/"
    folder = min((prefix for prefix in site.scope if place.startswith(prefix)), key=len, default=host)
    return list(_resolved(start_url, [f"/{folder.removeprefix(host)}sitemap.xml"]))


def _resolved(base: str, addresses: Iterable[str]) -> Iterable[str]:
    for address in addresses:
        if url := urls.resolve(base, address.strip()):
            yield urls.without_fragment(url)


def _parse(body: bytes) -> tuple[bool, list[str] | None]:
    """Whether the file is an index of sitemaps, and its URLs. None for what is no sitemap."""
    if body.startswith(_GZIP_MARK):
        try:
            body = GzipFile(fileobj=BytesIO(body)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            return False, None
        if len(body) > MAX_BYTES:
            return False, None
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):  # the protocol's plain form, with a URL on each line
        return False, body.decode(errors="replace").splitlines()
    try:
        return _parse_xml(body)
    except (etree.XMLSyntaxError, StopIteration):
        return False, None


def _parse_xml(body: bytes) -> tuple[bool, list[str] | None]:
    events = etree.iterparse(BytesIO(body), ("start", "end"), recover=True, resolve_entities=False)
    _, root = next(events)
    if _name(root) not in ("urlset", "sitemapindex"):
        return False, None
    addresses = []
    for event, element in events:
        if event == "end" and _name(element) in ("url", "sitemap"):
            addresses += [child.text for child in element if _name(child) == "loc" and child.text]
            element.clear()  # a file may have 50,000 of them
    return _name(root) == "sitemapindex", addresses


def _name(element: etree._Element) -> str:
    """Without its namespace, which sites get wrong. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
