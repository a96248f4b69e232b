"""The summaries of many sites: from the cache where it has them, and otherwise made on all cores."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from webdir.analysis.site_cache import CacheEntry
from webdir.analysis.summary import AnalysisSettings, SiteSummary, summarise
from webdir.helpers.packing import from_bytes, to_bytes
from webdir.helpers.parallel import in_parallel, processes_for
from webdir.options import Options
from webdir.store.database import Store
from webdir.store.records import StoredSite
from webdir.store.selection import ChosenRun, choose_runs, with_pages

PAGES_PER_PROCESS = 5000
"""Starting a process takes about as long as analysing this many."""


class _Task(NamedTuple):
    crawl: StoredSite
    """Without its pages, which the process that takes the task reads."""
    store: Path
    pages: int
    entry: CacheEntry

    @classmethod
    def of(cls, chosen: ChosenRun, store: Path, settings: AnalysisSettings, options: Options) -> "_Task":
        crawl = chosen.crawl
        # A run is closed after its first build, which changes nothing that it observed.
        runs = [replace(run, closed=False) for run in (crawl.run, crawl.latest) if run]
        depends_on = settings.identity, crawl.site, runs, chosen.digest()
        entry = CacheEntry(options.cache_for(store), "summaries", (crawl.site.id, settings.method), depends_on)
        return cls(crawl, store, chosen.pages, entry)


def summaries(runs: Iterable[ChosenRun], settings: AnalysisSettings, options: Options) -> list[SiteSummary]:
    """In the order of the sites' ids."""
    found, tasks = [], []
    for chosen in runs:
        crawl = chosen.crawl
        if crawl.store is None:
            found.append(summarise(crawl, settings))  # it has no pages
            continue
        task = _Task.of(chosen, crawl.store, settings, options)
        summary = task.entry.read(SiteSummary)
        if summary and not summary.has_expired():
            found.append(replace(summary, store=task.store))
        else:
            tasks.append(task)
    for data, task in zip(_made(tasks, settings, options), tasks, strict=True):
        found.append(replace(from_bytes(data), store=task.store))
    return sorted(found, key=lambda site: site.id)


def fill_cache(options: Options, site_ids: Container[str]) -> None:
    """Summarise these sites of the options' store, and keep nothing in memory."""
    settings = AnalysisSettings.of(options)
    tasks = []
    for chosen in choose_runs([options.store]):
        if chosen.crawl.store and chosen.crawl.site.id in site_ids:
            tasks.append(_Task.of(chosen, chosen.crawl.store, settings, options))
    for _ in _made(tasks, settings, options):
        pass


def _made(tasks: list[_Task], settings: AnalysisSettings, options: Options) -> Iterator[bytes]:
    processes = processes_for(sum(task.pages for task in tasks), PAGES_PER_PROCESS, options.processes)
    return in_parallel(partial(_make, settings), tasks, processes)


def _make(settings: AnalysisSettings, task: _Task) -> bytes:
    """Even on one core a summary goes through its bytes, so that the cache cannot change a result."""
    with Store(task.store) as store:
        summary = summarise(with_pages(task.crawl, store), settings)
    data = to_bytes(replace(summary, store=None, cache_key=task.entry.key))
    task.entry.write(data)
    return data
