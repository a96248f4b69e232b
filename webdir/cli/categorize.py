"""`webdir categorize`."""

from itertools import chain, islice
from pathlib import Path

import click

from webdir.categories import DIMENSIONS, RuleBase
from webdir.categories.url_parts import parse_url
from webdir.cli.hit_options import hits_of, rules_option, sources_argument, utf8_stdout
from webdir.errors import WebdirError
from webdir.urltools import output
from webdir.urltools.categorized import UNDECIDED, Answer, answer, summarise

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
@click.option("--base-url", default="", metavar="URL", help="The address of a saved page, for its relative links.")
@click.option("--bom", is_flag=True, help="Start CSV with the byte order mark that Excel needs to read it as UTF-8.")
@rules_option
def categorize(
    sources: tuple[str, ...],
    style: str,
    mode: str | None,
    explain: bool,
    summary: bool,
    base_url: str,
    bom: bool,
    rule_files: tuple[Path, ...],
) -> None:
    """Tell from URLs what kind of pages they lead to, without fetching them.

    FILE is a list of URLs; search hits as CSV, TSV or JSON, with a url and perhaps a title, snippet
    and size; a saved HTML page, for its links; a crawl store; a URL itself; or - for standard
    input. A bad line is reported and skipped.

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
    if base_url:
        parse_url(base_url)
        base_url = base_url if "://" in base_url else f"https://{base_url.lstrip('/')}"
    rulebase = RuleBase.load(rule_files)
    by_source = [(source, answer(hits_of(source, base_url), rulebase)) for source in sources]
    answers = chain.from_iterable(answers for _, answers in by_source)
    out = utf8_stdout()
    if style == "csv" and bom:
        out.write("\ufeff")

    if style == "html":
        from webdir.urltools.hits_page import render  # The other formats need not wait for Jinja.

        out.writelines(render(answers, "levels" if mode == "separate" else "waterfall"))
    elif summary:
        rows = [row for source, answers in by_source for row in summarise(source, answers)]
        output.write(
            map(_with_percent_signs, rows) if style == "table" else rows, _SUMMARY_WIDTHS | {"source": 0}, style, out
        )
    elif style == "jsonl":
        output.write(map(_record, answers), {}, style, out)
    else:
        widths = {"category": 28} if mode == "waterfall" else dict(zip(DIMENSIONS, (28, 12, 13), strict=True))
        widths |= {"rules": 52} if explain else {}
        first = list(islice(answers, 1))
        if style == "table":  # A terminal has room for the URL only at the end.
            widths["url"] = 0
        else:
            theirs = first[0].hit.other_fields if first else ()
            widths = dict.fromkeys(["url", *widths, "title", "snippet", *theirs], 0)
        output.write((_row(each, mode, explain) for each in chain(first, answers)), widths, style, out)


def _record(each: Answer) -> output.Row:
    hit = each.hit
    known = {name: value for name in ("title", "snippet", "size") if (value := getattr(hit, name))}
    return {"url": hit.url, **each.categories, "waterfall": each.waterfall, "rules": each.rules, **known}


def _row(each: Answer, mode: str | None, explain: bool) -> output.Row:
    hit = each.hit
    row = {**hit.other_fields, "url": hit.url, "title": hit.title, "snippet": hit.snippet, **each.categories}
    if mode == "waterfall":
        row["category"] = each.waterfall
    if explain:
        dimensions = [each.deciding_dimension] if mode == "waterfall" else DIMENSIONS
        row["rules"] = ", ".join(rule for dimension, rule in each.rules.items() if dimension in dimensions) or None
    return row


def _with_percent_signs(row: output.Row) -> output.Row:
    return {**row, **{name: f"{row[name]}%" for name in (*DIMENSIONS, UNDECIDED) if row[name] is not None}}
