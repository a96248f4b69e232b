"""Stores written straight from HTML."""

from dataclasses import replace

from webdir import urls
from webdir.extract.document import EXTRACTOR_VERSION, extract_page
from webdir.sites.lists import read_site_list
from webdir.store.database import Store
from webdir.store.records import Fault, Fetch, now


def write_store(path, sites, *, started=None, outcomes=None, names=None):
    """Add a run of each site to the store at `path`, as if it had been crawled, and make these its listed sites.

    `sites` maps a start URL to that site's pages. Those map a URL, which may be relative to the start URL, to HTML,
    to an HTTP status, to a Fault, or to a pair of a status and where it redirects:

        write_store(path, {"http://a.test/": {"": html("A", "faq"), "faq": 404, "old": (301, "/")}})

    `started` is the runs' time in ISO 8601. `outcomes` and `names` go by start URL; an outcome is a pair such as
    ("down", "HTTP 503"), or (None, "") for a run that was interrupted.
    """
    listed = {start: replace(read_site_list(start)[0], name=(names or {}).get(start, "")) for start in sites}
    with Store(path, create=True) as store:
        store.list_sites(listed.values())
        for start, site in listed.items():
            run = store.start_run(site, EXTRACTOR_VERSION, started)
            for address, answer in sites[start].items():
                store.add(run, *_observed(site, urls.resolve(start, address), answer, run.started))
            run.outcome, run.note = (outcomes or {}).get(start, ("complete", ""))
            run.finished, run.closed = run.outcome and (started or now()), bool(run.outcome)
            store.save_runs([run])
    return path


def _observed(site, url, answer, time):
    if isinstance(answer, str):
        return Fetch(url, 200, time), extract_page(answer, url, site=site.id, is_inside=site.covers)
    if isinstance(answer, Fault):
        return Fetch(url, 0, time, error=answer.worded()), None
    status, location = answer if isinstance(answer, tuple) else (answer, "")
    return Fetch(url, status, time, location and urls.resolve(url, location)), None
