"""`webdir prune`."""

import click

from webdir.cli.flags import settings_from
from webdir.options import Options
from webdir.publish.published_sites import published_sites
from webdir.store.database import Store
from webdir.store.pruning import needless_runs
from webdir.store.succession import HISTORY_DAYS


@click.command()
@click.argument("store_name", metavar="[STORE]", required=False)
@click.option("-o", "--output", metavar="DIR", help="The published folder.  [default: out/site]")
@click.option(
    "--keep-days", type=click.IntRange(0, 36_500), default=HISTORY_DAYS, show_default=True, help="The history to keep."
)
@click.option("--dry-run", is_flag=True, help="Say what would be dropped, and change nothing.")
def prune(store_name: str | None, output: str | None, keep_days: int, dry_run: bool) -> None:
    """Drop old runs from a store, and give their room back.

    Each site keeps the run that is published, the one that a build would publish, and all later ones.

    \b
        webdir prune
        webdir prune out/crawl.sqlite --output public --keep-days 90 --dry-run
    """
    options = Options.from_settings(settings_from((), store=store_name, output=output))
    path = options.store
    Store(path).close()  # opening it for writing would make a store of a mistyped name
    published = published_sites(options.output)
    if not published:
        click.echo(f"No directory is published in {options.output}. If yours is elsewhere, give --output.", err=True)

    size = path.stat().st_size
    with Store(path, create=not dry_run) as store:
        runs = needless_runs(store, keep_days, published)
        total = sum(len(store.runs(site_id)) for site_id in store.site_ids())
        if dry_run:
            click.echo(f"Would drop {len(runs):,} of {total:,} runs from {path}.")
            return
        store.drop_runs(runs)
    sizes = f"{size / 1e6:,.1f} MB before, {path.stat().st_size / 1e6:,.1f} MB now"
    click.echo(f"Dropped {len(runs):,} of {total:,} runs from {path}: {sizes}.")
