"""Which runs a store no longer needs."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from webdir.store.database import Store
from webdir.store.records import StoredRun
from webdir.store.selection import read_sites


def needless_runs(store: Store, keep_days: int, published_on: Mapping[str, str]) -> list[StoredRun]:
    """`published_on` gives, by site id, the day on which the published pages were crawled."""
    history_begins = (datetime.now(UTC) - timedelta(days=keep_days)).isoformat()
    # While newer runs are held back for their size, a build goes on reading an older one, and measures them against it.
    selected = {crawl.site.id: crawl.run.started for crawl in read_sites([store.path]) if crawl.run}

    needless = []
    for site_id in store.site_ids():
        moments = [history_begins, selected.get(site_id), published_on.get(site_id)]
        needless += _before(store.runs(site_id), min(filter(None, moments)))
    return needless


def _before(runs: list[StoredRun], moment: str) -> list[StoredRun]:
    """The runs, newest first, that are older than the moment and than the last good run before it.

    That run stays, since the first changes of the history are measured from it. So does a site's newest run.
    """
    older = [run for run in runs if run.started < moment]
    baseline = next((run for run in older if run.is_good), None)
    return [run for run in older if run is not baseline and run is not runs[0]]
