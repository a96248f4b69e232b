"""The review report: one HTML file for the editor, kept outside the published folder."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from webdir.errors import WebdirError
from webdir.helpers.destinations import require_writable
from webdir.helpers.templating import html_environment
from webdir.options import Options
from webdir.publish.checked_links import read_checked_links
from webdir.publish.output_folder import OutputFolder
from webdir.publish.report.answer_findings import answer_chapters
from webdir.publish.report.findings import Review
from webdir.publish.report.overview import overview
from webdir.publish.report.since_last_build import changes
from webdir.publish.report.suggestions import dead_links, doubtful, empty_cells, folder_list, idle_rules, unfiled
from webdir.publish.report.troubles import broken_links, troubled_sites
from webdir.publish.report.update_findings import updates_chapter

_MARK = b'<meta name="generator" content="webdir review">'


def report_path(options: Options) -> Path:
    output = Path(os.path.abspath(options.output))  # noqa: PTH100  beside a symbolic link, not beside its target
    return Path(os.path.realpath(options.report or output.parent / f"{output.name}-review.html"))


def check_report_path(options: Options) -> None:
    path = report_path(options)
    OutputFolder(options.output).refuse_to_hold(path, "the report")
    read_checked_links(options.output)  # a damaged file should stop a crawl before it starts, not after
    try:
        require_writable(path.parent)
        with suppress(FileNotFoundError), path.open("rb") as file:
            if (start := file.read(1024)) and _MARK not in start:
                raise WebdirError(f"{path} is not a review report and would be overwritten: name another with --report")
    except OSError as error:
        raise WebdirError(f"cannot write the report {path}: {error.strerror}; name another with --report") from error


def write_report(review: Review, options: Options) -> None:
    checked = read_checked_links(options.output)
    changed, dead = changes(review), dead_links(review, checked)
    sections = [updates_chapter(review)]
    sections += [idle_rules(review), troubled_sites(review), changed, dead, doubtful(review), empty_cells(review)]
    sections += answer_chapters(review)
    appendices = [unfiled(review), folder_list(review), broken_links(review)]
    page = (
        html_environment()
        .get_template("report.html")
        .render(
            sections=sections,
            appendices=appendices,
            overview=overview(review, changed, dead),
            time=datetime.now(UTC),
            options=options,
        )
    )
    path = report_path(options)
    draft = path.with_name(f".{path.name}.{'dry-run' if options.dry_run else 'draft'}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(page.encode(errors="replace"))
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise WebdirError(f"cannot write the report {path}: {error.strerror}") from error
