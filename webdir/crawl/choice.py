"""Choosing some of the listed sites to crawl."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from webdir import urls
from webdir.errors import WebdirError
from webdir.sites.site import Site, SiteIndex
from webdir.store.database import Store
from webdir.store.records import StoredRun


class SiteFinder:
    def __init__(self, sites: list[Site]) -> None:
        self._sites, self._index = sites, SiteIndex(sites)

    def at(self, address: str) -> Site | None:
        """The site with that URL, which may lack its scheme as an id does."""
        address = address if "://" in address else f"http://{address}"
        return self._index.site_of(url) if (url := urls.resolve(address, address)) else None

    def only(self, names: Iterable[str]) -> list[Site]:
        """The sites that the names mean; all where there is no name."""
        chosen: list[Site] = []
        for name in names:
            named = [site for site in self._sites if site.name.casefold() == name.casefold()]
            if not (found := named or list(filter(None, [self.at(name)]))):
                known = [label for site in self._sites for label in (site.id, site.name) if label]
                close = difflib.get_close_matches(name, known, n=1)
                hint = f"did you mean {close[0]!r}?" if close else "give its name or URL"
                raise WebdirError(f"only: {name!r} is none of the listed sites ({hint})")
            chosen += found
        return list(dict.fromkeys(chosen)) or self._sites


def complete_in(stores: Iterable[Path]) -> set[str]:
    """The ids of the sites whose newest run in any of the stores went on to its end."""
    runs: list[StoredRun] = []
    for path in stores:
        with Store(path) as store:
            runs += [run for site in store.listed_sites() for run in store.runs(site.id)[:1]]
    newest = {run.site.id: run for run in sorted(runs, key=lambda run: run.started)}
    return {site_id for site_id, run in newest.items() if run.is_good}
