"""The `webdir` command."""

from importlib import import_module
from typing import Any

import click

from webdir.errors import WebdirError

# Each is the function of that name in the module of that name, imported when it is used,
# so that `categorize` does not wait for Scrapy and SciPy to load.
COMMANDS = (
    "init",
    "sites",
    "crawl",
    "queue",
    "build",
    "edit",
    "advise",
    "check",
    "explain",
    "prune",
    "categorize",
    "terms",
    "senses",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WebdirError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="webdir")
def main() -> None:
    """Publish one directory of many related sites, and tell what kind of page a URL leads to."""
