"""Which run of each site a build reads."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from webdir.sites.site import Site
from webdir.store.database import Store
from webdir.store.records import StoredRun, StoredSite

MIN_SHARE_OF_PAGES = 0.5
"""A run with less than this share of the last one's pages more likely met a broken site than a smaller one."""


def read_sites(
    paths: Sequence[Path | str], accepted: Callable[[Site], Sequence[str]] = lambda site: ()
) -> Iterator[StoredSite]:
    """Each listed site with its newest good run in any of the stores, one site at a time, in the order of their ids.

    `accepted` gives the moments up to which the editor has accepted a site's runs, however few pages they found.
    """
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths]
        listings: dict[str, dict[Store, Site]] = {}
        for store in stores:
            for site in store.listed_sites():
                listings.setdefault(site.id, {})[store] = site
        for site_id, listed in sorted(listings.items()):
            runs = [(run, store) for store in stores for run in store.runs(site_id)]
            runs.sort(key=lambda pair: (pair[0].started, pair[0].id))
            # As the store with its newest run lists it, if that store still does.
            by_recency = [store for _, store in reversed(runs) if store in listed]
            site = listed[by_recency[0] if by_recency else next(iter(listed))]
            yield _read(site, runs, accepted(site))


def _read(site: Site, runs: list[tuple[StoredRun, Store]], accepted: Sequence[str]) -> StoredSite:
    """The runs come oldest first, so a site that stays broken is still measured against its last good one."""
    crawl = StoredSite(site)
    source, kept = None, 0
    for run, store in runs:
        crawl.latest = run
        if not run.is_good:
            continue
        pages = store.page_count(run)
        is_expected = crawl.run is None or _reach(run.site) != _reach(crawl.run.site)
        is_accepted = any(run.started[: len(moment)] <= moment for moment in accepted)
        if pages >= kept * MIN_SHARE_OF_PAGES or is_expected or is_accepted:
            crawl.run, source, kept = run, store, pages
        else:
            crawl.latest = replace(run, note=f"its last crawl found only {pages} of {kept} pages")
    if crawl.run and source:
        crawl.store = source.path
        crawl.fetches = source.fetches(crawl.run)
        crawl.pages = source.pages(crawl.fetches)
    return crawl


def is_held_back(crawl: StoredSite) -> bool:
    """Whether the site's newest run went well, but found too few pages to be published."""
    return bool(crawl.latest and crawl.latest.is_good and crawl.latest is not crawl.run)


def _reach(site: Site) -> Site:
    """The settings by which an editor makes a site smaller on purpose."""
    return replace(site, name="")
