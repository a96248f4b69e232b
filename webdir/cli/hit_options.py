"""What the commands that read hits have in common."""

import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import click
from w3lib.encoding import resolve_encoding

from webdir.categories.url_parts import parse_url
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.options.project_file import project_settings
from webdir.urltools.hits import Hit, ReadOptions, Warn, read_hits
from webdir.urltools.printing import printable

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="FILE...")
rules_option = click.option(
    "--rules",
    "rule_files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    default=lambda: Options.from_settings(project_settings()).rules,
    help="A rule file to load after the shipped rules. May be repeated.",
)


def _known_encoding(context: click.Context, option: click.Parameter, name: str | None) -> str:
    """The codec that browsers use for the name: what Excel calls Shift_JIS has more characters than the standard."""
    if name is None:
        return ""
    encoding = resolve_encoding(name)
    if not encoding:
        raise WebdirError(f"unknown encoding {name!r}: try one such as windows-1252 or shift_jis")
    return encoding


def _page_address(context: click.Context, option: click.Parameter, url: str | None) -> str:
    if not url:
        return ""
    parse_url(url)
    return url if "://" in url else f"https://{url.lstrip('/')}"


encoding_option = click.option(
    "--encoding", callback=_known_encoding, metavar="NAME", help="Of files that are not UTF-8, such as shift_jis."
)
base_url_option = click.option(
    "--base-url", callback=_page_address, metavar="URL", help="The address of a saved page, for its relative links."
)


def warn(problem: str) -> None:
    click.echo(f"Warning: {printable(problem)}", err=True)


def hits_of(source: str, options: ReadOptions, warn: Warn = warn) -> Iterator[Hit]:
    """A bad line or an empty file is a warning. Nothing but bad lines is an error."""
    good = bad = 0

    def count_and_warn(problem: str) -> None:
        nonlocal bad
        bad += 1
        warn(problem)

    for hit in read_hits(source, count_and_warn, options):
        good += 1
        yield hit
    if not good:
        name = "standard input" if source == "-" else printable(source)
        if bad:
            raise WebdirError(f"found no URL in {name}")
        warn(f"{name} holds no hits")


def hits_of_all(sources: Sequence[str], encoding: str) -> Iterator[Hit]:
    for source in sources:
        yield from hits_of(source, ReadOptions(encoding=encoding))


def utf8_stdout() -> TextIO:
    """Standard output, in the encoding that JSON, CSV and HTML promise whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout
