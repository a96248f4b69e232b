"""Which runs a store no longer needs."""

from collections.abc import Mapping

from webdir.store.database import Store
from webdir.store.records import StoredRun, now
from webdir.store.selection import Published, choose_runs
from webdir.store.succession import days_before, history


def needless_runs(store: Store, keep_days: int, published: Mapping[str, Published]) -> list[StoredRun]:
    # While newer runs are held back for their size, a build goes on reading an older one, and measures them against it.
    selected = {}
    for crawl, _, _ in choose_runs([store.path], published=published):
        if crawl.run:
            selected[crawl.site.id] = crawl.run.started

    needless = []
    for site_id in store.site_ids():
        runs = store.runs(site_id)
        # As in the list of changes, the days are counted back from the site's run and not from today.
        moments = [days_before(selected.get(site_id) or now(), keep_days)]
        if site_id in published:
            moments.append(published[site_id].crawled)
        needless += _before(store, runs, min(moments))
    return needless


def _before(store: Store, runs: list[StoredRun], moment: str) -> list[StoredRun]:
    """The runs, newest first, that the history from that moment on does not need. A site's newest run always stays."""
    good = [(run, store) for run in reversed(runs) if run.is_good]
    needed = {run.id for run, _ in history(good, moment)}
    return [run for run in runs[1:] if run.started < moment and run.id not in needed]
