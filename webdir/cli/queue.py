"""`webdir queue`."""

from pathlib import Path

import click

from webdir.cli.flags import settings_from
from webdir.helpers.messages import counted
from webdir.options import Options


@click.command()
@click.argument("sites")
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
def queue(sites: str, only: tuple[str, ...], stores: tuple[Path, ...], assignments: tuple[str, ...]) -> None:
    """Queue sites in Redis for `webdir crawl --worker`, in place of any that are still waiting.

    \b
        webdir queue sites.txt -s REDIS_URL=redis://queue.example.org
        webdir queue sites.txt --missing-from a.sqlite --missing-from b.sqlite
    """
    from scrapy.settings import Settings

    from webdir.crawl.site_sources import SiteFinder, SiteQueue, complete_in
    from webdir.sites.lists import read_site_list

    settings = settings_from(assignments, only=only)
    options, complete = Options.from_settings(settings), complete_in(stores)
    waiting = [site for site in SiteFinder(read_site_list(sites)).only(options.only) if site.id not in complete]
    SiteQueue(Settings(settings), options.queue).fill(waiting)
    click.echo(f"Queued {counted(len(waiting), 'site')} in {options.queue}")
