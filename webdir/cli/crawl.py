"""`webdir crawl`."""

from typing import Any

import click

from webdir.cli.flags import build_flags, settings_from


@click.command()
@click.argument("sites", required=False)
@click.option("--store", metavar="FILE", help="The crawl store.  [default: out/crawl.sqlite]")
@click.option("--only", metavar="SITE", multiple=True, help="Refresh only this site, by its name or URL. May repeat.")
@click.option(
    "--archive", metavar="PATH", multiple=True, help="Read a WARC, WACZ or wget folder, not the web. May repeat."
)
@click.option("--worker", flag_value="1", help="Crawl the sites that `webdir queue` has queued, and publish nothing.")
@build_flags
def crawl(sites: str | None, **flags: Any) -> None:
    """Crawl sites and publish their directory.

    SITES is a text file with a URL on each line, a TOML file, or URLs separated by commas.
    Without it, the sites are those that webdir.toml names.

    \b
        webdir crawl sites.txt
        webdir crawl example.org/2025,example.net --output public -s WEBDIR_MAX_PAGES=200
        webdir crawl sites.toml --only example.net
        webdir crawl sites.txt --archive sites.warc.gz
    """
    from scrapy.cmdline import execute
    from scrapy.settings import Settings

    settings = Settings()
    settings.setmodule("webdir.settings", priority="project")
    settings.setdict(settings_from(**flags, sites=sites), priority="cmdline")
    execute(["scrapy", "crawl", "directory"], settings)
