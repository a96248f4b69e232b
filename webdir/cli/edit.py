"""`webdir edit`."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

import click

from webdir.cli.flags import build_flags, settings_from
from webdir.errors import WebdirError
from webdir.options import Options

_CURATION = Path("curation.toml")


@click.command()
@click.argument("stores", metavar="[STORE...]", nargs=-1, type=Path)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port on 127.0.0.1.  [default: any]")
@click.option("--no-browser", is_flag=True, help="Only print the screen's address.")
@build_flags
def edit(stores: tuple[Path, ...], port: int, no_browser: bool, **flags: Any) -> None:
    """Correct the directory in your browser.

    Each action is saved at once to the curation file. Nothing is public until you press Publish, which does
    what `webdir build` does with the same stores and flags.

    \b
        webdir edit
        webdir edit out/crawl.sqlite --output out/site --curation curation.toml
    """
    from webdir.editor.server import LOOPBACK, Screen, listening, reserve
    from webdir.editor.session import Session

    options = Options.from_settings(settings_from(**flags, store=stores[0] if stores else None))
    if options.dry_run:
        raise WebdirError("webdir edit has no dry run: it publishes nothing until you press Publish")
    stores = stores or (options.store,)
    with reserve(port) as listener:
        curation = _curation_file(options, stores)
        click.echo("Reading the crawl…")
        screen = Screen(Session(stores, options, curation))
        server = listening(screen, listener)
    address = f"http://{LOOPBACK}:{server.port}/{screen.token}/"
    click.echo(f"Edit at {address}\nEach action is saved to {curation}. Press Ctrl+C to stop.")
    if not options.curation:
        click.echo(f"Give later builds --curation {curation}, or run `webdir init` to have them find it.")
    if not no_browser:
        # A browser that runs in the terminal does not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()


def _curation_file(options: Options, stores: tuple[Path, ...]) -> Path:
    """It is made if need be, unless an empty one would drop the corrections of what is published."""
    from webdir.publish.folder_state import read_ledger

    path = options.curation or _CURATION
    if path.exists():
        return path
    if read_ledger(options.output).is_curated:
        raise WebdirError(f"{options.output} was published with corrections, and there is no {path}: give --curation")
    for store in stores:
        if not store.exists():
            raise WebdirError(f"there is no store {store}: run `webdir crawl` first")
    try:
        path.write_text("# Corrections to the directory. Every build applies them.\nformat = 1\n", encoding="utf-8")
    except OSError as error:
        raise WebdirError(f"cannot write {path}: {error.strerror}") from error
    return path
