"""Telling a maze of made-up links from a large section, by walking a short way into it.

A true section ends within a few clicks, or its pages begin to link to one another. In a maze every page has links
that no other page has.
"""

from collections.abc import Callable
from statistics import median_low

from webdir.crawl.checks import Check, Probe
from webdir.page import Page

WALK_LENGTH = 10
MAX_PROBES = 20
MIN_WIDTH = 2
"""A row of pages that each lead to one more may be a book."""
MIN_SHARE_NEW = 0.9


def maze_width(url: str, links_ahead: Callable[[Page], list[str]], is_new: Callable[[str], bool]) -> Check[int]:
    """How many new links a page of the maze that begins at `url` has. 0 if it is no maze.

    `links_ahead` gives a page's links to what the crawl has not fetched, and `is_new` those that it has not even met.
    """
    met = {url}
    ahead = [(url, 1)]
    widths: list[int] = []
    shared = 0
    for _ in range(MAX_PROBES):
        if not ahead:
            break
        url, clicks = ahead.pop()
        fetch, page = yield Probe(url)
        links = links_ahead(page) if page else []
        new = [link for link in links if link not in met and is_new(link)]
        shared += sum(not is_new(link) for link in links)
        met.update(new)
        if new:
            widths.append(len(new))
            if clicks == WALK_LENGTH:
                is_maze = median_low(widths) >= MIN_WIDTH and sum(widths) >= (sum(widths) + shared) * MIN_SHARE_NEW
                return median_low(widths) if is_maze else 0
        elif fetch.is_unchecked:  # the site has had enough
            break
        ahead += [(link, clicks + 1) for link in new]
    return 0
