"""One run of `webdir advise`: read the stores as a build does, say what will be sent, ask, and save the advice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from webdir.advice.answer_step import AnswerStep
from webdir.advice.asker import Asker
from webdir.advice.conversation import Context, Model
from webdir.advice.folder_step import FolderStep
from webdir.advice.site_lines import site_lines
from webdir.analysis.page_reader import PageReader
from webdir.answers.site_text import SiteReader
from webdir.build import apply_advice, draft_folders, read_inputs, summarise_sites
from webdir.directory.advised.advice_file import Advice, advice_text, read_advice
from webdir.directory.advised.site_index import SiteIndex
from webdir.directory.curation import Curated, curate
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Directory, Folder
from webdir.errors import WebdirError
from webdir.helpers.user_files import MAX_FILE_BYTES
from webdir.options import Options


class Consultation:
    def __init__(
        self, stores: Sequence[Path], options: Options, path: Path, context: Context, reader: PageReader
    ) -> None:
        """It reads the stores and the advice so far, and sends nothing yet."""
        self._path, self._context, self._reader = path, context, reader
        self._advice = read_advice(path) if path.exists() else Advice()
        # Only the purpose method finds a site's sections. A dry run would let a forgotten curation file pass.
        self._inputs = read_inputs(replace(options, advice=None, method="purpose", dry_run=False))
        self._sites = summarise_sites(stores, self._inputs)
        self._draft = draft_folders(self._sites, self._inputs)

        is_excluded = self._curated(self._draft).page_plans.is_excluded
        lines = [site_lines(site, reader, is_excluded) for site in self._sites if site.pages]
        if not any(site.pages for site in lines) and not self._inputs.questions:
            raise WebdirError("no site has a page beside its home page that may be sent to a model")
        self._headings = {site.id: site.heading for site in lines}
        indexes = {site.id: SiteIndex(site) for site in self._sites}
        identified, _ = self._inputs.ledger.identified(self._draft)
        self._folder_step = FolderStep(self._advice, lines, indexes, identified, context, options.language)
        self._answer_step = self._new_answer_step()

    def plan(self) -> list[str]:
        """What `run` would send, in words. Empty where there is nothing to ask."""
        return [plan for plan in (self._folder_step.plan(), self._answer_step.plan()) if plan]

    def run(self, model: Model, say: Callable[[str], None]) -> list[str]:
        """Returns what failed. Whatever stops it, the advice so far is saved for the next run to go on from."""
        asker = Asker(model, say, self._save)
        self._save()  # before anything is paid for that could not be kept
        try:
            self._folder_step.run(asker)
            if not self._answers_need_folders:
                self._answer_step.run(asker)
            elif not asker.is_awaiting_replies:
                self._new_answer_step().run(asker)
        finally:
            self._save()
        return asker.failures

    @property
    def _answers_need_folders(self) -> bool:
        """A question's hint may name an advised folder. Without hints, passages are found by the draft's folders."""
        return any(question.folders for question in self._inputs.questions)

    def _new_answer_step(self) -> AnswerStep:
        folders = self._draft
        if self._answers_need_folders:
            folders = apply_advice(folders, self._sites, replace(self._inputs, advice=self._advice))
        curated = self._curated(folders)
        directory = Directory("purpose", curated.sites, curated.folders)
        reader = SiteReader(self._sites, directory, self._reader, curated.page_plans.is_excluded)
        sites = curated.sites if self._inputs.questions else []
        return AnswerStep(self._advice, self._inputs.questions, sites, self._headings, reader, self._context)

    def _curated(self, folders: list[Folder]) -> Curated:
        identified, ledger = self._inputs.ledger.identified(folders)
        return curate(identified, self._inputs.curation, RuleTargets(self._sites), ledger)

    def _save(self) -> None:
        data = advice_text(self._advice).encode()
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
