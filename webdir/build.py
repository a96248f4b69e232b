"""Stores in, published folder out. The close hook and `webdir build` both come here."""

from collections.abc import Sequence
from pathlib import Path

from webdir.crawls import read_sites
from webdir.directory.anchor import anchor_folders
from webdir.directory.listing import list_site
from webdir.directory.model import Directory, Folder, walk
from webdir.directory.purpose import PurposeMethod
from webdir.directory.study import SiteStudy, study
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.exports import write_json
from webdir.text.phrases import StopPhrases


class Build:
    def __init__(self, options: Options) -> None:
        """Reads and checks the user's files now, so that a crawl learns of a fault before it starts."""
        self._options = options
        self._stop = StopPhrases.load(options.stop_words)
        self._purpose = PurposeMethod(options, self._stop)

    def run(self, stores: Sequence[Path]) -> Directory:
        sites = [study(crawl, self._stop) for crawl in read_sites(stores)]
        if not any(site.graph.nodes for site in sites):
            raise WebdirError(f"{', '.join(map(str, stores))}: no site has a complete run")
        directory = Directory(self._options.method, [list_site(site) for site in sites], self._folders(sites))
        for number, (folder, _) in enumerate(walk(directory.folders)):
            folder.id = folder.id or f"f{number}"
        self._options.output.mkdir(parents=True, exist_ok=True)
        write_json(directory, self._options.output)
        return directory

    def _folders(self, sites: list[SiteStudy]) -> list[Folder]:
        if self._options.method == "anchor":
            return anchor_folders(sites, self._options, self._stop)
        return self._purpose.folders(sites)
