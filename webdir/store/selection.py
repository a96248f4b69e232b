"""Which run of each site a build reads."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from webdir.sites.site import Site
from webdir.store.database import Store
from webdir.store.records import StoredRun, StoredSite

MIN_SHARE_OF_PAGES = 0.5
"""A run with less than this share of the published pages more likely met a broken site than a smaller one."""


class Published(NamedTuple):
    """What the published directory says of a site."""

    crawled: str
    """A day, as YYYY-MM-DD."""
    pages: int


class _GoodRun(NamedTuple):
    run: StoredRun
    store: Store
    pages: int


class ChosenRun(NamedTuple):
    crawl: StoredSite
    """Without its fetches and pages."""
    store: Store | None = None
    """The one that holds its run. It stays open until the last site has been chosen."""
    pages: int = 0

    def digest(self) -> bytes:
        return self.store.run_digest(self.crawl.run) if self.store and self.crawl.run else b""


def read_sites(paths: Sequence[Path | str], published: Mapping[str, Published] | None = None) -> Iterator[StoredSite]:
    """The sites of `choose_runs` with their pages, one at a time."""
    for crawl, store, _ in choose_runs(paths, published=published):
        yield with_pages(crawl, store) if store else crawl


def with_pages(crawl: StoredSite, store: Store) -> StoredSite:
    fetches = store.fetches(crawl.run) if crawl.run else []
    return replace(crawl, fetches=fetches, pages=store.pages(fetches))


def choose_runs(
    paths: Sequence[Path | str],
    accepted: Callable[[Site], Sequence[str]] = lambda site: (),
    published: Mapping[str, Published] | None = None,
) -> Iterator[ChosenRun]:
    """Each listed site with its newest good run in any of the stores, in the order of their ids.

    `accepted` gives the moments up to which the editor has accepted a site's runs, however few pages they found.
    `published` goes by site id. A run is measured against the published one or, without that, against the one before.
    """
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths]
        listings: dict[str, dict[Store, Site]] = {}
        for store in stores:
            for site in store.listed_sites():
                listings.setdefault(site.id, {})[store] = site
        for site_id, listed in sorted(listings.items()):
            runs = runs_in(stores, site_id)
            # As the store with its newest run lists it, if that store still does.
            by_recency = [store for _, store in reversed(runs) if store in listed]
            site = listed[by_recency[0] if by_recency else next(iter(listed))]
            yield _choose(site, runs, accepted(site), (published or {}).get(site_id))


def runs_in(stores: Sequence[Store], site_id: str) -> list[tuple[StoredRun, Store]]:
    """The site's runs, oldest first. A mark that it was queued counts only until some worker has crawled it."""
    runs = [(run, store) for store in stores for run in store.runs(site_id)]
    last_end = max((run.finished or run.started for run, _ in runs if run.outcome != "queued"), default="")
    runs = [(run, store) for run, store in runs if run.outcome != "queued" or run.started > last_end]
    return sorted(runs, key=lambda pair: (pair[0].started, pair[0].id))


def _choose(
    site: Site, runs: list[tuple[StoredRun, Store]], accepted: Sequence[str], published: Published | None
) -> ChosenRun:
    crawl = StoredSite(site, latest=runs[-1][0] if runs else None)
    good = [_GoodRun(run, store, store.page_count(run)) for run, store in runs if run.is_good]
    if not good:
        return ChosenRun(crawl)

    published_run = _published_run(good, published) if published else None
    chosen = standard = published_run or good[0]
    for before, candidate in pairwise(good[good.index(standard) :]):
        is_accepted = any(candidate.run.started[: len(moment)] <= moment for moment in accepted)
        if is_accepted or _was_narrowed(candidate, standard):
            chosen = standard = candidate
        elif _is_large_enough(candidate, standard, follows_chosen=before is chosen and before.store is candidate.store):
            chosen = candidate
            standard = standard if published_run else candidate
        else:
            chosen = standard

    newest = good[-1]
    if chosen is not newest and crawl.latest is newest.run:
        found = f"its last crawl found only {newest.pages} of {chosen.pages} pages"
        crawl.latest = replace(newest.run, note=f"{found} ({newest.run.note})" if newest.run.note else found)
    crawl.run, crawl.store = chosen.run, chosen.store.path
    return ChosenRun(crawl, chosen.store, chosen.pages)


def _published_run(good: list[_GoodRun], published: Published) -> _GoodRun | None:
    """The output names no run, so that equal crawls give equal bytes. Its day and its count of pages identify one."""
    # The build joins some pages and lists no noindex ones, so a run may have more pages than were published.
    fitting = [run for run in good if run.run.started[:10] >= published.crawled and run.pages >= published.pages]
    return min(reversed(fitting), key=lambda run: (run.run.started[:10], run.pages), default=None)


def _is_large_enough(candidate: _GoodRun, standard: _GoodRun, *, follows_chosen: bool) -> bool:
    # A run fills its gaps from the run before it in its own store. If that is not the one in use, they may be open.
    if candidate.run.outcome == "partial" and not follows_chosen:
        return candidate.pages >= standard.pages
    expected = min(standard.pages, candidate.run.site.max_pages or standard.pages)
    return candidate.pages >= expected * MIN_SHARE_OF_PAGES


def _was_narrowed(candidate: _GoodRun, standard: _GoodRun) -> bool:
    """Whether the editor has since changed the site's entry in a way that explains its size."""
    new, old = candidate.run.site, standard.run.site
    if new.max_depth is not None and (old.max_depth is None or new.max_depth < old.max_depth):
        return True
    changes = (
        set(old.start) - set(new.start),
        set(old.scope) - set(new.scope),
        new.include and new.include != old.include,
        set(new.exclude) - set(old.exclude),
        set(new.ignore) - set(old.ignore),
        old.render and not new.render,
        new.language != old.language,
    )
    return any(changes) and candidate.pages > 1  # a lone page is what a holding page gives


def is_held_back(crawl: StoredSite) -> bool:
    """Whether the site's newest run went well, but found too few pages to be published."""
    return bool(crawl.latest and crawl.latest.is_good and crawl.latest is not crawl.run)
