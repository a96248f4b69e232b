"""`webdir categorize`."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import click

from webdir.categories import DIMENSIONS, RuleBase
from webdir.cli.hit_options import (
    base_url_option,
    encoding_option,
    hits_of,
    rules_option,
    sources_argument,
    utf8_stdout,
    warn,
)
from webdir.errors import WebdirError
from webdir.urltools import printing
from webdir.urltools.categorized import UNDECIDED, CategorizedHit, SkippedInput, categorize_hits, summarise
from webdir.urltools.hits import ReadOptions

_SUMMARY_WIDTHS = {"mode": 9, "hits": -7, "bibliographic": -13, "sphere": -6, "technological": -13, UNDECIDED: -9}


@click.command()
@sources_argument
@click.option(
    "--format", "style", type=click.Choice(["table", "jsonl", "csv", "html"]), default="table", show_default=True
)
@click.option(
    "--mode",
    type=click.Choice(["separate", "waterfall"]),
    help="Each dimension separately (in HTML, as three levels), or only the first that has an answer."
    "  [default: waterfall for HTML, else separate]",
)
@click.option("--explain", is_flag=True, help="Name the rule behind each answer. JSON Lines always does.")
@click.option("--summary", is_flag=True, help="Print only the percentage of each file's hits that got a category.")
@base_url_option
@encoding_option
@click.option("--bom", is_flag=True, help="Start CSV with the byte order mark that Excel needs to read it as UTF-8.")
@rules_option
def categorize(
    sources: tuple[str, ...],
    style: str,
    mode: str | None,
    explain: bool,
    summary: bool,
    base_url: str,
    encoding: str,
    bom: bool,
    rule_files: tuple[Path, ...],
) -> None:
    """Tell from URLs what kind of pages they lead to, without fetching them.

    FILE is a list of URLs; search hits as CSV, TSV or JSON, with a url and perhaps a title, snippet
    and size; a sitemap; a browser's bookmarks; a saved HTML page, for its links; a crawl store; a
    URL itself; or - for standard input. A bad line is reported and skipped.

    \b
    Examples:
      webdir categorize https://example.edu/~ann/papers/ai.pdf --explain
      webdir categorize urls.txt --format jsonl
      webdir categorize searxng.json --format html > hits.html
      webdir categorize saved.html --base-url https://example.org/links/
      webdir categorize english.csv czech.csv --summary
    """
    if summary and style == "html":
        raise WebdirError("--summary is printed as a table, CSV or JSON Lines, not as HTML")
    rulebase = RuleBase.load(rule_files)
    options = ReadOptions(base_url, encoding)
    skipped = SkippedInput()

    def note_and_warn(problem: str) -> None:
        skipped.add(problem)
        warn(problem)

    by_source = [(source, categorize_hits(hits_of(source, options, note_and_warn), rulebase)) for source in sources]
    hits = chain.from_iterable(hits for _, hits in by_source)
    out = utf8_stdout()
    if style == "csv" and bom:
        out.write("\ufeff")

    if summary:
        _write_summary(by_source, style, out)
    elif style == "html":
        from webdir.urltools.hits_page import render  # The other formats need not wait for Jinja.

        out.writelines(render(hits, skipped, by_level=mode == "separate", explain=explain))
    elif style == "jsonl":
        printing.write(map(_record, hits), {}, style, out)
    else:
        _write_columns(hits, style, mode == "waterfall", explain, out)


def _write_summary(by_source: list[tuple[str, Iterator[CategorizedHit]]], style: str, out: TextIO) -> None:
    rows = []
    for source, hits in by_source:
        rows += summarise(source, hits)
    if style == "table":
        rows = [_with_percent_signs(row) for row in rows]
    printing.write(rows, _SUMMARY_WIDTHS | {"source": 0}, style, out)


def _write_columns(hits: Iterator[CategorizedHit], style: str, waterfall: bool, explain: bool, out: TextIO) -> None:
    widths = {"category": 28} if waterfall else {"bibliographic": 28, "sphere": 12, "technological": 13}
    if explain:
        widths["rules"] = 52
    first = list(islice(hits, 1))
    if style == "table":  # A terminal has room for the URL only at the end.
        widths["url"] = 0
    else:
        other_columns = first[0].hit.other_fields if first else ()
        widths = dict.fromkeys(["url", *widths, "title", "snippet", *other_columns], 0)
    printing.write((_row(each, waterfall, explain) for each in chain(first, hits)), widths, style, out)


def _record(each: CategorizedHit) -> printing.Row:
    hit, categories, _ = each
    record = {"url": hit.url, **categories.as_dict(), "waterfall": categories.waterfall, "rules": each.rule_names}
    known = {"title": hit.title, "snippet": hit.snippet, "size": hit.size, "query": hit.query, "rank": hit.rank}
    return record | {name: value for name, value in known.items() if value}


def _row(each: CategorizedHit, waterfall: bool, explain: bool) -> printing.Row:
    hit, categories, _ = each
    row = {**hit.other_fields, "url": hit.url, "title": hit.title, "snippet": hit.snippet, **categories.as_dict()}
    if waterfall:
        row["category"] = categories.waterfall
    if explain:
        dimensions = [each.deciding_dimension] if waterfall else DIMENSIONS
        names = [name for dimension, name in each.rule_names.items() if dimension in dimensions]
        row["rules"] = ", ".join(names) or None
    return row


def _with_percent_signs(row: printing.Row) -> printing.Row:
    return {**row, **{name: f"{row[name]}%" for name in (*DIMENSIONS, UNDECIDED) if row[name] is not None}}
