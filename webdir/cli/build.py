"""`webdir build`."""

import sys
from pathlib import Path
from typing import Any

import click

from webdir.cli.flags import build_flags, settings_from
from webdir.helpers.messages import show
from webdir.helpers.process import never_collect_old_objects, tune_process
from webdir.options import Options


@click.command()
@click.argument("stores", metavar="[STORE...]", nargs=-1, type=Path)
@build_flags
def build(stores: tuple[Path, ...], **flags: Any) -> None:
    """Publish the directory of sites that have been crawled, with no network.

    From several stores it takes each site's newest complete run. With none, it reads the one that
    `webdir crawl` writes.

    \b
        webdir build
        webdir build out/crawl.sqlite --output out/site
        webdir build out/crawl.sqlite --curation curation.toml --dry-run
        webdir build out/crawl.sqlite --output paper --method anchor -s WEBDIR_ANCHOR_ALPHA=0.6
    """
    tune_process()
    never_collect_old_objects()
    from webdir.build import build_directory
    from webdir.publish.closing_table import summary

    options = Options.from_settings(settings_from(**flags, store=stores[0] if stores else None))
    show(summary(build_directory(stores or [options.store], options), options), sys.stdout)
