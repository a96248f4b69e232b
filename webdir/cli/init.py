"""`webdir init`."""

from importlib.resources import files
from pathlib import Path
from string import Template

import click

from webdir.errors import WebdirError
from webdir.helpers.messages import counted
from webdir.helpers.toml_tables import toml_value
from webdir.options import Options
from webdir.options.project_file import PROJECT_FILE
from webdir.publish.folder_state import read_ledger
from webdir.sites.lists import read_site_list

_USUAL_LISTS = ("sites.toml", "sites.txt", "sites.csv")
_NEW_LIST = Path("sites.txt")
_CURATION = Path("curation.toml")


@click.command()
@click.argument("sites", required=False)
def init(sites: str | None) -> None:
    """Write webdir.toml, so that the other commands need no flags in this folder.

    SITES is what `webdir crawl` takes: a file that lists the sites, or URLs separated by commas.

    \b
        webdir init sites.txt
        webdir init example.org/2025,example.net
    """
    if PROJECT_FILE.exists():
        raise WebdirError(f"{PROJECT_FILE} exists already: edit it, or delete it to start again")
    sites = sites or next((name for name in _USUAL_LISTS if Path(name).exists()), None)
    if sites:
        next_step = f"Next: `webdir crawl` crawls the {counted(len(read_site_list(sites)), 'site')} and publishes."
    else:
        sites, next_step = str(_NEW_LIST), f"Next: list your sites in {_NEW_LIST}, and run `webdir crawl`."
        _create(_NEW_LIST, "# The address of one site on each line, such as https://example.org/2025/\n")

    curation = f"curation = {toml_value(str(_CURATION))}"
    if not _CURATION.exists():
        if read_ledger(Options().output).is_curated:
            # An empty file would drop those corrections at the next build.
            curation = f"# {curation}"
            click.echo(f"{Options().output} was published with corrections: name their file in {PROJECT_FILE}.")
        else:
            _create(_CURATION, "# Corrections to the directory. Every build applies them.\nformat = 1\n")

    starter = Template(files("webdir.options").joinpath("starter.toml").read_text(encoding="utf-8"))
    _create(PROJECT_FILE, starter.substitute(sites=toml_value(sites), curation=curation))
    click.echo(next_step)


def _create(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise WebdirError(f"cannot write {path}: {error.strerror}") from error
    click.echo(f"Wrote {path}")
