"""The stage of a build that finds what has changed."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from webdir import urls
from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import AnswerTable
from webdir.changes.change import Update
from webdir.changes.site_history import SiteHistory
from webdir.changes.snapshot import Snapshot
from webdir.changes.watch_list import WatchList
from webdir.directory.model import Directory, walk
from webdir.store.database import Store
from webdir.store.records import StoredRun
from webdir.store.selection import runs_in
from webdir.store.succession import HISTORY_DAYS, days_before, history


def find_updates(
    paths: Sequence[Path],
    sites: Sequence[SiteSummary],
    directory: Directory,
    watch_list: WatchList,
    table: AnswerTable | None = None,
) -> list[Update]:
    """The newest day first, and within a day in the order of the folders."""
    summaries = {site.id: site for site in sites}
    updates = []
    answers = None
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths]
        for site in directory.sites:
            runs = _runs(stores, summaries[site.id])
            if len(runs) < 2:
                continue
            published = Snapshot(*runs[-1])
            if table:
                from webdir.changes.answer_history import AnswerHistory  # slow to import

                answers = answers or AnswerHistory(table, sites, directory, watch_list)
                answers.begin(site, summaries[site.id], published)
            found = SiteHistory(published, watch_list, answers).updates(runs[:-1])
            updates += _not_excluded_since(list(found), runs, watch_list)

    places = {folder.id: place for place, (folder, _) in enumerate(walk(directory.folders))}
    names = {site.id: site.name.casefold() for site in directory.sites}

    def place(update: Update) -> tuple[int, str, str]:
        return places[update.folders[0]] if update.folders else len(places), names[update.site], update.site

    updates.sort(key=lambda update: update.time, reverse=True)
    updates.sort(key=place)
    updates.sort(key=lambda update: update.date, reverse=True)
    return updates


def _not_excluded_since(
    updates: list[Update], runs: list[tuple[StoredRun, Store]], watch_list: WatchList
) -> list[Update]:
    """A page may have gone, come back and moved before the editor excluded it, under its newest address."""
    if not updates or not watch_list.has_exclusions:
        return updates
    moves: dict[str, str] = {}
    for run, store in runs:
        moves |= {urls.page_key(fetch.url): fetch.location for fetch in store.fetches(run) if fetch.location}
    kept = []
    for update in updates:
        later: list[str] = []
        url = moves.get(urls.page_key(update.url))
        while url and url not in later:
            later.append(url)
            url = moves.get(urls.page_key(url))
        if not any(watch_list.is_excluded(address, update.site) for address in later):
            kept.append(update)
    return kept


def _runs(stores: Sequence[Store], site: SiteSummary) -> list[tuple[StoredRun, Store]]:
    """The site's history, up to the run that is published. What came later was down or is held back."""
    good = []
    for run, store in runs_in(stores, site.id):
        if run.is_good:
            good.append((run, store))
        if (store.path, run.id) == (site.store, site.run_id):
            return history(good, days_before(run.started, HISTORY_DAYS))
    return []
