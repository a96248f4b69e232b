"""Stores in, published folder out. The close hook and `webdir build` both come here.

    stores ─▶ summarise_sites ─▶ draft_folders ─▶ apply_advice ─▶ add_passages ─▶ finish_directory
              (one at a time)    (the method)     (if any)                        (ids, curation)
           ─▶ fill_answers ─▶ find_changes ─▶ publish
              (if asked)      (earlier runs)

Each stage returns its result and leaves the earlier ones as they are. Only `publish` writes.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webdir.analysis.listing import told_apart
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summariser import summaries
from webdir.analysis.summary import AnalysisSettings, SiteSummary
from webdir.answers.cell import AnswerTable, SeenSources
from webdir.answers.questions import Question, read_questions
from webdir.changes.change import Update
from webdir.changes.timeline import find_updates
from webdir.changes.watch_list import WatchList
from webdir.directory.advised import advised_folders
from webdir.directory.advised.advice_file import Advice, read_advice
from webdir.directory.curation import Curated, curate
from webdir.directory.curation.file_format import read_curation
from webdir.directory.curation.rules import Curation
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.filed_text import FiledText
from webdir.directory.ledger import Ledger
from webdir.directory.model import Directory, Folder
from webdir.directory.passage_entries import with_passage_entries
from webdir.directory.purpose import purpose_folders
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.directory.snippets import with_snippets
from webdir.directory.tagging import tagged
from webdir.directory.unfiled import with_unfiled
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.answer_exports import write_answer_exports
from webdir.publish.dropped_settings import dropped_settings, settings_to_remember
from webdir.publish.exports import write_exports
from webdir.publish.folder_state import (
    ANSWER_SOURCES,
    LEDGER,
    published_files,
    published_folders,
    read_ledger,
    read_published,
    read_state,
    write_state,
)
from webdir.publish.html import check_theme, write_site
from webdir.publish.html.answer_pages import write_answers
from webdir.publish.html.change_pages import write_changes
from webdir.publish.html.forwarding import former_pages
from webdir.publish.output_folder import OutputFolder
from webdir.publish.published_sites import sites_in
from webdir.publish.report import check_report_path, write_report
from webdir.publish.report.findings import Review
from webdir.store.selection import choose_runs

if TYPE_CHECKING:
    from webdir.text.embeddings import Embeddings


@dataclass(frozen=True, slots=True)
class Inputs:
    """The settings, and what the files that they name say."""

    options: Options
    analysis: AnalysisSettings
    vocabulary: Vocabulary
    curation: Curation
    ledger: Ledger
    """As the last build left it."""
    advice: Advice
    embed: "Embeddings | None"
    questions: list[Question]
    seen_sources: SeenSources
    previous: dict[str, Any] | None
    """The `directory.json` that is published now."""


@dataclass(frozen=True, slots=True)
class Finished:
    """A directory that is ready to be published."""

    directory: Directory
    ledger: Ledger
    curated: Curated
    targets: RuleTargets
    answers: AnswerTable | None = None
    updates: Sequence[Update] = ()


def recover_output(options: Options) -> None:
    """Finish publishing what a build that died has left half installed."""
    if not options.dry_run:
        OutputFolder(options.output).recover()


def check_build(options: Options) -> None:
    """Raise what a build would raise about the user's files and folders, so that a crawl can refuse to start."""
    _check_destinations([], options)
    read_inputs(options)


def build_directory(stores: Sequence[Path], options: Options) -> Directory:
    _check_destinations(stores, options)
    output = OutputFolder(options.output)
    with nullcontext() if options.dry_run else output.locked():
        inputs = read_inputs(options)
        sites = summarise_sites(stores, inputs)
        folders = apply_advice(draft_folders(sites, inputs), sites, inputs)
        finished = finish_directory(add_passages(folders, sites, inputs), sites, inputs)
        finished = fill_answers(finished, sites, inputs)
        finished = find_changes(finished, stores, inputs)
        publish(finished, output, inputs)
    return finished.directory


def read_inputs(options: Options) -> Inputs:
    vocabulary = Vocabulary(shipped=options.vocabulary, extra_files=options.vocabulary_files)
    analysis = AnalysisSettings.of(options)
    curation = read_curation(options.curation) if options.curation else Curation()
    advice = read_advice(options.advice) if options.advice else Advice()
    questions = _read_questions(options.questions, curation) if options.questions else []
    seen_sources = read_state(OutputFolder(options.output).path / ANSWER_SOURCES, SeenSources.from_state)
    previous = read_published(OutputFolder(options.output).path)
    return Inputs(
        options,
        analysis,
        vocabulary,
        curation,
        replace(_read_ledger(options), published=published_folders(previous) or []),
        advice,
        _embeddings(options),
        questions,
        seen_sources,
        previous,
    )


def summarise_sites(stores: Sequence[Path], inputs: Inputs) -> list[SiteSummary]:
    """The only stage that sees whole sites. Each process sees one at a time."""
    runs = choose_runs(stores, inputs.curation.accepted, sites_in(inputs.previous))
    sites = summaries(runs, inputs.analysis, inputs.options)
    if not any(site.pages for site in sites):
        raise WebdirError(f"{', '.join(map(str, stores))}: no site has a complete run")
    return sites


def draft_folders(sites: Sequence[SiteSummary], inputs: Inputs) -> list[Folder]:
    if inputs.options.method == "anchor":
        from webdir.directory.anchor import anchor_folders  # SciPy takes a second to import

        return anchor_folders(sites, inputs.options)
    return purpose_folders([site.sections for site in sites if site.sections], inputs.vocabulary, inputs.embed)


