"""Asking for pages to which nothing links any more: has one moved, and does one that the editor filed still exist?"""

from collections.abc import Callable, Sequence

from webdir import urls
from webdir.crawl.checks import Check, Probe
from webdir.crawl.responses import Answer
from webdir.store.records import Fetch

MAX_HOPS = 5
MAX_PAGES_ASKED = 500


def follow(url: str, may_ask: Callable[[str], bool]) -> Check[list[Answer]]:
    """The answers from the URL on, through its redirects, for as long as they lead where `may_ask` allows."""
    hops = [(yield Probe(url))]
    while (target := hops[-1].fetch.location) and len(hops) < MAX_HOPS and may_ask(target):
        hops.append((yield Probe(target)))
    return hops


def find_moves(old_urls: Sequence[str], new_keys: set[str], may_ask: Callable[[str], bool]) -> Check[list[Fetch]]:
    """The redirects by which pages of the last crawl lead to pages that are new in this one.

    With them the editor's rules follow a page to its new address. A redirect to an old page is a deletion.
    """
    moves: list[Fetch] = []
    if not new_keys:
        return moves
    for url in old_urls[:MAX_PAGES_ASKED]:
        hops = yield from follow(url, may_ask)
        last = hops[-1].fetch
        if last.is_unchecked:  # the site has had enough
            break
        if last.location and urls.page_key(last.location) in new_keys:
            moves += [hop.fetch for hop in hops]
    return moves
