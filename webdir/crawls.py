"""Which run of each site a build reads."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from webdir.runs import SiteCrawl
from webdir.store import Store


def read_sites(paths: Sequence[Path | str]) -> Iterator[SiteCrawl]:
    """Each listed site with its newest good run in any of the stores, one site at a time, in the order of their ids."""
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths]
        listed = {site.id: site for store in stores for site in store.listed_sites()}
        for site_id, site in sorted(listed.items()):
            runs = [(run, store) for store in stores for run in store.runs(site_id)]
            runs.sort(key=lambda pair: pair[0].started, reverse=True)
            crawl = SiteCrawl(site, latest=runs[0][0] if runs else None)
            if good := next((pair for pair in runs if pair[0].is_good), None):
                crawl.run, store = good
                crawl.fetches = store.fetches(crawl.run)
                crawl.pages = store.pages(crawl.fetches)
            yield crawl
