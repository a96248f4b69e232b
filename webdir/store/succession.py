"""The runs of a site that make up its history. The list of changes is made from them, and pruning keeps them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from webdir.store.database import Store
from webdir.store.records import StoredRun
from webdir.store.selection import MIN_SHARE_OF_PAGES

HISTORY_DAYS = 365


def days_before(moment: str, days: int) -> str:
    return (datetime.fromisoformat(moment) - timedelta(days=days)).isoformat(timespec="milliseconds")


def history(good: Sequence[tuple[StoredRun, Store]], since: str) -> list[tuple[StoredRun, Store]]:
    """Of a site's good runs, oldest first: those from a moment on, and the one before that they are measured from.

    A run that found far fewer pages than the one before it and than a later one met a broken site, and is left out.
    """
    if len(good) < 3:
        kept = list(good)
    else:
        sizes = [store.page_count(run) for run, store in good]
        kept, standard = [], 0
        for number, size in enumerate(sizes):
            recovered = max(sizes[number + 1 :], default=0)
            if size >= min(standard, recovered) * MIN_SHARE_OF_PAGES:
                kept.append(good[number])
                standard = size
    earlier = sum(run.started < since for run, _ in kept)
    return kept[max(earlier - 1, 0) :]
