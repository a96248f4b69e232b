"""Stores in, published folder out. The close hook and `webdir build` both come here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from webdir.analysis.listing import list_site
from webdir.analysis.stages import AnalysedSite, study
from webdir.categories import RuleBase
from webdir.directory.curation import curate
from webdir.directory.curation.file_format import read_curation
from webdir.directory.curation.rules import Curation
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.ledger import Ledger
from webdir.directory.model import Directory, Folder
from webdir.directory.purpose import PurposeMethod
from webdir.directory.snippets import add_snippets
from webdir.directory.tagging import tag
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.exports import write_exports
from webdir.publish.folder_state import LEDGER, read_state, write_state
from webdir.publish.html import check_theme, write_site
from webdir.publish.output_folder import OutputFolder
from webdir.publish.report import check_report_path, write_report
from webdir.publish.report.changes import read_published
from webdir.publish.report.findings import Review
from webdir.store.selection import read_sites
from webdir.text.phrases import StopPhrases


class Build:
    def __init__(self, options: Options) -> None:
        """Reads and checks the user's files now, so that a crawl learns of a fault before it starts."""
        self._options = options
        self._stop = StopPhrases.load(options.stop_words)
        self._purpose = PurposeMethod(options, self._stop)
        self._rules = RuleBase.load(options.rules)
        self._output = OutputFolder(options.output)
        if not options.dry_run:
            self._output.recover()
        self._output.check()
        self._output.refuse_to_hold(options.store, "the store")
        check_report_path(options)
        check_theme(options)
        self._curation()
        self._ledger()

    def run(self, stores: Sequence[Path]) -> Directory:
        for store in stores:
            self._output.refuse_to_hold(store, "the store")
        if self._options.dry_run:
            return self._draft(stores, self._ledger())
        with self._output.locked():
            ledger = self._ledger()
            directory = self._draft(stores, ledger)
            with self._output.replacing() as folder:
                write_site(directory, folder, self._options)
                write_exports(directory, folder)
                write_state(folder / LEDGER, ledger.state())
        return directory

    def _draft(self, stores: Sequence[Path], ledger: Ledger) -> Directory:
        """Everything short of publishing. It brings the ledger up to date and writes the review report."""
        curation = self._curation()
        sites = []
        for stored in read_sites(stores, curation.accepted):
            stored.site = replace(stored.site, name=curation.site_name(stored.site))
            sites.append(study(stored, self._stop))
        if not any(site.graph.nodes for site in sites):
            raise WebdirError(f"{', '.join(map(str, stores))}: no site has a complete run")
        directory = Directory(self._options.method, [list_site(site) for site in sites], self._folders(sites))
        catalogue = RuleTargets(sites)
        ledger.is_curated = curation != Curation()
        ledger.identify(directory.folders)
        curated = curate(directory, curation, catalogue, ledger.aliases)
        directory.redirects = ledger.redirects(directory.folders, curated.merged)
        tag(directory, sites, self._rules)
        add_snippets(directory, sites)
        write_report(Review(directory, catalogue, curated, read_published(self._output.path)), self._options)
        return directory

    def _folders(self, sites: list[AnalysedSite]) -> list[Folder]:
        if self._options.method == "anchor":
            from webdir.directory.anchor import anchor_folders  # SciPy takes a second to import

            return anchor_folders(sites, self._options, self._stop)
        return self._purpose.folders(sites)

    def _curation(self) -> Curation:
        """Read anew each time: the editor may have excluded a page while the crawl went on."""
        return read_curation(self._options.curation) if self._options.curation else Curation()

    def _ledger(self) -> Ledger:
        ledger = read_state(self._output.path / LEDGER, Ledger.from_state)
        # A forgotten option would publish what the editor has hidden.
        if ledger.is_curated and not self._options.curation and not self._options.dry_run:
            raise WebdirError(
                f"{self._output.path} was published with a curation file: give it again with --curation or "
                "WEBDIR_CURATION, or give an empty file to drop its corrections"
            )
        return ledger
