"""One run of `webdir advise`: agree the folders, then file each site that is new or has changed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic

from webdir.advice.conversation import (
    MAX_REPLIES,
    AwaitingReplyError,
    BadReplyError,
    Context,
    Model,
    NoReplyError,
    ask,
    estimated_tokens,
)
from webdir.advice.lasting_ids import with_lasting_ids
from webdir.advice.page_lines import TEXT_LENGTH, PageLine, SiteLines, site_lines
from webdir.advice.site_request import joined_placements, site_requests
from webdir.advice.tree_request import TreeRequest
from webdir.analysis.page_reader import PageReader
from webdir.build import draft_folders, read_inputs, summarise_sites
from webdir.directory.advised.advice_file import Advice, AdvisedSite, advice_text, read_advice
from webdir.directory.advised.site_index import SiteIndex
from webdir.directory.curation import curate
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.folder_ids import digest
from webdir.errors import WebdirError
from webdir.helpers.messages import counted
from webdir.helpers.user_files import MAX_FILE_BYTES
from webdir.options import Options

MAX_SILENCES = 3
"""After so many requests in a row without an answer, the server is taken to be down."""
SAVE_EVERY = 5
"""Seconds."""
FOLDER_LIST_TOKENS = 1500
"""What the list of folders adds to a site's prompt, for an estimate that is made before there is one."""


