"""One run of the screen. The sites are read and the folders drafted once; each action only applies the rules anew."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from webdir import build
from webdir.directory.curation.file_format import parse_curation, read_curation
from webdir.directory.curation.rules import Curation
from webdir.directory.curation.targets import RuleTargets
from webdir.editor.actions import Actions
from webdir.editor.draft import Draft
from webdir.editor.refusal import Cause, RefusedError
from webdir.editor.remembered import RememberedAnswers, RememberedDetails
from webdir.editor.review_queue import new_pages
from webdir.editor.rule_text import RuleText
from webdir.editor.saved_file import SavedFile, Version
from webdir.options import Options

MAX_UNDO_STEPS = 200


@dataclass(frozen=True, slots=True)
class Step:
    """An action that can be undone."""

    action: str
    before: Version


class Session:
    """It is not for several threads at once."""

    _draft: Draft
    _marks: list[tuple[int, int]]

    def __init__(self, stores: Sequence[Path], options: Options, curation: Path) -> None:
        self.options = replace(options, curation=curation, dry_run=False)
        self.file = SavedFile(curation)
        self.steps: list[Step] = []
        self.published_revision = ""
        """That of the file when this run last published it."""
        self._stores = stores
        build.check_build(self.options)
        self._start()

    def current(self) -> Draft:
        """It follows changes that were made to the file by hand. What was done before those cannot be undone."""
        if not self.file.holds(self._draft.version):
            version = self.file.read()
            if _accepted(read_curation(self.file.path)) != _accepted(self._draft.inputs.curation):
                self._start()
            else:
                self._draft = self._drafted(version)
            self.steps.clear()
        return self._draft

    def act(self, revision: str, name: str, action: Callable[[Actions], None]) -> None:
        """`revision` is that of the file as the editor saw it. The file changes only if a build can use the result."""
        draft = self._as_seen(revision)
        rules = RuleText(draft.version.text)
        action(Actions(draft, rules))
        text = rules.finished()
        if text != draft.version.text:
            self._save(draft.version.followed_by(text))
            self.steps.append(Step(name, draft.version))
            del self.steps[:-MAX_UNDO_STEPS]

    def undo(self, revision: str) -> None:
        self._as_seen(revision)
        if not self.steps:
            raise RefusedError(Cause.NOTHING_TO_UNDO)
        self._save(self.steps[-1].before)
        self.steps.pop()

    def read_answers_again(self, revision: str) -> None:
        """Those of the sites whose pages the editor has filed otherwise."""
        draft = self._as_seen(revision)
        self._answers.forget(self._answers.refiled(draft.finished))
        self._draft = self._drafted(draft.version)

    def publish(self, revision: str) -> None:
        """The ordinary build, unless it would publish a crawl that the editor has not seen."""
        version = self._as_seen(revision).version
        if self._store_marks() != self._marks:
            self._start()
            raise RefusedError(Cause.NEWER_CRAWL)
        build.build_directory(self._stores, self.options)
        self._marks = self._store_marks()
        self.published_revision = version.revision
        self._inputs = build.read_inputs(self.options)  # with the new ledger
        self._identified = self._inputs.ledger.identified(self._folders)
        self._draft = self._drafted(version)

    def _start(self) -> None:
        version = self.file.read()
        inputs = build.read_inputs(self.options)
        sites = build.summarise_sites(self._stores, inputs)
        self._marks = self._store_marks()
        folders = build.apply_advice(build.draft_folders(sites, inputs), sites, inputs)
        self._inputs, self._sites, self._folders = inputs, sites, build.add_passages(folders, sites, inputs)
        self._targets = RuleTargets(sites, self._folders)
        self._details, self._answers = RememberedDetails(sites, inputs.analysis.rules), RememberedAnswers(sites)
        self._identified = inputs.ledger.identified(self._folders)
        self._new_pages: list[tuple[str, str]] = []
        draft = self._drafted(version)
        self._new_pages = new_pages(draft)
        self._draft = replace(draft, new_pages=self._new_pages)

    def _as_seen(self, revision: str) -> Draft:
        draft = self.current()
        if revision != draft.version.revision:
            raise RefusedError(Cause.FILE_CHANGED)
        return draft

    def _save(self, version: Version) -> None:
        draft = self._drafted(version)
        self.file.replace(self._draft.version, version)
        self._draft = draft

    def _drafted(self, version: Version) -> Draft:
        inputs = replace(self._inputs, curation=parse_curation(tomllib.loads(version.text), self.file.path))
        finished = build.apply_curation(*self._identified, self._targets, inputs)
        draft = Draft(
            version, inputs, self._sites, finished, self._details, self._answers, self._stores, self._new_pages
        )
        _ = draft.answers  # which refuses a value that is not of its question's type
        return draft

    def _store_marks(self) -> list[tuple[int, int]]:
        """They change when a crawl writes to a store. SQLite's log beside it is empty while nothing does."""
        paths = [Path(f"{store}{suffix}") for store in self._stores for suffix in ("", "-wal")]
        states = [path.stat() for path in paths if path.exists()]
        return [(state.st_size, state.st_mtime_ns) for state in states if state.st_size]


def _accepted(curation: Curation) -> list[tuple[str, str]]:
    """These rules decide which crawl of a site is read."""
    return [(rule.id, rule.accept) for rule in curation.sites if rule.accept]
