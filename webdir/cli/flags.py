"""The flags that `crawl` and `build` share. Each is a shorter way to give a setting."""

from collections.abc import Callable
from typing import Any

import click

from webdir.errors import WebdirError
from webdir.options import METHODS, PREFIX
from webdir.options.project_file import project_settings

_FLAGS = [
    click.option("-o", "--output", metavar="DIR", help="The folder to publish to.  [default: out/site]"),
    click.option("--method", type=click.Choice(METHODS), help="How folders are found.  [default: purpose]"),
    click.option("--no-vocabulary", "vocabulary", flag_value="0", help="Use only the sites' own words."),
    click.option("--embeddings", flag_value="1", help="Compare labels by meaning too, with a sentence model."),
    click.option("--curation", metavar="FILE", help="The editor's corrections, in TOML."),
    click.option("--advice", metavar="FILE", help="What a language model said, as `webdir advise` wrote it."),
    click.option("--questions", metavar="FILE", help="Questions to answer for every site, in TOML."),
    click.option("--report", metavar="FILE", help="The review report.  [default: beside DIR, as DIR-review.html]"),
    click.option("--dry-run", flag_value="1", help="Write the review report and publish nothing."),
    click.option("-s", "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Any setting. May repeat."),
]


def build_flags(command: Callable[..., None]) -> Callable[..., None]:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def settings_from(assignments: tuple[str, ...], **flags: Any) -> dict[str, Any]:
    """The flag `--output` is the setting `WEBDIR_OUTPUT`, and so on. What is given wins over `webdir.toml`."""
    settings = project_settings()
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise WebdirError(f"-s takes NAME=VALUE, not {assignment!r}")
        settings[name] = value
    return settings | {PREFIX + name.upper(): value for name, value in flags.items() if value not in (None, ())}
