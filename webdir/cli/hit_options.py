"""What the commands that read hits have in common."""

import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import click

from webdir.errors import WebdirError
from webdir.urltools.hits import Hit, read_hits
from webdir.urltools.printing import printable

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="FILE...")
rules_option = click.option(
    "--rules",
    "rule_files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A rule file to load after the shipped rules. May be repeated.",
)


def warn(problem: str) -> None:
    click.echo(f"Warning: {printable(problem)}", err=True)


def hits_of(source: str, page_url: str = "") -> Iterator[Hit]:
    """A bad line or an empty file is a warning. Nothing but bad lines is an error."""
    good = bad = 0

    def count_and_warn(problem: str) -> None:
        nonlocal bad
        bad += 1
        warn(problem)

    for hit in read_hits(source, count_and_warn, page_url=page_url):
        good += 1
        yield hit
    if not good:
        name = "standard input" if source == "-" else printable(source)
        if bad:
            raise WebdirError(f"found no URL in {name} (a table needs a column named url)")
        warn(f"{name} holds no hits")


def hits_of_all(sources: Sequence[str]) -> Iterator[Hit]:
    for source in sources:
        yield from hits_of(source)


def utf8_stdout() -> TextIO:
    """Standard output, in the encoding that JSON, CSV and HTML promise whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout
