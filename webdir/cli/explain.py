"""`webdir explain`."""

from pathlib import Path

import click

from webdir.options import Options
from webdir.publish.explanation import explanation


@click.command()
@click.argument("url")
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=Path,
    default=Options().output,
    show_default=True,
    help="The published folder.",
)
def explain(url: str, output: Path) -> None:
    """Say in which folders a page stands, how surely, and why.

    \b
        webdir explain https://example.org/2025/venue.html
        webdir explain example.org/2025/venue.html --output public
    """
    click.echo("\n".join(explanation(url, output)))
