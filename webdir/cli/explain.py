"""`webdir explain`."""

import click

from webdir.cli.flags import settings_from
from webdir.options import Options
from webdir.publish.explanation import explanation


@click.command()
@click.argument("url")
@click.option("-o", "--output", metavar="DIR", help="The published folder.  [default: out/site]")
def explain(url: str, output: str | None) -> None:
    """Say in which folders a page stands, how surely, and why.

    \b
        webdir explain https://example.org/2025/venue.html
        webdir explain example.org/2025/venue.html --output public
    """
    options = Options.from_settings(settings_from((), output=output))
    click.echo("\n".join(explanation(url, options.output)))
