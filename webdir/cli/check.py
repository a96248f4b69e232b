"""`webdir check`."""

import sys
from collections import Counter
from typing import Any

import click

from webdir import urls
from webdir.cli.flags import settings_from
from webdir.directory.model import walk
from webdir.errors import WebdirError
from webdir.helpers.messages import counted, show
from webdir.options import Options
from webdir.publish.checked_links import CheckedLinks, LinkState, is_uncrawled, write_checked_links
from webdir.publish.folder_state import published_folders, read_published
from webdir.store.records import now
from webdir.urltools.printing import printable


@click.command()
@click.option("-o", "--output", metavar="DIR", help="The published folder.  [default: out/site]")
@click.option("-s", "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Any setting. May repeat.")
def check(**flags: Any) -> None:
    """Check the published links to documents and other hosts, which no crawl follows.

    It changes nothing that is published. The next build's report lists the dead links, with lines that take them out.

    \b
        webdir check
        webdir check --output public
    """
    from webdir.crawl.link_check import check_links  # `webdir --help` need not wait for Scrapy

    settings = settings_from(**flags)
    output = Options.from_settings(settings).output
    published = read_published(output)
    folders = published_folders(published)
    if not published or folders is None:
        raise WebdirError(f"{output} holds no directory that can be read: build one, or name its folder with --output")
    entries = [entry for folder, _ in walk(folders) for entry in folder.entries if is_uncrawled(entry)]
    links = list(dict.fromkeys(urls.without_fragment(entry.url) for entry in entries))

    click.echo(f"Checking {counted(len(links), 'link')}.")
    results = check_links(links, [site["url"] for site in published["sites"]], settings) if links else {}
    write_checked_links(CheckedLinks(now()[:10], results), output)
    for state, label in ((LinkState.DEAD, "Dead"), (LinkState.UNKNOWN, "Could not tell")):
        for link in links:
            if results[link].state is state:
                show(printable(f"{label}: {link} ({results[link].problem})"), sys.stdout)
    counts = Counter(result.state for result in results.values())
    works, dead, unknown = (f"{counts[state]:,}" for state in LinkState)
    click.echo(f"Working: {works}. Dead: {dead}. Could not tell: {unknown}.")
