"""Which runs a store no longer needs."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from webdir.store.database import Store
from webdir.store.records import StoredRun
from webdir.store.selection import Published, read_sites


def needless_runs(store: Store, keep_days: int, published: Mapping[str, Published]) -> list[StoredRun]:
    history_begins = (datetime.now(UTC) - timedelta(days=keep_days)).isoformat()
    # While newer runs are held back for their size, a build goes on reading an older one, and measures them against it.
    selected = {}
    for crawl in read_sites([store.path], published=published):
        if crawl.run:
            selected[crawl.site.id] = crawl.run.started

    needless = []
    for site_id in store.site_ids():
        moments = [history_begins, selected.get(site_id, history_begins)]
        if site_id in published:
            moments.append(published[site_id].crawled)
        needless += _before(store.runs(site_id), min(moments))
    return needless


def _before(runs: list[StoredRun], moment: str) -> list[StoredRun]:
    """The runs, newest first, that are older than the moment and than the last good run before it.

    That run stays, since the first changes of the history are measured from it. So does a site's newest run.
    """
    older = [run for run in runs if run.started < moment]
    baseline = next((run for run in older if run.is_good), None)
    return [run for run in older if run is not baseline and run is not runs[0]]
