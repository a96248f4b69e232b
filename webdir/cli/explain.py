"""`webdir explain`."""

import click


@click.command()
def explain() -> None:
    """Say why a page stands where it does."""
