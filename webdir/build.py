"""Stores in, published folder out. The close hook and `webdir build` both come here."""

from collections.abc import Sequence
from pathlib import Path

from webdir.categories import RuleBase
from webdir.crawls import read_sites
from webdir.directory.anchor import anchor_folders
from webdir.directory.listing import list_site
from webdir.directory.model import Directory, Folder, walk
from webdir.directory.purpose import PurposeMethod
from webdir.directory.study import SiteStudy, study
from webdir.directory.tagging import tag
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.exports import write_json
from webdir.publish.folder import OutputFolder
from webdir.text.phrases import StopPhrases


class Build:
    def __init__(self, options: Options) -> None:
        """Reads and checks the user's files now, so that a crawl learns of a fault before it starts."""
        self._options = options
        self._stop = StopPhrases.load(options.stop_words)
        self._purpose = PurposeMethod(options, self._stop)
        self._rules = RuleBase.load(options.rules)
        self._output = OutputFolder(options.output)
        self._output.recover()
        self._output.check()

    def run(self, stores: Sequence[Path]) -> Directory:
        sites = [study(crawl, self._stop) for crawl in read_sites(stores)]
        if not any(site.graph.nodes for site in sites):
            raise WebdirError(f"{', '.join(map(str, stores))}: no site has a complete run")
        directory = Directory(self._options.method, [list_site(site) for site in sites], self._folders(sites))
        for number, (folder, _) in enumerate(walk(directory.folders)):
            folder.id = folder.id or f"f{number}"
        tag(directory, sites, self._rules)
        with self._output.locked(), self._output.replacing() as draft:
            write_json(directory, draft)
        return directory

    def _folders(self, sites: list[SiteStudy]) -> list[Folder]:
        if self._options.method == "anchor":
            return anchor_folders(sites, self._options, self._stop)
        return self._purpose.folders(sites)
