"""The links of a saved page as hits."""

import re
from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

from webdir.extract.document import extract_page
from webdir.urltools.hits.hit import Hit, Warn

_NOWHERE = "http://saved-page.invalid/"
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")  # Left by Chrome and Edge.


def link_hits(data: bytes, page_url: str, warn: Warn) -> Iterator[Hit]:
    """Each link that leaves the page. Relative ones need its address: given, or else as the page states it."""
    _, html = html_to_unicode(None, data)
    saved_from = _SAVED_FROM.search(html)
    page = extract_page(html, page_url or (saved_from[1] if saved_from else _NOWHERE))
    if page.url == _NOWHERE and page.canonical and not page.canonical.startswith(_NOWHERE):
        page = extract_page(html, page.canonical)
    outgoing = [link for link in page.links if link.kind != "section"]
    lost = sum(link.url.startswith(_NOWHERE) for link in outgoing)
    if lost:
        warn(f"{lost} of its links are relative, and need the page's address: give it with --base-url")
    return (Hit(link.url, link.text, link=link) for link in outgoing if not link.url.startswith(_NOWHERE))
