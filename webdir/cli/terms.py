"""`webdir terms`."""

from itertools import islice
from pathlib import Path

import click

from webdir.categories import RuleBase
from webdir.cli.hit_options import encoding_option, hits_of_all, rules_option, sources_argument, utf8_stdout
from webdir.errors import WebdirError
from webdir.urltools import mining, printing


@click.command()
@sources_argument
@click.option(
    "--min-percent",
    type=click.FloatRange(0, 100),
    default=mining.DEFAULT_MIN_PERCENT,
    show_default=True,
    help="The share of servers on which a term must occur.",
)
@click.option("--unused", is_flag=True, help="List only what no rule uses yet.")
@click.option("--show", "term", metavar="TERM", help="Print sample URLs with this term, pair or concept instead.")
@click.option("--samples", type=click.IntRange(1), default=25, show_default=True, help="How many URLs --show prints.")
@click.option("--format", "style", type=click.Choice(["table", "jsonl", "csv"]), default="table", show_default=True)
@encoding_option
@rules_option
def terms(
    sources: tuple[str, ...],
    min_percent: float,
    unused: bool,
    term: str | None,
    samples: int,
    style: str,
    encoding: str,
    rule_files: tuple[Path, ...],
) -> None:
    """Find frequent URL terms, to write rules for them.

    Lists the terms, adjacent pairs and concepts of directory and file names, counting each server
    once. FILE is a URL list, a crawl store or anything else that `webdir categorize` reads, or -
    for standard input.

    \b
    Examples:
      webdir terms urls.txt.xz --unused
      webdir terms crawl.sqlite --min-percent 10
      webdir terms urls.txt --show "about us"
    """
    urls = (hit.url for hit in hits_of_all(sources, encoding))
    rows: list[printing.Row]
    if term is not None:
        widths = {"url": 0}
        rows = [{"url": url} for url in islice(mining.samples(urls, term), samples)]
        if not rows:
            raise WebdirError(f"no URL has {term!r} in its path")
    else:
        widths = {"percent": -7, "servers": -7, "part": 9, "kind": 7, "used": 4, "term": 0}
        rows = [
            finding._asdict() | {"percent": round(finding.percent, 3)}
            for finding in mining.mine(urls, RuleBase.load(rule_files).rules, min_percent)
            if not (unused and finding.used)
        ]
        if style == "table":
            rows = [{**row, "percent": f"{row['percent']:.2f}", "used": "yes" if row["used"] else "NO"} for row in rows]
    printing.write(rows, widths, style, utf8_stdout())