def apply_advice(drafted: list[Folder], sites: Sequence[SiteSummary], inputs: Inputs) -> list[Folder]:
    return advised_folders(drafted, inputs.advice, sites, inputs.curation) if inputs.advice.folders else drafted


def add_passages(folders: list[Folder], sites: Sequence[SiteSummary], inputs: Inputs) -> list[Folder]:
    """Where a site has no page for a folder, a passage under a fitting heading may answer. The paper has none."""
    if inputs.options.method == "anchor":
        return folders
    with PageReader() as reader:
        return with_passage_entries(folders, sites, reader)


def finish_directory(drafted: list[Folder], sites: Sequence[SiteSummary], inputs: Inputs) -> Finished:
    """Give the folders their lasting ids, apply the editor's rules, and add what is shown with each entry and site."""
    identified, ledger = inputs.ledger.identified(drafted)
    finished = apply_curation(identified, ledger, RuleTargets(sites, drafted), inputs)
    curated = finished.curated
    folders = curated.site_plans.with_spheres(tagged(curated.folders, sites, inputs.analysis.rules))
    with PageReader() as reader:
        folders = with_snippets(folders, sites, reader, curated.page_plans.exclusions())
    listed = told_apart(with_unfiled(curated, sites, finished.targets))
    return replace(finished, directory=replace(finished.directory, sites=listed, folders=folders))


def apply_curation(identified: list[Folder], ledger: Ledger, targets: RuleTargets, inputs: Inputs) -> Finished:
    """It reads only the sites that the rules name, so the editing screen can do it after each action."""
    curated = curate(identified, inputs.curation, targets, ledger)
    directory = Directory(
        method=inputs.options.method,
        sites=told_apart(curated.sites),
        folders=curated.folders,
        redirects=curated.redirects,
        warnings=[*dropped_settings(ledger.settings, inputs.options), *curated.warnings],
        introduction=inputs.curation.introduction,
    )
    ledger = replace(curated.ledger, settings=settings_to_remember(inputs.options))
    return Finished(directory, ledger, curated, targets)


def fill_answers(finished: Finished, sites: Sequence[SiteSummary], inputs: Inputs) -> Finished:
    if not inputs.questions:
        return finished
    # These take half a second to import, which a build without questions is spared.
    from webdir.answers.advised_claims import advised_claims
    from webdir.answers.table import answer_table

    directory, exclusions = finished.directory, finished.curated.page_plans.exclusions()
    advised = advised_claims(inputs.advice, inputs.questions, sites)
    table = answer_table(
        inputs.questions, sites, directory, inputs.curation.answers, advised, exclusions, inputs.options
    )
    directory = replace(directory, warnings=[*directory.warnings, *table.warnings])
    return replace(finished, directory=directory, answers=table)


def find_changes(finished: Finished, stores: Sequence[Path], inputs: Inputs) -> Finished:
    directory, targets, rules = finished.directory, finished.targets, inputs.curation.pages
    watch_list = WatchList(directory, finished.curated, targets, rules, inputs.analysis, inputs.vocabulary)
    return replace(finished, updates=find_updates(stores, targets.sites, directory, watch_list, finished.answers))


def publish(finished: Finished, output: OutputFolder, inputs: Inputs) -> None:
    """Write the review report and, unless this is a dry run, the output folder, whose lock the caller holds."""
    directory, answers, options = finished.directory, finished.answers, inputs.options
    review = Review(directory, finished.targets, finished.curated, inputs.previous, answers, inputs.seen_sources)
    write_report(replace(review, updates=finished.updates), options)
    if options.dry_run:
        return
    former = former_pages(published_files(output.path), finished.curated.withdrawn)
    views = {"answers": partial(write_answers, answers)} if answers else {}
    views["changes"] = partial(write_changes, finished.updates)
    with output.replacing() as folder:
        text = FiledText(directory.folders, finished.targets.sites, finished.curated.page_plans.exclusions())
        write_site(directory, folder, options, former, views, text.of_site)
        write_exports(directory, folder)
        write_state(folder / LEDGER, finished.ledger.state())
        if answers:
            write_answer_exports(answers, directory, folder, options.title)
        seen_sources = inputs.seen_sources.after(answers.edits) if answers else inputs.seen_sources
        if seen_sources.by_rule:
            write_state(folder / ANSWER_SOURCES, seen_sources.state())


def _check_destinations(stores: Sequence[Path], options: Options) -> None:
    output = OutputFolder(options.output)
    output.check()
    for store in (options.store, *stores):
        output.refuse_to_hold(store, "the store")
        output.refuse_to_hold(options.cache_for(store), "the cache")
    check_report_path(options)
    check_theme(options)


def _read_questions(path: Path, curation: Curation) -> list[Question]:
    from webdir.answers.editing import check_values

    questions = read_questions(path)
    check_values(curation.answers, questions)
    return questions


def _embeddings(options: Options) -> "Embeddings | None":
    if not options.embeddings:
        return None
    from webdir.text.embeddings import Embeddings  # it needs the optional packages

    return Embeddings(options.embedding_model, options.cache_for(options.store))


def _read_ledger(options: Options) -> Ledger:
    output = OutputFolder(options.output).path
    ledger = read_ledger(output)
    # A forgotten option would publish what the editor has hidden.
    if ledger.is_curated and not options.curation and not options.dry_run:
        raise WebdirError(
            f"{output} was published with a curation file: give it again with --curation or "
            "WEBDIR_CURATION, or give an empty file to drop its corrections"
        )
    return ledger