class Consultation:
    def __init__(
        self, stores: Sequence[Path], options: Options, path: Path, context: Context, say: Callable[[str], None]
    ) -> None:
        """It reads the stores and the advice so far, and sends nothing yet."""
        self._path, self._context, self._say = path, context, say
        self.advice = read_advice(path) if path.exists() else Advice()
        self.failures: list[str] = []
        self._silences = 0
        self._saved_at = monotonic()

        # Only the purpose method finds a site's sections. A dry run would let a forgotten curation file pass.
        inputs = read_inputs(replace(options, advice=None, method="purpose", dry_run=False))
        sites = summarise_sites(stores, inputs)
        self._draft, ledger = inputs.ledger.identified(draft_folders(sites, inputs))
        curated = curate(self._draft, inputs.curation, RuleTargets(sites), ledger)
        self._indexes = {site.id: SiteIndex(site) for site in sites}
        with PageReader() as reader:
            lines = [site_lines(site, reader, curated.page_plans.is_excluded) for site in sites if site.pages]
        self._sites = [site for site in lines if site.pages]
        if not self._sites:
            raise WebdirError("no site has a page beside its home page that may be sent to a model")
        self._tree_request = None if self.advice.folders else TreeRequest(self._sites, context, options.language)

    def plan(self) -> str:
        """What `run` would send, in words. Empty where there is nothing to ask."""
        prompts = [self._tree_request.prompt] if self._tree_request else []
        due = self._due()
        for site, pages in due:
            prompts += [request.prompt for request in site_requests(site, pages, self.advice.folders, self._context)]
        if not prompts:
            return ""
        tokens = sum(estimated_tokens(prompt.text) for prompt in prompts)
        if self._tree_request:
            tokens += len(due) * min(FOLDER_LIST_TOKENS, self._context.for_reply)
        return (
            f"- the menu path, names, address and first {TEXT_LENGTH} characters of "
            f"{counted(sum(len(pages) for _, pages in due), 'page')} of {counted(len(due), 'site')}: "
            f"{counted(len(prompts), 'request')}, about {round(tokens, -2):,} tokens"
        )

    def run(self, model: Model) -> None:
        """Whatever stops it, the advice file has every reply that was accepted, and the next run goes on from there."""
        self.advice.waiting = {site.id for site, _ in self._due()} - self.advice.sites.keys()
        self._save()  # before anything is paid for that could not be kept
        try:
            if self._tree_request:
                with self._attempt("the folders could not be agreed, so the draft stays as it is"):
                    self._agree_tree(self._tree_request, model)
            for site, pages in self._due() if self.advice.folders else ():
                kept = "earlier advice" if site.id in self.advice.sites else "draft"
                with self._attempt(f"{site.id} keeps its {kept}"):
                    self._file_site(site, pages, model)
        finally:
            self._save()

    def _agree_tree(self, request: TreeRequest, model: Model) -> None:
        proposed = ask(model, request.prompt, request.read, self._say)
        self.advice.folders = with_lasting_ids(proposed, self._draft, {site.id for site in request.sample})
        self._say(f"Agreed {counted(len(proposed), 'folder')} on {counted(len(request.sample), 'site')}.")
        self._save()

    def _file_site(self, site: SiteLines, pages: list[PageLine], model: Model) -> None:
        requests = site_requests(site, pages, self.advice.folders, self._context)
        parts = []
        for request in requests:
            with suppress(AwaitingReplyError):  # so that all of a site's prompts are written in one run
                parts.append(ask(model, request.prompt, request.read, self._say))
        if len(parts) < len(requests):
            return
        placements = joined_placements(parts, self.advice.folders)
        seen = {line.mark: line.names_digest for line in site.pages}
        self.advice.sites[site.id] = AdvisedSite(placements, model.name, self._tree_digest(), seen)
        self.advice.waiting.discard(site.id)
        filed = len({url for urls in placements.values() for url in urls})
        result = f"{counted(filed, 'page')} filed" if filed else "the model filed nothing, so it keeps its draft"
        self._say(f"{site.id}: {result}")

    def _due(self) -> list[tuple[SiteLines, list[PageLine]]]:
        """The sites to ask about, each with its pages that are new or renamed and those that they may displace."""
        due = []
        tree = self._tree_digest()
        for site in self._sites:
            earlier = self.advice.sites.get(site.id)
            if not earlier or earlier.tree != tree:
                due.append((site, site.pages))
                continue
            index = self._indexes[site.id]
            changed = {line.mark for line in site.pages if earlier.seen.get(line.mark) != line.names_digest}
            filed = [url for urls in earlier.pages.values() for url in urls]
            if not all(map(index.entry, filed)):
                due.append((site, site.pages))  # a page that was passed over may take the place of one that is gone
            elif changed:
                shown = changed.union(map(index.mark, filed))
                due.append((site, [line for line in site.pages if line.mark in shown]))
        return due

    def _tree_digest(self) -> str:
        return digest(" ".join(sorted(folder.id for folder in self.advice.folders)))

    @contextmanager
    def _attempt(self, consequence: str) -> Iterator[None]:
        """A failure is said at once, and the run goes on unless the server seems to be down."""
        try:
            with suppress(AwaitingReplyError):
                yield
            self._silences = 0
        except BadReplyError as fault:
            self._silences = 0
            self._fail(f"{consequence}: none of {MAX_REPLIES} replies could be used (the last: {fault})")
        except NoReplyError as fault:
            self._silences += 1
            self._fail(f"{consequence}: {fault}")
        if self._silences >= MAX_SILENCES:
            raise WebdirError(
                f"stopped, since {MAX_SILENCES} requests in a row got no answer. The sites not yet asked about "
                "stay as they were; run the same command again to go on"
            )
        if monotonic() - self._saved_at > SAVE_EVERY:
            self._save()

    def _fail(self, message: str) -> None:
        self.failures.append(message)
        self._say(message)

    def _save(self) -> None:
        data = advice_text(self.advice).encode()
        if len(data) > MAX_FILE_BYTES:
            raise WebdirError(f"{self._path} would pass the limit of {MAX_FILE_BYTES // 2**20} MB: advise fewer sites")
        path = self._path.resolve()
        draft = path.with_name(f".{path.name}.draft")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(data)
            draft.replace(path)
        except OSError as error:
            raise WebdirError(f"cannot write {self._path}: {error.strerror}") from error
        self._saved_at = monotonic()
