"""`webdir queue`."""

from pathlib import Path

import click

from webdir.cli.flags import settings_from
from webdir.errors import WebdirError
from webdir.helpers.messages import counted
from webdir.options import Options


@click.command()
@click.argument("sites", required=False)
@click.option("--only", metavar="SITE", multiple=True, help="Only this site, by its name or URL. May repeat.")
@click.option(
    "--missing-from",
    "stores",
    metavar="STORE",
    multiple=True,
    type=Path,
    help="Only the sites whose newest run in the workers' stores is not complete. Repeat it for each store.",
)
@click.option("-s", "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Any setting. May repeat.")
def queue(sites: str | None, only: tuple[str, ...], stores: tuple[Path, ...], assignments: tuple[str, ...]) -> None:
    """Queue sites in Redis for `webdir crawl --worker`, in place of any that are still waiting.

    SITES is what `webdir crawl` takes. Without it, the sites are those that webdir.toml names.

    \b
        webdir queue sites.txt -s REDIS_URL=redis://queue.example.org
        webdir queue sites.txt --missing-from a.sqlite --missing-from b.sqlite
    """
    from scrapy.settings import Settings

    from webdir.crawl.site_sources import SiteFinder, SiteQueue, complete_in
    from webdir.sites.lists import read_site_list

    settings = settings_from(assignments, only=only, sites=sites)
    options, complete = Options.from_settings(settings), complete_in(stores)
    if not options.sites:
        raise WebdirError("name the sites to queue: `webdir queue FILE`, or `sites` in webdir.toml")
    listed = SiteFinder(read_site_list(options.sites)).only(options.only)
    waiting = [site for site in listed if site.id not in complete]
    SiteQueue(Settings(settings), options.queue).fill(waiting)
    click.echo(f"Queued {counted(len(waiting), 'site')} in {options.queue}")
