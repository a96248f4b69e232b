"""Storing what another spider fetches as runs of sites, so that a directory can be built from them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from webdir import urls
from webdir.crawl.history import resumes
from webdir.crawl.responses import Answer
from webdir.crawl.tally import Tally, Verdict
from webdir.extract.document import EXTRACTOR_VERSION
from webdir.sites.site import Site, SiteIndex, scope_of
from webdir.store.database import Store
from webdir.store.records import StoredRun, now


class RunRecorder:
    """A site's run begins with its first answer. All runs end together, since that spider may come back to any site."""

    def __init__(self, store: Path, listed: list[Site], *, takes_any_host: bool) -> None:
        """With `takes_any_host`, a host that is not listed becomes a site when the spider fetches a page of it."""
        self._listed, self._takes_any_host = listed, takes_any_host
        self._index = SiteIndex(listed)
        self._store = Store(store, create=True)
        self._runs: dict[str, StoredRun] = {}
        self._tallies: dict[str, Tally] = {}

    def resume(self) -> None:
        """Take up the unfinished runs: a spider that resumes from its JOBDIR does not fetch their pages again."""
        for site in self._store.listed_sites():
            runs = self._store.runs(site.id)
            if runs and resumes(runs[0], site):
                self._index.add(site)
                self._runs[site.id], self._tallies[site.id] = runs[0], Tally()
                for fetch in self._store.fetches(runs[0]):
                    self._tallies[site.id].add(*Answer(fetch, *self._store.pages([fetch])))

    def site_of(self, url: str) -> Site | None:
        """The site for which an answer from this URL is to be recorded."""
        if self._takes_any_host and not self._index.site_of(url):
            host = urls.location(url).partition("/")[0]
            self._index.add(Site(start=(url,), scope=(f"{host}/",)))
        site = self._index.site_of(url)
        return site if site and (url in site.start or site.admits(url)) else None

    def owns(self, site: Site, url: str) -> bool:
        return self._index.site_of(url) is site

    def record(self, site: Site, answer: Answer) -> None:
        self._begin(site)
        self._tallies[site.id].add(*answer)
        self._store.add(self._runs[site.id], *answer)

    def _begin(self, site: Site) -> None:
        if site.id not in self._runs:
            self._store.list_sites([site], keep_others=True)
            self._runs[site.id], self._tallies[site.id] = self._store.start_run(site, EXTRACTOR_VERSION), Tally()

    def finish(self, limit: str = "") -> list[StoredRun]:
        """End the runs, and return those of the sites to publish. `limit` names the one that stopped the spider."""
        for site in self._listed:
            self._begin(site)
        listed = {site.id for site in self._listed}
        # A host that the spider only touched, for a feed or an API, is no site.
        runs = [run for site_id, run in self._runs.items() if site_id in listed or self._tallies[site_id].pages]
        for run in runs:
            run.outcome, run.note = _verdict(self._tallies[run.site.id], limit)
            run.finished = now()
        self._store.list_sites(run.site for run in runs)
        self._store.save_runs(replace(run, closed=True) for run in self._runs.values())
        return runs

    def close(self) -> None:
        self._store.close()


def _verdict(tally: Tally, limit: str) -> Verdict:
    if failure := tally.failure(Verdict("down", "the spider fetched no page of it")):
        return failure
    if limit:
        return Verdict("limit", "; ".join([f"the spider's limit was reached ({limit})", *tally.remarks()]))
    return Verdict("partial" if tally.has_gaps else "complete", "; ".join(tally.remarks()))


def sites_of(start_urls: Iterable[str]) -> list[Site]:
    """A site for each folder among a spider's start URLs."""
    starts: dict[str, list[str]] = {}
    for url in start_urls:
        starts.setdefault(scope_of(url), []).append(url)
    return [Site(start=tuple(start), scope=(scope,)) for scope, start in starts.items()]
